"""Saved models: their format, streaming prediction, and damage."""

import json
import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from test_classify import TOPICS, as_tsv, make_space, topical

from semtools.classification.classifiers import CLASSIFIERS
from semtools.classification.dataset import Schema, joined
from semtools.classification.reading import read_dataset
from semtools.classification.terms import FAMILIES
from semtools.corpus import Corpus
from semtools.errors import SemError
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.formats.models import read_model
from semtools.formats.streams.sources import Source
from semtools.runtime.spilling import MemoryBudget
from semtools.sparse.csr import Csr
from semtools.text.lexicon import Lexicon
from semtools.text.tokenizer import Text

TURKISH = {"lang": "tr", "stem": "none"}


def text_of(lines, chunk=1 << 20):
    raw = "\n".join(lines).encode()
    chunks = (raw[at : at + chunk] for at in range(0, len(raw), chunk))
    return Text(Corpus(plain_batches(chunks, Origin("", ""), "line")), TURKISH)


def counted_terms(lines, chunk=1 << 20):
    schema = Schema(TURKISH, {name: Lexicon() for name in FAMILIES}, plain_layout=False)
    dataset = joined(read_dataset(text_of(lines, chunk), schema, MemoryBudget(), FAMILIES))
    terms = {}
    for name, counts in dataset.values.items():
        words = schema.columns[name].words()
        rows = Csr.of(counts).dense()
        terms[name] = [{words[c]: row[c] for c in np.flatnonzero(row)} for row in rows]
    return terms, dataset.lengths.tolist(), dataset.digests.tolist(), dataset.signatures.tolist()


def runs(units, length):
    return [units[at : at + length] for at in range(len(units) - length + 1)]


def test_terms_are_spelled_as_specified():
    terms, lengths, *_ = counted_terms(["Kitaplık,  12\tev."])
    assert lengths == [3]
    assert list(terms["words"][0]) == ["kitaplık", "12", "ev"]
    assert list(terms["prefixes"][0]) == ["kitap", "12", "ev"]
    assert list(terms["pairs"][0]) == ["kitaplık <,>", "<,> 12", "12 ev", "ev <.>"]
    assert list(terms["chars4"][0]) == runs(" Kitaplık, 12 ev. ", 4)
    assert list(terms["shapes5"][0]) == runs(" A, 00 a. ", 5)


@settings(max_examples=40)
@given(st.lists(st.text("abŞı1  \t,.“", max_size=40), max_size=5), st.integers(1, 9))
def test_terms_against_a_naive_count_however_the_text_is_cut(lines, chunk):
    lines = [*lines, "son söz"]
    terms, *rest = counted_terms(lines)
    assert (terms, *rest) == counted_terms(lines, chunk)
    for line, threes, shapes in zip(lines, terms["chars3"], terms["shapes5"], strict=True):
        spaced = re.sub(r"\s+", " ", f" {line} ")
        shaped = re.sub(r"[^\W\d]+", lambda m: "aA"[m[0][0].isupper()], spaced).replace("1", "0")
        assert threes == Counter(runs(spaced, 3)) and shapes == Counter(runs(shaped, 5))


def save(sh, options=""):
    sh.write("train.tsv", as_tsv(topical()))
    sh(f"sem-classify train.tsv --lang tr --save model.npz --folds 0 {options}")
    with np.load(sh.folder / "model.npz") as arrays:
        return dict(arrays)


def test_numpy_and_scikit_learn_can_apply_a_model(sh):
    model, new = save(sh, "--features tfidf"), [text for _, text in topical(1, 3)]
    words = np.array(json.loads(model["columns_words"].tobytes()))[model["block0_terms"]]
    tfidf = TfidfVectorizer(sublinear_tf=True, vocabulary=words).fit(t for _, t in topical())
    margins = tfidf.transform(new) @ model["rule_weights"] + model["rule_bias"]
    result = sh("sem-classify --model model.npz", "\n".join(new))
    assert result.header == ["id", "predicted", "score", "probability"]
    assert [float(row[2]) for row in result.rows] == pytest.approx(margins.max(axis=1), abs=1e-4)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_saved_model_predicts_as_it_did_in_training(sh, classifier):
    sh.write("test.tsv", as_tsv(topical(1, 4)))
    command = f"sem-classify --classifier {classifier} --test test.tsv --save m.npz --report rows"
    fresh = sh(command, as_tsv(topical()))
    saved = sh("sem-classify --model m.npz test.tsv", PYTHONPROFILEIMPORTTIME="1")
    assert saved.rows == [row[:3] + row[4:] for row in fresh.rows]
    assert "numpy" in saved.err and "sklearn" not in saved.err
    alone = sh("sem-classify --model m.npz", topical(1, 4)[5][1])
    assert alone.rows[0][1:] == saved.rows[5][1:]


def test_a_model_holds_its_space_and_settings(sh):
    sh.write("docs.tsv", as_tsv(topical()))
    sh("sem-cooc --stem prefix docs.tsv | sem-embed -d 5 > space.npz")
    sh.write("test.tsv", as_tsv([*topical(1, 4), ("hayvan", "KÖPEKLER tavşanlar kedi balıklar")]))
    features = "--features space,traj,traj-extended,classes,frequent,tfidf,chars -s space.npz"
    fresh = sh(f"sem-classify docs.tsv {features} --test test.tsv --save m.npz && rm space.npz")
    assert sh("sem-classify --model m.npz --test test.tsv").out == fresh.out
    assert fresh.records[0]["accuracy"] == "100.0"
    assert "stem=prefix" in sh.fails("sem-classify --model m.npz --stem lemma test.tsv")


def test_every_document_gets_a_row(sh):
    save(sh)
    result = sh("sem-classify --model model.npz", "kedi köpek\n\nzzz\n...\nelma armut\n")
    assert [row[0] for row in result.rows] == list("12345")
    assert (result.rows[0][1], result.rows[4][1]) == ("hayvan", "meyve")
    assert "2 documents without words: 2, 4" in result.err


def test_a_model_of_whole_files_predicts_whole_files(sh):
    for number, (label, text) in enumerate(topical(each=3)):
        sh.write(f"train/{label}/{number}.txt", text)
    sh.write("new.txt", "dolar faiz\nborsa lira\n")
    sh("sem-classify train --save m.npz")
    assert [row[:2] for row in sh("sem-classify --model m.npz new.txt").rows] == [
        ["new.txt", "para"]
    ]
    assert len(sh("sem-classify --model m.npz new.txt --unit line").rows) == 2


def test_models_of_tables_and_of_documents_refuse_each_other(sh):
    save(sh)
    sh("sem-classify --save table.npz", "x,label\n1,a\n2,a\n8,b\n9,b\n")
    result = sh("sem-classify --model table.npz", "id,x\np,0\nq,10\n")
    assert [row[:2] for row in result.rows] == [["p", "a"], ["q", "b"]]
    assert "for tables" in sh.fails("sem-classify --model table.npz train.tsv", status=2)
    assert "not text" in sh.fails("sem-cooc --tsv train.tsv | sem-classify --model model.npz")
    assert "not a model" in sh.fails("sem-classify --model train.tsv train.tsv")


@pytest.mark.parametrize("features", ["chars,pairs", "space,traj,tf -s space.npz"])
def test_one_huge_line_gets_one_row(sh, features):
    sh.write("docs.tsv", as_tsv(topical()))
    make_space(sh, "docs.tsv")
    save(sh, f"--features {features}")
    sh.write("line.txt", (" ".join(TOPICS["meyve"]) + " ") * 400_000)
    assert [row[:2] for row in sh("sem-classify --model model.npz line.txt").rows] == [
        ["1", "meyve"]
    ]


def as_bytes(value):
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


# Version 1 as docs/models.md specifies it. These must go on loading and giving these rows.
RELEASED = {
    "linear": ({"weights": [[1.0, 0], [0, 2]], "bias": [0.0, 0.5]}, "b 2.5"),
    "logistic": ({"weights": [[0.0, 0], [0, 0]], "bias": [0.0, np.log(3)]}, "b 0.6"),
    "gaussians": (
        {"means": [[0.0, 1], [2, 1]], "variances": np.ones((2, 2)), "priors": [0.5, 0.5]},
        "a 0.8808",
    ),
    "steps": (
        {"features": [1], "cuts": [0.5], "gains": [[0.0, np.log(4)]], "base": [0.0, 0]},
        "b 0.8",
    ),
    "neighbours": (
        {
            "indptr": [0, 1, 2],
            "indices": [0, 1],
            "data": [1.0, 1],
            "members": np.eye(2),
            "voters": 1,
        },
        "b 1.0",
    ),
    "trees": (
        {
            "roots": [0],
            "features": [1, 0, 0],
            "cuts": [0.5, 0, 0],
            "children": [[1, 2], [1, 1], [2, 2]],
            "votes": [0, 0, 1],
            "priors": [0.5, 0.5],
        },
        "b 1.0",
    ),
    "delta": ({"mean": [0.0, 0], "scale": [1.0, 2], "centres": [[1.0, 2], [3, 3]]}, "a -0.5"),
    "cosine-delta": ({"mean": [0.0, 0], "scale": [1.0, 1], "centres": [[4.0, 3], [3, 4]]}, "b 0.8"),
}


def released(rule, **changes):
    about = {"version": 1, "kind": "model", "model": 1, "settings": TURKISH, "whole_files": False}
    blocks = [{"source": "words", "form": "log", "gain": 1.0}]
    return {
        "semtools": as_bytes(
            {**about, "classifier": "x", "rule": rule, "blocks": blocks, **changes}
        ),
        "classes": as_bytes(["a", "b"]),
        "class_sizes": np.array([1, 1]),
        "columns_words": as_bytes(["elma", "kedi"]),
        "block0_terms": np.array([1, 0]),
        "block0_weights": np.array([1.0, 3.0]),
        **{f"rule_{name}": np.array(values) for name, values in RELEASED[rule][0].items()},
    }


@pytest.mark.parametrize("rule", RELEASED)
def test_the_released_format(sh, rule):
    np.savez(sh.folder / "m.npz", **released(rule))
    assert sh("sem-classify --model m.npz", "ELMA").rows == [["1", *RELEASED[rule][1].split()]]


def test_newer_and_cut_off_models(sh):
    np.savez(sh.folder / "new.npz", **released("linear", model=4))
    assert "upgrade" in sh.fails("sem-classify --model new.npz", "elma")
    save(sh)
    content = bytearray((sh.folder / "model.npz").read_bytes())
    content[content.index(b"rule_weights") + 400] ^= 1
    sh.write("flipped.npz", content)
    assert "checksum" in sh.fails("sem-classify --model flipped.npz train.tsv")
    assert "damaged" in sh.fails("head -c 3000 model.npz | sem-classify --model - train.tsv")


def damaged(array):
    yield array.ravel()[:-1]
    yield array[None]
    yield array.astype(str)
    for value in (np.nan, np.inf) if array.dtype.kind == "f" else (-1, 0, 2, 10**6):
        if array.dtype != np.uint8:
            yield np.full_like(array, value)


@pytest.mark.parametrize("rule", RELEASED)
def test_damage_is_refused_or_harmless(tmp_path, rule):
    """Kernels check every index under test, so a read out of range would be an IndexError."""
    arrays, path, loaded = released(rule), tmp_path / "m.npz", []
    variants = [{k: v for k, v in arrays.items() if k != name} for name in arrays]
    variants += [{**arrays, name: bad} for name in arrays for bad in damaged(arrays[name])]
    for variant in variants:
        np.savez(path, **variant)
        with suppress(SemError), Source(str(path)) as source:
            loaded.append(read_model(source))
    assert len(loaded) < len(variants) / 4
    for model in loaded:
        [dataset] = read_dataset(text_of(["elma kedi zzz"]), model.schema, MemoryBudget())
        assert np.isfinite(model.predict(dataset, np.arange(1)).scores).all()


def test_an_unsigned_text_gets_a_verdict_and_runners_up(sh, sample):
    [verdict] = sh(f"sem-classify {sample}/columns --test {sample}/new.txt --save m.npz").records
    ranked = sh(f"sem-classify --model m.npz {sample}/new.txt --top 9").records
    assert verdict["predicted"] == ranked[0]["predicted"] == "soran" and len(ranked) == 3
    scores = [float(row["score"]) for row in ranked]
    assert scores == sorted(scores, reverse=True)
