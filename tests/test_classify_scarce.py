"""sem-classify with small classes and few labels, and the rows that a score leaves out."""

import random

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import huber, log_softmax
from test_classify import as_tsv, rare_words, topical
from test_classify_default import by_author

import semtools
from semtools.classification.calibration import Calibration
from semtools.classification.folds import consecutive_folds
from semtools.classification.tuning import _enough_folds


def verdicts(tmp_path, train, test, **options):
    for name, rows in (("train.tsv", train), ("test.tsv", test)):
        (tmp_path / name).write_text(as_tsv(rows))
    paths = {"inputs": tmp_path / "train.tsv", "test": tmp_path / "test.tsv"}
    return semtools.classify(**paths, report="rows", quiet=True, **options).to_pandas()


def test_a_huge_class_does_not_silence_a_small_one(tmp_path):
    rng = random.Random(0)
    train, test = (
        [(label, by_author(rng, label, 20)) for label in labels]
        for labels in ("a" * 700 + "b" * 15, "ab" * 200)
    )
    rows = verdicts(tmp_path, train, test, features="content")
    recalls = (rows.predicted == rows.label).groupby(rows.label).mean()
    # With no bound on the prior, they are 0.96 and 0.17.
    assert recalls["a"] > 0.85 and recalls["b"] > 0.3


def test_folds_are_held_out_until_the_small_classes_have_shown_enough():
    for sizes, expected in (([9000, 15, 3], [4, 3, 2, 1, 0]), ([9000, 2000], [4])):
        classes = np.arange(len(sizes)).repeat(sizes)
        folds = consecutive_folds(classes, np.arange(len(classes)), 5)
        assert _enough_folds(folds, classes, minds_sizes=True) == expected


@pytest.mark.parametrize("labels", [2, 3, 5])
@pytest.mark.parametrize(("length", "bias"), [(15, 0.1), (300, 0.5)])
def test_probabilities_from_a_few_labels(tmp_path, labels, length, bias):
    rng = random.Random(1)
    train, test = (
        [(author, by_author(rng, author, length, bias)) for author in "ab" * size]
        for size in (labels, 100)
    )
    rows = verdicts(tmp_path, train, test)
    assert rows.probability.mean() == pytest.approx((rows.predicted == rows.label).mean(), abs=0.12)


def test_one_label_a_class_makes_only_long_texts_likely(tmp_path):
    rng, found = random.Random(1), []
    for length in (15, 300):
        texts = [(author, by_author(rng, author, length)) for author in "ab" * 21]
        found.append(verdicts(tmp_path, texts[:2], texts[2:]).probability.mean())
    assert found[0] < 0.6 and found[1] > 0.7


@pytest.mark.parametrize(("height", "expected"), [(4, 0.1), (12, 1), (300, 2)])
def test_sharpness_against_scipy(height, expected):
    rng = np.random.default_rng(0)
    classes = rng.integers(3, size=height)
    scores = rng.normal(size=(height, 3)) + np.eye(3)[classes]
    values = np.arcsinh((scores - scores.mean()) / scores.std())

    def loss(log):
        logs = log_softmax(np.exp(log) * values, axis=1)[np.arange(height), classes]
        return 2 * huber(1, log - np.log(expected)) - logs.sum()

    best = np.exp(minimize_scalar(loss, bounds=(-6, 4)).x)
    assert Calibration.of(scores, classes, expected).sharpness == pytest.approx(best, rel=0.02)


def test_a_class_of_one_work_is_trained_on_and_not_scored(sh):
    works = [(label, f"{label}{n % 3}", text) for n, (label, text) in enumerate(topical(each=6))]
    lone = [("deniz", "seyir", f"gemi liman {rare_words(random.Random(n), 9)}") for n in range(9)]
    # It is labelled as no other text of its kind is, so the lone class takes it.
    odd = ("para", "para0", "liman gemi kaptan")
    sh.write("works.tsv", as_tsv(lone + works + [odd], "label\tgroup\ttext"))
    result = sh("sem-classify works.tsv")
    assert "only one group, so always trained on and not scored: deniz" in result.err
    svm, majority, _ = result.records
    assert (svm["accuracy"], svm["total"], majority["accuracy"]) == ("94.74", "19", "36.84")
    assert float(svm["macro_f1"]) == round(100 * (1 + 1 + 12 / 13) / 3, 2)
    rows = sh("sem-classify works.tsv --report rows").records
    assert [row["id"] for row in rows] == [str(n) for n in range(10, 29)]
    assert rows[-1]["predicted"] == "deniz"


def test_near_copies_of_training_texts_do_not_lift_a_score(sh):
    rng = random.Random(2)
    train, new = ([("ab"[n % 2], rare_words(rng, 20)) for n in range(60)] for _ in range(2))
    copies = [(label, f"{rare_words(rng, 1)} {text[5:]}") for label, text in train]
    for name, rows in (("train", train), ("test", copies + new), ("copies", copies)):
        sh.write(f"{name}.tsv", as_tsv(rows))
    fresh = sh("sem-classify train.tsv --test test.tsv --save m.npz")
    assert fresh.records[0]["total"] == "60" and float(fresh.records[0]["accuracy"]) < 65
    assert sh("sem-classify --model m.npz --test test.tsv").out == fresh.out
    assert "training row, or nearly" in sh.fails("sem-classify --model m.npz --test copies.tsv")
    arrays = dict(np.load(sh.folder / "m.npz"))
    for name in ("original_signatures", "original_lengths"):
        np.savez(sh.folder / "bad.npz", **{**arrays, name: arrays[name][:-1]})
        assert "damaged" in sh.fails("sem-classify --model bad.npz --test test.tsv")


def test_short_questions_that_differ_in_a_word_are_not_copies(sh):
    rng = random.Random(4)
    others = [("ab"[n % 2], rare_words(rng, 6)) for n in range(40)]
    questions = [("a", f"what is the oldest {rare_words(rng, 1)} there") for _ in range(9)]
    sh.write("test.tsv", as_tsv(questions[1:]))
    result = sh("sem-classify --test test.tsv", as_tsv(others + questions[:1]))
    assert result.records[0]["total"] == "8"


def test_formulaic_texts_are_not_copies(sh):
    rng = random.Random(3)
    train, test = (
        [
            (label, " ".join(rng.choices([f"{label}{n}" for n in range(5)], k=25)))
            for label in "ab" * 20
        ]
        for _ in range(2)
    )
    sh.write("test.tsv", as_tsv(test))
    assert sh("sem-classify --test test.tsv", as_tsv(train)).records[0]["total"] == "40"
