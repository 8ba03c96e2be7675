# What the scripts here share. Each sources it from the top of the checkout.

# Where tools are installed, and builds by other toolchains are kept.
cache=${CARVE2D_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/carve2d}

fail() {
    echo "error: $*" >&2
    exit 1
}

# Installs those of the given Debian packages that are missing.
need_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    command -v apt-get >/dev/null || fail "there is no apt-get to install ${missing[*]} with"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Runs the function `check_NAME` for each name given, or else for each name in `CHECKS`.
# A check that does not run sets `outcome`.
run_checks() {
    local name start outcome
    (($#)) || set -- "${CHECKS[@]}"
    for name in "$@"; do
        [[ " ${CHECKS[*]} " == *" $name "* ]] || fail "no check is named '$name'; try: ${CHECKS[*]}"
    done
    for name in "$@"; do
        echo "== $name"
        start=$SECONDS
        outcome=passed
        "check_$name"
        echo "== $name $outcome in $((SECONDS - start)) s"
    done
}
