"""sem-classify on tables, and its classifiers against other implementations."""

import json
import random

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from test_classify import TOPICS, accuracies, as_tsv, make_space, topical

from semtools.classification import linear_solver
from semtools.sparse.csr import Csr
from semtools.sparse.products import gram_matrix

# PaceRegression.coefficients() of Weka 3.6.14 with its default estimator, the intercept first,
# on `pace_problem(seed, height, width)` with a response of 1 for the class `yes`.
WEKA = {
    (1, 60, 6): [
        -0.69896066, 0.06128253, 0.06815798, 0.00672967, 0.01230836, 0.0077597, 0.01096654,
    ],
    (2, 200, 12): [
        -0.89916016, 0.06590152, 0.04863724, 0.04121983, 0.01684921, 0.01088827, 0.01165736,
        0.00995508, 0.00625741, 0.0, 0.01105309, -0.00062855, 0.01187719,
    ],
}  # fmt: skip


def as_csv(values, labels):
    header = ",".join([*(f"x{n}" for n in range(values.shape[1])), "label"])
    rows = zip(values.tolist(), labels, strict=True)
    return header + "\n" + "".join(f"{','.join(map(repr, row))},{label}\n" for row, label in rows)


def clouds(seed, height=150):
    rng = np.random.default_rng(seed)
    classes = np.arange(height) % 3
    values = (rng.normal(size=(height, 4)) + 1.5 * np.eye(4)[classes]) * [1, 10, 100, 0.1] + 5
    return values, np.array(["a", "b", "c"])[classes]


def predictions(sh, options):
    """Ours on a test set, and both sets scaled as the classifiers see them."""
    (train, labels), (test, truths) = clouds(1), clouds(2)
    sh.write("test.csv", as_csv(test, truths))
    command = f"sem-classify --test test.csv --report rows {options}"
    rows = sh(command, as_csv(train, labels)).records
    train, test = ((side - train.mean(0)) / train.std(0) / 2 for side in (train, test))
    predicted, scores = [r["predicted"] for r in rows], [float(r["score"]) for r in rows]
    return predicted, scores, train, labels, test


def one_hot(labels):
    return (labels[:, None] == np.unique(labels)) * 1.0


def centres(train, labels):
    return np.stack([train[labels == label].mean(axis=0) for label in np.unique(labels)])


def logistic(train, labels, test):
    fits = [LogisticRegression(C=10, solver="liblinear").fit(train, y) for y in one_hot(labels).T]
    odds = np.stack([fit.predict_proba(test)[:, 1] for fit in fits], axis=1)
    return odds / odds.sum(axis=1, keepdims=True)


REFERENCES = {
    "svm": (lambda x, y, t: LinearSVC(tol=1e-8).fit(x, y).decision_function(t), 0.03),
    "logistic": (logistic, 0.02),
    "nb": (lambda x, y, t: GaussianNB().fit(x, y).predict_proba(t), 1e-4),
    "knn": (lambda x, y, t: KNeighborsClassifier(1).fit(x, y).predict_proba(t), 1e-4),
    "knn --neighbours 5": (lambda x, y, t: KNeighborsClassifier().fit(x, y).predict_proba(t), 1e-4),
    "linear": (lambda x, y, t: LinearRegression().fit(x, one_hot(y)).predict(t), 1e-4),
    "delta": (lambda x, y, t: -cdist(t, centres(x, y), "cityblock") * 2 / 4, 1e-4),
    "cosine-delta": (lambda x, y, t: 1 - cdist(t, centres(x, y), "cosine"), 1e-4),
}


@pytest.mark.parametrize("classifier", REFERENCES)
def test_scores_agree_with_other_libraries(sh, classifier):
    predicted, scores, *problem = predictions(sh, f"--classifier {classifier}")
    reference, tolerance = REFERENCES[classifier]
    expected = reference(*problem)
    assert scores == pytest.approx(expected.max(axis=1), abs=tolerance)
    chosen = expected[np.arange(len(expected)), ["abc".index(name) for name in predicted]]
    assert chosen == pytest.approx(expected.max(axis=1), abs=2 * tolerance)


@pytest.mark.parametrize("density", [0.02, 0.3])
def test_svm_on_sparse_rows_with_and_without_a_gram_matrix(density):
    rng = np.random.default_rng(0)
    shares = 2 * density * rng.random(1500) ** 1.2
    values = (rng.random((120, 1500)) * (rng.random((120, 1500)) < shares) / 8).astype("f4")
    classes = np.arange(120) % 4
    assert gram_matrix(Csr.of(values)) == pytest.approx(values @ values.T, abs=1e-5)
    model = linear_solver.solve(Csr.of(values), classes, 1.0)
    reference = LinearSVC(tol=1e-8, dual=False).fit(values, classes)
    assert values @ model.weights + model.bias == pytest.approx(
        reference.decision_function(values), abs=0.05
    )


def pace_problem(seed, height, width):
    rng = random.Random(seed)
    cells = [[round(rng.random() * 10, 2) for _ in range(width)] for _ in range(height)]
    values = np.array(cells)
    values[:, 1] += values[:, 0]
    sums = values @ 0.7 ** np.arange(width) + [rng.random() * 8 for _ in range(height)]
    return values, np.where(sums > np.median(sums), "yes", "no")


@pytest.mark.parametrize("problem", WEKA)
def test_pace_agrees_with_weka(sh, problem):
    sh("sem-classify --classifier pace --save m.npz --folds 0", as_csv(*pace_problem(*problem)))
    with np.load(sh.folder / "m.npz") as model:
        assert json.loads(model["classes"].tobytes()) == ["no", "yes"]
        weights = model["rule_weights"][:, 1] * model["block0_scale"]
        intercept = model["rule_bias"][1] - weights @ model["block0_mean"]
    assert [intercept, *weights] == pytest.approx(WEKA[problem], abs=1e-6)


def test_discrete_bayes_by_hand(sh):
    """x0 is cut at 7.5, and x1 is not cut: 9/10 against 1/10."""
    values = np.array([[n, n % 2] for n in range(16)], float)
    sh.write("new.csv", "x0,x1\n7.4,0\n7.6,1\n")
    command = "sem-classify --classifier nb-discrete --test new.csv --report rows"
    result = sh(command, as_csv(values, "a" * 8 + "b" * 8))
    assert [row[1:3] for row in result.rows] == [["a", "0.9"], ["b", "0.9"]]


def test_constant_and_collinear_columns(sh):
    values, labels = clouds(3, 90)
    values = np.column_stack([values, np.full(90, 0.1), values[:, 0] + values[:, 1]])
    result = sh("sem-classify --classifier all --folds 3", as_csv(values, labels))
    scores = accuracies(result)
    plain = sh("sem-classify --classifier linear,pace --folds 3", as_csv(values[:, :4], labels))
    assert accuracies(plain).items() <= scores.items()
    assert scores.pop("majority") + 10 < min(scores.values())
    assert "Warning" not in result.err
    rows = sh("sem-classify --classifier delta --report rows", as_csv(values, labels)).records
    assert np.isfinite([float(row["score"]) for row in rows]).all()


@pytest.mark.parametrize("values", [np.ones((4, 2)), np.arange(4.0)[:, None], np.eye(4, 9)])
def test_tiny_tables(sh, values):
    result = sh("sem-classify --classifier all", as_csv(values, "aabb"))
    assert len(result.rows) == 13 and "Warning" not in result.err
    assert "using 2 folds" in result.err


def test_formats_give_one_result(sh):
    values, labels = clouds(4, 60)
    sh.write("a.csv", table := as_csv(values, labels))
    columns = "".join(f"@attribute x{n} numeric\n" for n in range(4))
    body = table.partition("\n")[2]
    sh.write("a.arff", f"@relation r\n{columns}@attribute class {{a,b,c}}\n@data\n{body}")
    sh.write("bare.csv", body)
    sh.write("named.csv", table.replace("label", "species"))
    sh("sem-convert a.csv -o a.npz")
    inputs = ["a.csv", "a.arff", "a.npz", "bare.csv", "named.csv --label-field species", "< a.csv"]
    assert len({sh(f"sem-classify {each}").out for each in inputs}) == 1


def test_a_column_of_numbers_can_be_the_label(sh):
    table = "x,target\n" + "".join(f"{n},{int(n > 9)}\n" for n in range(20))
    result = sh("sem-classify --label-field target --classifier nb --report classes", table)
    assert [(row["label"], row["total"]) for row in result.records] == [("0", "10"), ("1", "10")]
    assert "no column is called" in sh.fails("sem-classify --label-field other", table)


def test_equal_rows_are_duplicates_unless_the_columns_are_coarse(sh):
    values, labels = clouds(5, 30)
    rows = sh("sem-classify --report rows", as_csv(np.vstack([values] * 2), [*labels] * 2)).records
    assert [row["fold"] for row in rows[:30]] == [row["fold"] for row in rows[30:]]
    coarse = as_csv(np.array([[0.0], [1.0]] * 20), "ab" * 20)
    assert accuracies(sh("sem-classify", coarse))["svm"] == 100


@pytest.mark.parametrize(
    "table", ["cat space.npz", "sem-convert space.npz --to word2vec", "sem-cooc docs.tsv"]
)
def test_words_with_labels(sh, table):
    sh.write("docs.tsv", as_tsv(topical(each=60)))
    make_space(sh, "docs.tsv")
    sh.write("words.tsv", "".join(f"{w}\t{label}\n" for label in TOPICS for w in TOPICS[label]))
    result = sh(f"{table} | sem-classify --labels words.tsv --folds 5")
    assert list(accuracies(result)) == ["svm", "majority"] and accuracies(result)["svm"] >= 85
    assert result.records[0]["total"] == "15"


@pytest.mark.parametrize(
    ("features", "command"), [("traj", "sem-traj"), ("space", "sem-embed --npz")]
)
def test_features_equal_the_piped_tables(sh, features, command):
    sh.write("docs.tsv", as_tsv(topical()))
    make_space(sh, "docs.tsv")
    piped = sh(f"{command} -s space.npz docs.tsv | sem-classify --report rows").records
    direct = sh(f"sem-classify -s space.npz docs.tsv --features {features} --report rows").records
    scores = [float(row["score"]) for row in direct]
    assert [float(row["score"]) for row in piped] == pytest.approx(scores, abs=2e-3)


def test_test_columns_are_matched_by_name(sh):
    sh.write("train.csv", "x,y,label\n0,5,a\n1,6,a\n8,1,b\n9,0,b\n")
    result = sh("sem-classify train.csv --test -", "y,label,x\n5,a,0\n0,b,9\n")
    assert accuracies(result)["svm"] == 100
    assert "lacks the training columns y" in sh.fails(
        "sem-classify train.csv --test -", "x,z\n1,2\n"
    )


def test_bad_tables(sh):
    assert "finite" in sh.fails("sem-classify", "x,y,label\n1,2,a\n1,nan,b\n3,4,a\n")
    assert "nothing has a label" in sh.fails("sem-classify", "x,y\n1,2\n3,4\n")
    for options, cause in (
        ("--features tf", "--features applies only to documents"),
        ("--stem lemma", "options for text apply only to documents"),
        ("--min-count 2", "--min-count applies only to features that count terms"),
    ):
        assert cause in sh.fails(f"sem-classify {options}", as_csv(*clouds(1, 9)), status=2)
