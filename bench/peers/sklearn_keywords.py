"""The 100 keywords of each label by G², with CountVectorizer and scipy: FILE [TOKEN PATTERN]."""

import csv
import sys

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.feature_extraction.text import CountVectorizer

csv.field_size_limit(2**31 - 1)
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    header, *rows = csv.reader(file, "excel-tab", quoting=csv.QUOTE_NONE)
vectorizer = CountVectorizer(token_pattern=[*sys.argv[2:], r"\w+"][0])
terms = vectorizer.fit_transform(row[-1] for row in rows)
names, labels = np.unique([row[header.index("label")] for row in rows], return_inverse=True)
own = (csr_array((np.ones(len(rows)), (labels, np.arange(len(rows))))) @ terms).toarray()
totals, sizes = own.sum(axis=0), own.sum(axis=1, keepdims=True)
n = totals.sum()
cells = own, totals - own, sizes - own, n - sizes - totals + own
margins = totals, n - totals, sizes, n - sizes
g2 = 2 * (sum(xlogy(c, c) for c in cells) - sum(xlogy(m, m) for m in margins) + xlogy(n, n))
g2 *= np.sign(own - totals * sizes / n)
words = vectorizer.get_feature_names_out()
print("label\tword\tscore")
for name, scores in zip(names, g2, strict=True):
    for word in np.argsort(-scores)[:100]:
        print(name, words[word], scores[word], sep="\t")
