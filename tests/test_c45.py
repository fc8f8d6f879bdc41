"""sem-classify --classifier c45, by hand and against Weka's J48."""

import numpy as np
import pytest
from test_classify_tables import as_csv
from test_convert import WEKA, needs_weka

from semtools.classification.c45 import c45
from semtools.sparse.csr import Csr


def predicted(values, classes, new):
    tree = c45(Csr.of(np.array(values, np.float32)), np.array(classes))
    tree.check(len(values[0]), max(classes) + 1)
    return tree.scores(Csr.of(np.array(new, np.float32))).argmax(axis=1).tolist()


def test_a_cut_lies_on_a_training_value_not_between_two():
    values = [[-2], [0], [1], [7], [8], [9]]
    assert predicted(values, [0, 0, 0, 1, 1, 1], [[1], [1.01], [-9]]) == [0, 1, 0]


def test_a_lone_row_gets_no_leaf():
    assert predicted([[n] for n in range(9)], [0] * 8 + [1], [[8]]) == [0]


def test_a_cut_must_gain_more_bits_than_it_takes_to_name():
    # The best of five cuts gains 8 - 6 * 0.918 = 2.49 bits in the first case, and log2(5) = 2.32.
    values = [[n] for n in range(8)]
    assert predicted(values, [0, 0, 1, 1, 0, 1, 0, 1], [[0], [7]]) == [0, 1]
    assert predicted(values, [0, 1, 0, 0, 1, 1, 0, 1], [[0], [7]]) == [0, 0]


def test_tiny_numbers_and_constant_columns():
    values = [[0, 3, n * 1e-9] for n in range(6)]
    assert predicted(values, [0, 0, 0, 1, 1, 1], values) == [0, 0, 0, 1, 1, 1]
    assert predicted([[0], [0], [0]], [0, 1, 1], [[0], [5]]) == [1, 1]


def j48(sh, train, test):
    """Our predictions and Weka's for two tables in the shell's folder."""
    sh(f"sem-convert {train} -o train.arff && sem-convert {test} -o test.arff")
    run = f"java -cp {WEKA} weka.classifiers.trees.J48 -t train.arff -T test.arff -p 0"
    lines = [line.split() for line in sh(run).out.splitlines() if ":" in line]
    names = sorted({record["label"] for record in sh(f"sem-convert {train}").records})
    ours = sh(f"sem-classify --classifier c45 {train} --test {test} --report rows").records
    theirs = [names[int(line[2].partition(":")[0]) - 1] for line in lines]
    return np.array([record["predicted"] for record in ours]), np.array(theirs)


@needs_weka
@pytest.mark.parametrize(("count", "decimals"), [(2, 5), (6, 0)])
def test_noisy_classes_get_the_predictions_of_j48(sh, count, decimals):
    """Both trees are pruned and have subtrees raised. Rounding gives ties and zeros."""
    rng = np.random.default_rng(count)
    centres = rng.normal(size=(count, 3, 8))
    for name in ("train.csv", "test.csv"):
        classes = rng.integers(count, size=1500)
        values = centres[classes, rng.integers(3, size=1500)] + rng.normal(size=(1500, 8))
        values = (values * [1, 1, 1, 2, 2, 5, 10, 100]).round(decimals)
        sh.write(name, as_csv(values, [f"c{number}" for number in classes]))
    ours, theirs = j48(sh, "train.csv", "test.csv")
    assert ours.tolist() == theirs.tolist()


@needs_weka
@pytest.mark.parametrize("describe", ["sem-traj", "sem-embed"])
def test_real_features_get_the_predictions_of_j48(sh, data, describe):
    news = f"--encoding cp1254 '{data}/tr/1150haber'"
    sh(f"sem-cooc {news}/train | sem-embed -d 50 -o space.npz")
    for part in ("train", "test"):
        sh(f"{describe} -s space.npz {news}/{part} -o {part}.tsv")
    ours, theirs = j48(sh, "train.tsv", "test.tsv")
    assert (ours == theirs).mean() >= 0.98
