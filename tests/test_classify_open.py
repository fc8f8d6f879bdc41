"""sem-classify --open: texts by none of the classes."""

import json
import random

import numpy as np
import pytest

import semtools
from semtools.classification.model import Threshold, leads
from semtools.classification.verification import Trial, least_lead, threshold

WORDS = [f"w{number}" for number in range(120)]


def texts(authors, count, seed, length=150):
    """Each author has favourites among the words that all use."""
    rng, lines = random.Random(seed), ["label\ttext\n"]
    for author in authors:
        habits = random.Random(author)
        weights = [habits.lognormvariate(0, 1) for _ in WORDS]
        lines += [
            f"{author}\t{' '.join(rng.choices(WORDS, weights, k=length))}\n" for _ in range(count)
        ]
    return "".join(lines)


@pytest.fixture
def authors(sh):
    sh.write("train.tsv", texts("abcde", 8, 0))
    sh.write("test.tsv", texts("abcdexyz", 6, 1))
    return sh


def rejected(records, labels):
    return np.mean([row["predicted"] == "?" for row in records if row["label"] in labels])


def test_the_lead_and_the_score_of_none_by_hand():
    scores = np.array([[3.0, 1, -1], [1, 0.5, 0.5], [9, 0, 0]])
    assert leads(scores) == pytest.approx([3, 0.5, 9])
    bar = Threshold(np.array([9.0, 999]), np.array([1.0, 2]))
    found = bar.appended_to(scores, np.array([99, 2, 5000]), np.array([False, False, True]))
    assert found[:, 3] == pytest.approx([3 - (3 - 1.5), 1 + (1 - 0.5), 9.0001])


def trial(strangers, named):
    """Texts of 100 words, whose leads double when they are joined into texts of 1,000."""
    found = np.concatenate([strangers, named])
    is_stranger, lengths = np.arange(len(found)) < len(strangers), np.full(len(found), 100.0)
    return Trial(
        is_stranger * 1, is_stranger, ~is_stranger, found, lengths, 2 * found, 10 * lengths
    )


def test_the_threshold_by_hand():
    strangers, none = np.linspace(0, 1, 101), np.empty(0)
    for shift, least in ((0.1, 0.25), (0.55, 0.65), (0.7, 0.75), (2, (1 + 2.05) / 2)):
        assert least_lead(trial(strangers, strangers + shift)) == pytest.approx(least)
    assert least_lead(trial(strangers, none)) == pytest.approx(0.9)
    assert least_lead(trial(none, strangers)) == pytest.approx(0.15)
    found = threshold(trial(none, strangers + 1))
    assert found.lengths.tolist() == [100, 1000] and found.leads == pytest.approx([0.75, 1.5])


def test_a_long_text_by_a_stranger_is_rejected_too(authors):
    authors.write("long.tsv", texts("abcdeuvwxyz", 1, 1, length=3000))
    rows = authors("sem-classify train.tsv --open --test long.tsv --report rows").records
    assert rejected(rows, "uvwxyz") >= 0.8 and rejected(rows, "abcde") == 0


def test_two_of_three_authors_who_are_alike(sh):
    def essays(count, seed):
        twins = texts("a", 2 * count, seed).splitlines(keepends=True)
        own = [f"b\t{' '.join(WORDS[:3] * 3)} {line[2:]}" for line in twins[count + 1 :]]
        return "".join(twins[: count + 1] + own) + texts("c", count, seed).partition("\n")[2]

    sh.write("test.tsv", essays(20, 1))
    rows = sh("sem-classify --open --test test.tsv --report rows", essays(10, 0)).records
    assert rejected(rows, "ab") <= 0.3


def test_strangers_are_rejected_and_a_model_keeps_that(authors):
    result = authors("sem-classify train.tsv --open --test test.tsv --report rows --save m.npz")
    assert rejected(result.records, "xyz") >= 0.8 and rejected(result.records, "abcde") <= 0.1
    assert "--open rejects" in result.err and "? is right: x, y, z" in result.err
    assert authors("sem-classify --model m.npz --test test.tsv --report rows").out == result.out
    verdicts = [row["predicted"] for row in result.records]
    assert [
        r["predicted"] for r in authors("sem-classify --model m.npz test.tsv").records
    ] == verdicts
    alone = authors("(head -n 1 test.tsv; tail -n 1 test.tsv) | sem-classify --model m.npz")
    assert alone.rows[0][1:3] == result.rows[-1][1:3]
    train, test = (authors.folder / name for name in ("train.tsv", "test.tsv"))
    report = semtools.classify(train, test=test, open=True, report="rows")
    assert report.to_pandas()["predicted"].tolist() == verdicts


def test_scores_count_a_rejected_stranger_as_right(authors):
    from sklearn.metrics import f1_score

    authors.write("test.tsv", texts("abcdexyz", 6, 1, length=15))
    authors("sem-classify train.tsv --open --folds 0 --save m.npz")
    command = "sem-classify --model m.npz --test test.tsv"
    rows = authors(f"{command} --report rows").records
    truths = np.array([row["label"] if row["label"] < "x" else "?" for row in rows])
    verdicts = [row["predicted"] for row in rows]
    summary = authors(command).records[0]
    assert float(summary["accuracy"]) == pytest.approx(100 * np.mean(truths == verdicts), abs=0.01)
    expected = f1_score(truths, verdicts, labels=list("abcde"), average="macro")
    assert float(summary["macro_f1"]) == pytest.approx(100 * expected, abs=0.01) and expected < 1
    confusion = authors(f"{command} --report confusion")
    assert confusion.header == ["label", "?", *"abcde"]
    assert sum(map(int, confusion.rows[0][1:])) == 18


def test_ranks_samples_and_folds(authors):
    options = "train.tsv --open --test test.tsv"
    rows = authors(f"sem-classify {options} --report rows --top 9").records[:6]
    assert sorted(row["predicted"] for row in rows) == ["?", *"abcde"]
    assert sum(float(row["probability"]) for row in rows) == pytest.approx(1, abs=1e-3)
    assert authors(f"sem-classify {options} --top 9").records[0]["in_top"] == "100.0"
    assert authors(f"sem-classify {options} --sample 75 --report rows").header[-1] == "p:?"
    folds = authors("sem-classify train.tsv --open --top 9 --folds 2 --classifier svm,cosine-delta")
    assert all(float(row["accuracy"]) >= 80 for row in folds.records[:2])


@pytest.mark.parametrize(("known", "count"), [("ab", 8), ("abcdef", 1)])
def test_two_classes_and_one_text_a_class(sh, known, count):
    sh.write("test.tsv", texts("abxyz", 6, 1, length=600))
    result = sh("sem-classify --open --test test.tsv --report rows", texts(known, count, 0, 600))
    assert rejected(result.records, "xyz") >= 0.6 and rejected(result.records, "ab") <= 0.1


def test_a_table_and_a_text_in_another_language(authors):
    rng = np.random.default_rng(0)
    for name, labels in (("train.csv", "abcd"), ("test.csv", "abcdx")):
        rows = [
            [*(8 * np.eye(5)[n] + rng.normal(size=5)), label]
            for n, label in enumerate(labels)
            for _ in range(15)
        ]
        authors.write(
            name, "p,q,r,s,t,label\n" + "".join(",".join(map(str, r)) + "\n" for r in rows)
        )
    rows = authors("sem-classify train.csv --open --test test.csv --report rows").records
    assert rejected(rows, "x") >= 0.8 and rejected(rows, "abcd") <= 0.15
    foreign = authors("sem-classify train.tsv --open --test -", "kedi süt içti " * 30)
    assert (foreign.records[0]["predicted"], foreign.records[0]["probability"]) == ("?", "1.0")


def test_frames_keep_short_words_and_marks(sh):
    sh(
        "sem-classify --features frames --folds 0 --save m.npz",
        "label\ttext\na\tŞu kediler, Ankara'da 1923 yılı!\nb\tx y z ü\n",
    )
    frames = json.loads(np.load(sh.folder / "m.npz")["columns_frames4"].tobytes())
    expected = ["Şu a , A", "a , A '", ", A ' da", "A ' da 0", "' da 0 a", "da 0 a !", "x y z ü"]
    assert sorted(frames) == sorted(expected)


def test_refusals(authors):
    sh = authors
    assert "rename that class" in sh.fails("sem-classify --open", texts("ab?", 3, 0))
    assert "a third class" in sh.fails("sem-classify --open --test test.tsv", texts("ab", 1, 0))
    sh("sem-classify train.tsv --open --folds 0 --save m.npz")
    refusal = sh.fails("sem-classify --model m.npz --open test.tsv", status=2)
    assert "--open applies only to training" in refusal
    arrays = dict(np.load(sh.folder / "m.npz"))
    np.savez(sh.folder / "bad.npz", **{**arrays, "threshold_leads": np.array([np.nan])})
    assert "out of range" in sh.fails("sem-classify --model bad.npz test.tsv")
