"""grow.py TEXT COPIES: a longer text whose vocabulary and word pairs keep growing.

In each later copy, all but the commonest words trade places with words about as frequent, which
makes new pairs, and most of the rarest get a new ending, which makes new words.
"""

import re
import sys
from collections import defaultdict
from itertools import count

import numpy as np

KEPT, BAND, RARE, RENEWED = 1000, 1.2, 2, 0.45

numbers: dict[str, int] = defaultdict(count().__next__)
blocks = []
with open(sys.argv[1], encoding="utf-8") as text:
    while lines := text.readlines(1 << 20):
        parts = re.split(r"([^\W\d_]+)", "".join(lines))
        blocks.append(np.fromiter(map(numbers.__getitem__, parts), np.int32))
spellings = np.array([part.encode() for part in numbers], object)
frequencies = np.bincount(np.concatenate([block[1::2] for block in blocks]), minlength=len(numbers))
ranked = np.argsort(-frequencies, kind="stable")[KEPT : np.count_nonzero(frequencies)]
bands = (np.log(np.arange(KEPT, KEPT + len(ranked))) / np.log(BAND)).astype(int)
rng = np.random.default_rng(0)
for copy in range(int(sys.argv[2])):
    spelled = spellings.copy()
    if copy:
        spelled[ranked] = spellings[ranked[np.lexsort((rng.random(len(ranked)), bands))]]
        is_new = (frequencies[ranked] <= RARE) & (rng.random(len(ranked)) < RENEWED)
        spelled[ranked[is_new]] += b"q" + bytes([ord("a") + copy % 26])
    for block in blocks:
        sys.stdout.buffer.write(b"".join(spelled[block].tolist()))
