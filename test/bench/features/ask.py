"""The Python side of questions.ts. It prints the milliseconds that one method took, and its answer."""

import json
import sys
import time

import numpy  # noqa: F401  A notebook has it loaded already.

import ballroom

LINK, METHOD, WORDS, OPTIONS = *sys.argv[1:3], *map(json.loads, sys.argv[3:])
with ballroom.join(LINK) as room:
    layer = room.layer()
    start = time.perf_counter()
    answer = getattr(layer, METHOD)(*WORDS, **OPTIONS)
    milliseconds = 1000 * (time.perf_counter() - start)
print(json.dumps([milliseconds, answer], default=lambda array: array.tolist()))
