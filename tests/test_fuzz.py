"""Whatever the bytes, a reader gives a sound result or a message."""

import contextlib
import os
import random
import warnings
from pathlib import Path

import numpy as np
import pytest
import samples
from reading import documents

from semtools.api.table_input import open_table
from semtools.api.text_input import TextOptions
from semtools.errors import SemError
from semtools.formats import lists
from semtools.sparse.csr import Csr

ROUNDS = int(os.environ.get("SEM_FUZZ_ROUNDS", 300))
BITS = [
    b"\n",
    b"\r",
    b"\t",
    b" ",
    b",",
    b";",
    b'"',
    b"'",
    b"\0",
    b"\xff",
    b"-1",
    b"9" * 19,
    b"1e999",
    b"nan",
    b"{",
    b"}",
    b"[",
    b"]",
    b"%",
    b"=",
    b"#",
    b"0",
]


def mutated(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at, other = (rng.randint(0, len(content)) for _ in range(2))
        span = slice(at, at + rng.choice([0, 1, 1, 3, 20, 10**6]))
        content[span] = rng.choice(
            [b"", rng.choice(BITS), content[other : other + 15], rng.randbytes(1)]
        )
    return bytes(content)


def fuzz(path, seed, read):
    rng = random.Random(0)
    path.write_bytes(seed)
    read(str(path))
    for _ in range(ROUNDS):
        path.write_bytes(content := mutated(seed, rng))
        try:
            with contextlib.suppress(SemError), warnings.catch_warnings(action="error"):
                read(str(path))
        except Exception as failure:
            raise AssertionError(content) from failure


def read_table(path):
    table = open_table(path)
    assert table.values.shape == (len(table.rows), len(table.columns))
    assert len(table.labels or table.rows) == len(table.rows)
    if isinstance(table.values, Csr):
        table.values.scipy().check_format()
    assert table.dense().dtype in (np.int32, np.int64, np.float32, np.float64)


def read_documents(path):
    for batch in TextOptions().open(Path(path)).tokens():
        assert np.count_nonzero(batch.tokens == 0) == len(batch.finished)


@pytest.mark.parametrize(
    "to", ["npz", "tsv", "csv", "mtx", "arff", "word2vec", "word2vec-binary", "glove"]
)
@pytest.mark.parametrize(
    "source", ["sem-cooc", "sem-cooc | sem-embed -d 2 --labels labels.tsv --npz"]
)
def test_table_readers(sh, source, to):
    sh.write("labels.tsv", "a\tx\nb\ty\nç\tx\n")
    fuzz(
        sh.folder / "table", sh(f"{source} | sem-convert --to {to}", "a b ç b a d").raw, read_table
    )


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        ("d.txt", "Bir. İki'de 3. söz\n\nson"),
        ("d.tsv", 'id\tlabel\ttext\n1\tx\t"a\nb"\n2\ty\tc "d"\n'),
        ("d.csv", 'Title\nid,label,text\n1,x,"a,\nb"\n2,y,c\n'),
        ("d.jsonl", '{"id": 1, "text": "a\\ud83d b", "label": null}\n{"text": "c"}\n'),
        ("d", "__label__x a b\n__label__y c\n"),
        ("d", "# sent_id = 1\n1-2\tab" + "\t_" * 8 + "\n1\ta" + "\t_" * 8 + "\n\n1\tc" + "\t_" * 8),
        ("d", "<html><ul><li>a<li>b</ul><table><tr><td colspan=2>c</table>"),
        ("d", "id\tlabel\ttokens[lang=tr,stem=none,stopwords=a|b]\n1\tx\tc <.> d\n2\t\te\n"),
    ],
)
def test_document_readers(tmp_path, name, seed):
    fuzz(tmp_path / name, seed.encode(), read_documents)


@pytest.mark.parametrize(
    "name", ["TEI", "RECORDS", "VERTICAL", "WIKI", "SUBRIP", "WEBVTT", "SUBSTATION", "ARFF"]
)
def test_corpus_formats(tmp_path, name):
    fuzz(tmp_path / "d", getattr(samples, name).encode(), documents)


@pytest.mark.parametrize(
    "seed",
    [
        lambda: b"ham\tsee you\nspam\twin now\n",
        lambda: b'[{"body": "a b", "mood": 1, "x": {"y": []}}, {"body": "c d"}]',
        lambda: b'<news id="n"><label>x</label><lead>a <q>b</q></lead></news>',
        lambda: b"a\tNN\nb\tVB\n.\tSENT\n\nc\tNN\n!\tSENT\n",
        lambda: samples.workbook([["text", "label"], ["a b", 1], ["c", 2.5]]),
        lambda: samples.parquet({"text": ["a b", None, "c"], "label": [1, 2, 1]}),
        lambda: samples.word("<w:p><w:r><w:t>a b</w:t></w:r></w:p>"),
    ],
    ids=["labelled", "json", "xml", "tagged", "workbook", "parquet", "word"],
)
def test_other_document_readers(tmp_path, seed):
    fuzz(tmp_path / "d", seed(), documents)


@pytest.mark.parametrize(
    "read", [lists.read_words, lists.read_labels, lists.read_pairs, lists.read_tree]
)
@pytest.mark.parametrize("seed", ['My words\nword;label\n"a";x\n\nb;y\n', "a\tb\nc\td\n"])
def test_list_readers(tmp_path, read, seed):
    fuzz(tmp_path / "list", seed.encode(), read)
