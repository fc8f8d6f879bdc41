"""tf-idf and LinearSVC as scikit-learn's users write it.

Usage: sklearn_classify.py words|both ENCODING TRAIN [TEST]. Without TEST, ten folds.
"""

import csv
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC


def read(path: str, encoding: str) -> tuple[list[str], list[str]]:
    if Path(path).is_dir():
        files = sorted(Path(path).glob("*/*"))
        return [file.read_text(encoding) for file in files], [file.parent.name for file in files]
    with open(path, encoding=encoding, newline="") as file:
        rows = [(row[-1], row[1]) for row in csv.reader(file, "excel-tab")][1:]
    return [text for text, _ in rows], [label for _, label in rows]


features, encoding, train, *test = sys.argv[1:]
vectorizers = [TfidfVectorizer(sublinear_tf=True)]
if features == "both":
    vectorizers.append(TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True))
pipeline = make_pipeline(make_union(*vectorizers), LinearSVC())
if test:
    accuracy = pipeline.fit(*read(train, encoding)).score(*read(test[0], encoding))
else:
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    accuracy = cross_val_score(pipeline, *read(train, encoding), cv=folds).mean()
print(f"accuracy\n{100 * accuracy:.2f}")
