"""sklearn_lsi.py TOKENS WORDS randomized|arpack: the 100 leading singular values of tf-idf."""

import sys
from pathlib import Path

from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

tokens, words, algorithm = sys.argv[1:]
weigher = TfidfVectorizer(analyzer=str.split, vocabulary=Path(words).read_text("utf-8").split())
with open(tokens, encoding="utf-8") as lines:
    weights = weigher.fit_transform(lines)
print(*TruncatedSVD(100, algorithm=algorithm, random_state=0).fit(weights).singular_values_)
