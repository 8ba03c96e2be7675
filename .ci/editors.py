"""Runs the editors' check on copies of its files, saved with other line ends and byte-order marks.

    python3 .ci/editors.py EDITORS IMPORT QUERY

EDITORS is the folder with check.py, and the other two are the built examples.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

LEVEL_SUFFIXES: set[str] = {".tmx", ".tsx", ".tx", ".ldtk", ".ldtkl", ".svg"}


class Form(NamedTuple):
    name: str
    line_end: str
    encoding: str


FORMS: list[Form] = [
    Form("LF", "\n", "utf-8"),
    Form("CRLF", "\r\n", "utf-8"),
    Form("CR", "\r", "utf-8"),
    Form("byte-order mark", "\n", "utf-8-sig"),
    Form("CRLF and byte-order mark", "\r\n", "utf-8-sig"),
    Form("CRLF and UTF-16", "\r\n", "utf-16"),
]


def passes(form: Form, editors: Path, programs: list[Path]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "editors"
        shutil.copytree(editors, copy, copy_function=shutil.copyfile)
        levels = [path for path in copy.rglob("*") if path.suffix in LEVEL_SUFFIXES]
        for path in levels:
            text = path.read_text(encoding="utf-8-sig")
            path.write_text(text, encoding=form.encoding, newline=form.line_end)
        print(f"{form.name}, {len(levels)} files: ", end="", flush=True)
        return subprocess.run([sys.executable, copy / "check.py", *programs]).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["editors", "importer", "query"]:
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    programs: list[Path] = [arguments.importer.resolve(), arguments.query.resolve()]
    results = [passes(form, arguments.editors, programs) for form in FORMS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
