"""The plain script: tf-idf of words and LinearSVC. Usage: sklearn_plain.py TRAIN.tsv TEST.tsv"""

import csv
import sys

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def read(path: str) -> tuple[list[str], list[str]]:
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, dialect="excel-tab"))
    return [row["text"] for row in rows], [row["label"] for row in rows]


csv.field_size_limit(sys.maxsize)
pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(*read(sys.argv[1]))
texts, labels = read(sys.argv[2])
predicted = pipeline.predict(texts)
scores = accuracy_score(labels, predicted), f1_score(labels, predicted, average="macro")
print("accuracy\tmacro_f1\n" + "\t".join(f"{100 * score:.2f}" for score in scores))
