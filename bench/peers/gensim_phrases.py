"""gensim_phrases.py TOKENS MIN_COUNT: pairs by gensim's default score, the best first."""

import sys

from gensim.models.phrases import Phrases

with open(sys.argv[1], encoding="utf-8") as lines:
    model = Phrases(map(str.split, lines), min_count=int(sys.argv[2]))
found = sorted(model.export_phrases().items(), key=lambda item: -item[1])
sys.stdout.write(
    "phrase\tscore\n" + "".join(f"{phrase.replace('_', ' ')}\t{score}\n" for phrase, score in found)
)
