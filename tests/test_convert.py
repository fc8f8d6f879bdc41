"""Other tools read what we write, and we read what they write."""

import gzip
import io
import shutil
from pathlib import Path

import numpy as np
import pandas
import pytest
import scipy.io
import scipy.sparse
from gensim.models import KeyedVectors

import semtools
from semtools.sparse.csr import Csr
from semtools.table import Table

WEKA = Path("/usr/share/java/weka.jar")
needs_weka = pytest.mark.skipif(not WEKA.exists(), reason="needs Debian's weka")
needs_fasttext = pytest.mark.skipif(not shutil.which("fasttext"), reason="needs Debian's fasttext")


def neighbours(sh, space, word):
    return [
        (row[1], pytest.approx(float(row[2]), abs=1e-5))
        for row in sh(f"sem-sim -s {space} {word} -k 5").rows
    ]


@pytest.mark.parametrize(
    ("to", "options"),
    [("word2vec", {}), ("word2vec-binary", {"binary": True}), ("glove", {"no_header": True})],
)
def test_gensim_both_ways(sh, sample, to, options):
    sh(f"sem-convert {sample}/space.npz --to {to} -o ours")
    theirs = KeyedVectors.load_word2vec_format(sh.folder / "ours", **options)
    words, _, values = sh.load(sample / "space.npz")
    assert theirs.index_to_key == words and (theirs.vectors == values).all()
    assert theirs.most_similar("kedi", topn=5) == neighbours(sh, sample / "space.npz", "kedi")
    theirs.save_word2vec_format(
        str(sh.folder / "theirs.gz"), binary="binary" in options, write_header=to != "glove"
    )
    sh("sem-convert theirs.gz -o back.npz")
    assert sh.load("back.npz")[0] == words and (sh.load("back.npz")[2] == values).all()
    assert neighbours(sh, "theirs.gz", "KEDİ") == theirs.most_similar("kedi", topn=5)


@needs_fasttext
def test_fasttext_both_ways(sh, sample):
    sh(f"sem-convert {sample}/space.npz -o ours.vec")
    sh(
        f"sem-tokenize --stem lemma {sample}/news | tail -n +2 | cut -f 2,3"
        " | sed 's/^/__label__/' > train.txt"
    )
    sh(
        "fasttext supervised -input train.txt -output theirs -dim 12"
        " -pretrainedVectors ours.vec -lr 0 -epoch 1 -thread 1"
    )
    names, values = sh("sem-convert theirs.vec").dense
    words, _, ours = sh.load(sample / "space.npz")
    np.testing.assert_allclose(values[names.index("kedi")], ours[words.index("kedi")], rtol=1e-3)
    assert "fastText model" in sh.fails("sem-convert theirs.bin")
    assert {row[1] for row in sh("sem-tokenize train.txt").rows} == {
        p.name for p in (sample / "news").iterdir()
    }


@pytest.mark.parametrize("header", ["3 2\n", ""])
def test_foreign_keys_stay_intact(sh, header):
    vectors = header + "new york 1 2\na\u00a0b 3 4 \nroute 66 5 6\n"
    assert sh("sem-convert", vectors).dense[0] == ["new york", "a\u00a0b", "route 66"]
    assert sh("sem-sim 'New York' -k 1", vectors).rows[0][:2] == ["New York", "a\u00a0b"]


def test_foreign_keys_match_after_normalising_and_the_first_wins(sh):
    sh.write("v.txt", "Cat 1 0\ncat 0 1\nDOG 1 1\n")
    assert sh("sem-sim -s v.txt cat -k 2").cells == {("cat", "DOG"): 0.707107}
    assert sh("sem-embed -s v.txt", "the cat").dense[1].tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("3 2\na 1 2\nb 3 4\n", "promises 3"),
        ("1 2\na 1 2\nb 3 4\n", "promises 1"),
        ("99999999999 2\na 1 2\n", "promises"),
        ("1 99999999999\na 1 2\n", "dimensions"),
        ("2 3\na 1 2 3\nb 3 4\n", "line 3"),
        ("a 1.5 2.5\nb 0.123 0.456 0.789\n", "line 2"),
        ("a 1 2\nb nan 4\n", "'b'"),
        (b"2 2\na " + bytes(8) + b"b \1\2\3", "inside a vector"),
        (b"\x80\x04\x95abc", "pickle"),
        ("%%MatrixMarket matrix coordinate integer general\n2 2 99999999999\n1 1 1\n", "claims"),
        ("%%MatrixMarket matrix coordinate integer general\n99999999999 2 1\n1 1 1\n", "claims"),
        ("%%MatrixMarket matrix coordinate integer general\n2 2 1\n3 1 1\n", "MatrixMarket"),
        ("@relation r\n@attribute x numeric\n@data\n{5 1}\n", "line 4"),
    ],
)
def test_files_that_lie_are_refused(sh, content, cause):
    assert cause in sh.fails("sem-convert", content)


def test_max_words_reads_only_the_top(sh):
    rows = "".join(f"w{n} {n} 1\n" for n in range(400_000))
    sh.write("v.gz", gzip.compress(f"500000 2\n{rows}".encode())[:-1000])
    assert sh("sem-convert v.gz --max-words 2").dense[0] == ["w0", "w1"]
    assert "cut off" in sh.fails("sem-convert v.gz")


def test_scipy_both_ways(sh):
    sh("sem-cooc -w 1 -o c.npz && sem-convert c.npz -o c.mtx", "a b c b a")
    matrix = scipy.io.mmread(sh.folder / "c.mtx")
    assert (matrix.toarray() == sh.load("c.npz")[2]).all()
    assert sh("sem-convert c.mtx").out == sh("sem-convert c.npz").out
    sh.write("names.txt", "a\nb\nc\n")
    scipy.io.mmwrite(sh.folder / "theirs", matrix)
    for layout in ("csr", "csc", "coo"):
        scipy.sparse.save_npz(sh.folder / layout, matrix.asformat(layout))
    for name in ("theirs.mtx", "csr.npz", "csc.npz", "coo.npz"):
        assert sh(f"sem-convert {name} --names names.txt").cells == sh("sem-convert c.npz").cells


def test_pandas_both_ways(sh):
    frame = pandas.DataFrame(
        {"x": [0.1, 1e-20], "a,b": [3.0, 4.0]}, index=['say "hi"', "çift\nsatır"]
    )
    for options in ({}, {"sep": ";", "decimal": ","}, {"sep": "\t"}):
        ours = sh("sem-convert --to csv", frame.to_csv(**options)).raw
        assert pandas.read_csv(io.BytesIO(ours), index_col=0).to_dict() == frame.to_dict()
    tsv = sh("sem-convert", frame.to_csv()).raw
    assert pandas.read_csv(io.BytesIO(tsv), sep="\t", index_col=0).to_dict() == frame.to_dict()


def test_csv_keeps_formulas_as_text(sh):
    vectors = "=SUM(A1) 1 2\n-5 1 2\n@home 1 2\n"
    written = sh("sem-convert --to csv", vectors).out
    assert [line.split(",")[0] for line in written.splitlines()[1:]] == [
        "'=SUM(A1)",
        "-5",
        "'@home",
    ]
    assert sh("sem-convert", written).dense[0] == ["=SUM(A1)", "-5", "@home"]


AWKWARD = (
    "id\tlabel\tx\tit's\n<script>\ta'b,c\t1\t2\n50%\t$x^2$\t3\t0\n"
    "{ }\ta'b,c\t1.5\t2\nd\\\t$x^2$\t3.5\t0\n"
)


def test_arff_survives_a_round_trip(sh):
    assert sh("sem-convert --to arff | sem-convert", AWKWARD).out == sh("sem-convert", AWKWARD).out
    assert (
        sh("sem-cooc | sem-convert --to arff | sem-convert", "a b c").cells
        == sh("sem-cooc --tsv", "a b c").cells
    )


@needs_weka
def test_weka_both_ways(sh):
    java = f"java -Dfile.encoding=UTF-8 -cp {WEKA}"
    sh("sem-convert -o ours.arff", AWKWARD)
    assert "a'b,c" in sh(f"{java} weka.classifiers.lazy.IBk -t ours.arff -x 2").out
    for sparse in ("AllFilter", "unsupervised.instance.NonSparseToSparse"):
        sh(f"{java} weka.filters.{sparse} -i ours.arff -o theirs.arff")
        assert (
            sh("sem-convert theirs.arff --to arff | sem-convert --info").records[1]["value"] == "4"
        )
    sh(f"{java} weka.filters.AllFilter -i ours.arff -o theirs.arff")
    assert [row[1:] for row in sh("sem-convert theirs.arff").rows] == [
        row[1:] for row in sh("sem-convert", AWKWARD).rows
    ]
    sh("sem-cooc | sem-convert -o counts.arff", "çay don't süt")
    sh(f"{java} weka.filters.AllFilter -i counts.arff -o theirs.arff")
    assert sh("sem-convert theirs.arff").cells == sh("sem-convert counts.arff").cells


@pytest.mark.parametrize("labels", [False, True])
def test_the_projectors_pair(sh, sample, labels):
    options = f"--labels {sample}/words.tsv" if labels else ""
    sh(f"sem-convert {sample}/space.npz {options} --to projector -o v.tsv")
    expected = sh(f"sem-convert {sample}/space.npz {options}")
    assert np.loadtxt(sh.folder / "v.tsv").shape == expected.dense[1].shape
    assert (sh.folder / "v_metadata.tsv").read_text().startswith("word\tlabel\n") == labels
    assert sh("sem-convert v.tsv").rows == expected.rows


def test_info(sh):
    info = dict(sh("sem-cooc -w 2 --stem prefix | sem-convert --info", "a b c").rows)
    assert (
        info.items()
        >= {"kind": "counts", "rows": "3", "cells": "6", "window": "2", "stem": "prefix"}.items()
    )


@pytest.mark.parametrize("command", ["sem-embed", "sem-traj", "sem-classify --folds 2", "sem-plot"])
def test_every_command_can_read_the_top_of_foreign_vectors(sh, command):
    sh.write("v.gz", gzip.compress(b"a 1 0\nb 0 1\nc 1 1\n"))
    text = "label\ttext\nx\ta c\nx\ta a c c\ny\tb c\ny\tc c b b\n"
    assert "50.0% of 12 tokens" in sh(f"{command} -s v.gz --max-words 2 -", text).err


def test_part_of_an_lsi_space_takes_no_documents(sh):
    sh("sem-cooc --columns documents | sem-embed -o lsi.npz", "a b\nb c\nc d a")
    assert "part of an LSI space" in sh.fails("sem-embed -s lsi.npz --max-words 2", "a b")


@pytest.mark.parametrize("dtype", [np.int32, np.float32, np.float64])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_scipy_reads_our_matrix_market_exactly(tmp_path, dtype, is_sparse):
    values = np.array([[0, 0, 0], [1 / 3, 0, 2e9], [0, 0, 0], [7, 1e-30, 0]]).astype(dtype)
    table = Table("counts", Csr.of(values) if is_sparse else values, list("abcd"), list("xyz"))
    semtools.save(table, tmp_path / "t.mtx")
    theirs = scipy.sparse.coo_array(scipy.io.mmread(tmp_path / "t.mtx")).toarray()
    assert theirs.astype(dtype).tolist() == values.tolist()
    semtools.save(table, tmp_path / "t.arff")
    assert semtools.load(tmp_path / "t.arff").to_numpy().astype(dtype).tolist() == values.tolist()


def test_what_was_not_measured_is_missing_in_arff(tmp_path):
    semtools.save(
        Table("features", np.array([[1, np.nan]]), ["a"], ["x", "y"]), tmp_path / "t.arff"
    )
    assert (tmp_path / "t.arff").read_text().endswith("1.0,?,'a'\n")


def test_a_vocabulary_names_the_columns_of_documents_by_words(sh):
    scipy.sparse.save_npz(sh.folder / "dtm", scipy.sparse.csr_array([[1, 0, 2], [0, 3, 0]]))
    sh.write("words", "a\nb\nc\n")
    turned = sh("sem-convert dtm.npz --names words --transpose")
    assert turned.cells == {("a", "1"): 1, ("b", "2"): 3, ("c", "1"): 2}
