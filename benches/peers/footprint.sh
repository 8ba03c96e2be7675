#!/usr/bin/env bash
# What a small game pays for depending on carve2d, beside the same game on parry2d: its
# dependencies, its clean builds, and how much slower it runs in a debug build.
set -euo pipefail
export LC_ALL=C

if (($#)); then
    echo "usage: footprint.sh (it takes no arguments, and a few minutes)" >&2
    exit 2
fi

cd "$(dirname "$0")/games"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Neither a download nor a compiler cache may count in a build's time.
cargo fetch --locked --quiet
export RUSTC_WRAPPER=

# The crates that a game compiles, apart from itself.
dependencies() {
    cargo tree --frozen --package "$1-game" --edges normal,build --prefix none |
        awk 'NR > 1 && !seen[$1, $2]++ { count++ } END { print count }'
}

# The seconds for a clean build of a game in a profile. Cargo's own errors still reach stderr.
build_seconds() {
    local TIMEFORMAT=%1R
    { time cargo build --frozen --quiet --package "$1-game" --profile "$2" \
        --target-dir "$scratch/$1-$2" 2>&3; } 3>&2 2>&1
}

printf '%-10s%14s%16s%18s\n' game dependencies 'debug build, s' 'release build, s'
for game in carve2d parry2d; do
    count=$(dependencies $game)
    debug=$(build_seconds $game dev)
    release=$(build_seconds $game release)
    printf '%-10s%14s%16s%18s\n' $game "$count" "$debug" "$release"
done
echo "Target: carve2d's are the lower."

# The two builds take turns, and each action counts with its best run.
printf '\n%-10s%14s%16s%18s\n' carve2d 'debug, ns' 'release, ns' ratio
for _ in 1 2 3 4 5 6 7; do
    "$scratch/carve2d-dev/debug/carve2d-game" | sed 's/^/debug /'
    "$scratch/carve2d-release/release/carve2d-game" | sed 's/^/release /'
done | awk '
    !($2 in met) { met[$2] = $4; actions[++count] = $2 }
    met[$2] != $4 { differs = $2 }
    !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
    END {
        if (differs) {
            print "the builds give different answers for: " differs > "/dev/stderr"
            exit 1
        }
        for (i = 1; i <= count; i++) {
            debug = best["debug", actions[i]]
            release = best["release", actions[i]]
            printf "%-10s%14d%16d%18.2f\n", actions[i], debug, release, debug / release
        }
    }'
echo 'Target: each ratio is at most 3.'
