"""Data frames, arrays and gensim's vectors give the answers that their files do."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from gensim.models import KeyedVectors
from sklearn.datasets import load_wine

import semtools


@pytest.fixture(autouse=True)
def in_sample(sample, monkeypatch):
    monkeypatch.chdir(sample)


def keyed_vectors(space):
    vectors = KeyedVectors(len(space.columns))
    vectors.add_vectors(space.rows, np.asarray(space))
    return vectors


@pytest.mark.parametrize("foreign", [semtools.Table.to_pandas, keyed_vectors])
def test_vectors_serve_as_a_space(foreign):
    space, texts = semtools.load("space.npz"), ["kedi elma", "dolar"]
    theirs = foreign(space)
    assert semtools.sim(theirs, ["kedi", "elma"]).rows == semtools.sim(space, ["kedi", "elma"]).rows
    assert np.array_equal(semtools.embed(texts, space=theirs), semtools.embed(texts, space=space))


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float16, np.float64])
@pytest.mark.parametrize("holder", [np.asarray, scipy.sparse.csc_array, pd.DataFrame])
def test_matrices_keep_their_numbers(holder, dtype):
    values = np.array([[1, 0, 2], [0, 0, 3]], dtype)
    if holder is scipy.sparse.csc_array and dtype is np.float16:
        values = values.astype(np.float32)
    table = semtools.convert(holder(values))
    assert table.rows == ["1", "2"] and table.to_numpy().tolist() == values.tolist()


def test_a_sparse_frame_keeps_its_names():
    counts = semtools.cooc(["a b a", "b c"], window=1)
    back = semtools.convert(counts.to_pandas())
    assert (back.kind, back.rows, back.columns) == ("counts", counts.rows, counts.columns)
    assert np.array_equal(back, counts)


def test_a_frame_of_features_is_classified_as_its_file(sh):
    frame = load_wine(as_frame=True).frame
    expected = sh("sem-classify --folds 2 --label-field target", frame.to_csv(index=False)).rows[0]
    by_field = semtools.classify(frame, label_field="target", folds=2)
    by_list = semtools.classify(frame.iloc[:, :-1], labels=frame["target"], folds=2)
    assert list(map(str, by_field.rows[0])) == list(map(str, by_list.rows[0])) == expected


def test_frames_and_series_serve_as_lists():
    words, gold = (pd.read_csv(name, sep="\t") for name in ("words.tsv", "gold.tsv"))
    expected = semtools.cluster("space.npz", labels="words.tsv").rows
    for labels in (words, words.set_index("word"), words.set_index("word")["label"]):
        assert semtools.cluster("space.npz", labels=labels).rows == expected
    assert set(semtools.convert("space.npz", vocab=words).rows) == set(words["word"])
    assert (
        semtools.sim("space.npz", pairs=gold).rows
        == semtools.sim("space.npz", pairs="gold.tsv").rows
    )
    scores = (semtools.evaluate(each, space="space.npz")["score"] for each in (gold, "gold.tsv"))
    assert next(scores) == next(scores)


def test_a_plain_list_labels_named_rows_in_order():
    table = semtools.convert("space.npz", max_words=3, labels=["x", "y", "x"])
    assert table.labels == ["x", "y", "x"]


def test_a_report_as_a_frame_is_drawn_and_not_clustered():
    report = semtools.freq(["a b b", "c a a"])
    assert repr(semtools.plot(report.to_pandas(), format="text")) == repr(
        semtools.plot(report, format="text")
    )
    with pytest.raises(semtools.SemError, match="the data frame: this is a report"):
        semtools.cluster(report.to_pandas())


def test_lists_of_words_are_documents():
    assert semtools.tokenize([["Kedi", "süt"], [], ["su"]])["tokens"].tolist() == [
        "kedi süt",
        "",
        "su",
    ]
