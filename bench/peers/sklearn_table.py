"""Ten folds of one of scikit-learn's classifiers. Usage: sklearn_table.py CLASSIFIER TABLE.csv"""

import sys

import numpy as np
from sklearn import (
    ensemble,
    linear_model,
    model_selection,
    multiclass,
    naive_bayes,
    neighbors,
    svm,
    tree,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

name, path = sys.argv[1:]
table = np.loadtxt(path, delimiter=",", skiprows=1)
# semtools scales rows to length 1 on average, which divides the cost by the number of columns.
cost = 1 / (table.shape[1] - 1)
classifier = {
    "svm": svm.LinearSVC(C=cost),
    "logistic": multiclass.OneVsRestClassifier(linear_model.LogisticRegression(C=10 * cost)),
    "nb": naive_bayes.GaussianNB(),
    "knn": neighbors.KNeighborsClassifier(1),
    "linear": linear_model.RidgeClassifier(1e-8),
    "tree": tree.DecisionTreeClassifier(criterion="entropy"),
    "forest": ensemble.RandomForestClassifier(n_jobs=-1),
}[name]
folds = model_selection.StratifiedKFold(10, shuffle=True, random_state=0)
pipeline = make_pipeline(StandardScaler(), classifier)
scores = model_selection.cross_val_score(pipeline, table[:, :-1], table[:, -1], cv=folds)
print(f"accuracy\n{100 * scores.mean():.2f}")
