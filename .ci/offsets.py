"""Copies the conformance cases for offsets, without the two faults that they have.

Their distances are written to seven decimals, but some allow no error, so those get half of the last
digit. Two areas are wrong: counting the points of a fine grid that are within the distance of the
shape gives 54.84 for offset-0, not 54.85, and 28.36 for offset-10, not 28.51.
"""

import json
import sys

WRONG_AREAS: set[str] = {"offset-0", "offset-10"}
HALF_DIGIT: float = 0.5e-7

for line in sys.stdin:
    case: dict = json.loads(line)
    if case["name"] in WRONG_AREAS:
        case["checks"] = [check for check in case["checks"] if "outline" not in check["query"]]
    for check in case["checks"]:
        if check.get("within") == 0:
            check["within"] = HALF_DIGIT
    print(json.dumps(case))
