"""The classifiers tree and forest, against scikit-learn's."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from test_classify_tables import as_csv, clouds, predictions

from semtools.classification.forest import forest, tree
from semtools.sparse.csr import Csr


def information(classes):
    counts = np.bincount(classes)
    return -(counts * np.log(np.maximum(counts, 1) / len(classes))).sum()


@pytest.mark.parametrize("seed", range(4))
def test_every_cut_of_a_tree_is_the_most_informative(seed):
    rng = np.random.default_rng(seed)
    values, classes = rng.integers(-2, 3, (80, 3)).astype("f4"), rng.integers(3, size=80)
    grown = tree(values, classes, seed)
    waiting = [(0, values, classes)]
    for node, rows, labels in waiting:
        splits = [column > cut for column in rows.T for cut in np.unique(column)[:-1]]
        if grown.children[node, 0] == node:
            assert len(set(labels)) == 1 or not splits
            assert grown.votes[node] == np.bincount(labels).argmax()
            continue
        above = rows[:, grown.features[node]] > grown.cuts[node]
        left = [information(labels[each]) + information(labels[~each]) for each in [above, *splits]]
        assert left[0] == pytest.approx(min(left))
        sides = zip(grown.children[node], (~above, above), strict=True)
        waiting += [(child, rows[side], labels[side]) for child, side in sides]


def test_a_tree_of_many_rows_is_scikit_learns():
    """With one feature there is nothing to draw."""
    rng = np.random.default_rng(0)
    values, new = rng.integers(9000, size=(2, 5000, 1)).astype("f4")
    classes = (values[:, 0] // 7 % 3).astype(int)
    expected = DecisionTreeClassifier(criterion="entropy").fit(values, classes).predict(new)
    assert (tree(values, classes, 0).scores(Csr.full(new)).argmax(axis=1) == expected).all()


def test_a_forests_votes_are_as_near_scikit_learns_as_two_of_its_own(sh):
    _, scores, train, labels, test = predictions(sh, "--classifier forest")
    one, other = (
        RandomForestClassifier(random_state=seed).fit(train, labels).predict_proba(test).max(axis=1)
        for seed in (0, 1)
    )
    assert np.abs(scores - one).mean() < 1.25 * np.abs(other - one).mean()


def test_a_forest_draws_more_features_until_one_varies():
    classes = np.arange(40) % 2
    values = np.outer(classes, np.arange(400) == 7).astype("f4")
    assert forest(values, classes, 0).scores(Csr.of(values)) == pytest.approx(
        np.eye(2)[classes], abs=1e-4
    )


def test_a_forest_follows_the_seed_and_not_the_threads(sh):
    command = "sem-classify --classifier forest --folds 2 --report rows"
    first, again, other = (
        sh(f"{command} {options}", as_csv(*clouds(1, 60))).out
        for options in ("-j 2", "-j 1", "--seed 1")
    )
    assert first == again != other
