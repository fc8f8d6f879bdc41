"""Our own TSV and NPZ, and tables as people and spreadsheets save them."""

import io
import json
import unicodedata
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse
from hypothesis import example, given, settings
from hypothesis import strategies as st

from semtools.api.saving import save
from semtools.api.table_input import open_table
from semtools.sparse.csr import Csr
from semtools.table import Table

AWKWARD = [
    "",
    " ",
    "\t",
    "\n",
    "\r",
    '"',
    "'",
    ",",
    ";",
    "=1",
    "#",
    "label",
    "word1",
    "1",
    "ı",
    "[a=b]",
    "\ufeff",
]
WORDS = st.lists(
    st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=3), max_size=3
).map("".join)


@st.composite
def tables(draw):
    rows = draw(st.lists(WORDS, min_size=1, max_size=5, unique=True))
    kind = draw(st.sampled_from(["counts", "similarities", "space", "features"]))
    is_square = kind in ("counts", "similarities") and draw(st.booleans())
    columns = rows if is_square else draw(st.lists(WORDS, min_size=1, max_size=4, unique=True))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    shape = (len(rows), len(columns))
    table = Table(
        kind,
        rng.normal(size=shape) * 10.0 ** rng.integers(-30, 30),
        rows,
        columns,
        {"lang": "tr", "stopwords": draw(WORDS)},
    )
    if kind == "counts":
        return replace(
            table, values=Csr.of(rng.integers(0, 2, shape) * rng.integers(1, 2**40, shape))
        )
    labels = draw(st.none() | st.lists(WORDS, min_size=len(rows), max_size=len(rows)))
    return replace(
        table, values=table.dense(np.float32 if kind == "space" else None), labels=labels
    )


def content(table):
    cells = {
        (row, column): value
        for row, values in zip(table.rows, table.dense().tolist(), strict=True)
        for column, value in zip(table.columns, values, strict=True)
    }
    return table.kind, table.rows, cells, table.labels, table.settings


@settings(max_examples=400)
@given(tables(), st.sampled_from(["t.tsv", "t.npz", "t.csv"]))
@example(Table("space", np.ones((1, 1), np.float32), ["\n"], ["\r"], {"lang": "tr"}), "t.tsv")
@example(Table("space", np.ones((1, 1), np.float32), [""], [" \n"], {"lang": "tr"}), "t.csv")
@example(
    Table("counts", Csr.of(np.zeros((1, 1), int)), ["\ufeff"], ["\ufeff"], {"lang": "tr"}), "t.tsv"
)
@example(Table("counts", Csr.of(np.ones((1, 1), int)), [""], ["SUM"], {"lang": "tr"}), "t.tsv")
def test_tables_survive_a_round_trip_whatever_the_words(tmp_path, table, name):
    save(table, tmp_path / name)
    assert content(open_table(str(tmp_path / name))) == content(table)


CLEAN = "word,label,x,y\nçilek,meyve,1.5,-2\nköpek,hayvan,0.25,4\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        'word,label,x,y\n"çilek","meyve","1,5","-2"\n"köpek","hayvan","0,25","4"',
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        unicodedata.normalize("NFD", CLEAN),
        " Word , LABEL , x , y\nçilek , meyve, 1.5 , -2\nköpek, hayvan , 0.25, 4\n",
        "x,label,word,y\n1.5,meyve,çilek,-2\n0.25,hayvan,köpek,4\n",
        "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n"),
        "Words, by class\n\n" + CLEAN,
        "Words,,,\n" + CLEAN,
        CLEAN + "Toplam,,1.75,2\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.removeprefix("word"),
        CLEAN.removeprefix("word,"),
    ],
)
def test_tables_as_spreadsheets_save_them(sh, saved):
    assert (
        sh("sem-convert --to csv", saved).out
        == "id,label,x,y\nçilek,meyve,1.5,-2.0\nköpek,hayvan,0.25,4.0\n"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word1;word2;count\na;b;1,234\n", "separate thousands"),
        ("word1;word2;count\na;b;1.234\na;c;7\n", "separate thousands"),
        ("word,x,y\na,1,2\nb,3\nc,1,1\nd,2,2\n", "line 3"),
        ("word,x,y\na,1,2\nb,3,n/a\nc,1,1\n", "line 3: 'n/a'"),
        ("word,x,y\na,1,2\nb,3,\nc,1,1\n", "row 'b', column 'y'"),
        ("word,x\na,nan\nb,1\nc,2\n", "row 'a'"),
        ("a\tb\t-1\n", "negative"),
        ("word,x,y\n", "table"),
    ],
)
def test_ambiguous_tables_name_the_cause(sh, content, cause):
    assert cause in sh.fails("sem-convert", content)


@pytest.mark.parametrize(
    "saved",
    [
        "çilek\tmeyve\nköpek\thayvan\n",
        "çilek meyve\nköpek hayvan",
        "Sınıflar\n\nSınıf ; Kelime\nmeyve ; ÇİLEK\n;\nhayvan;köpek\n".encode("utf-8-sig"),
        unicodedata.normalize(
            "NFD", ',category,word\r\n0,"meyve","çilek"\r\n1,x,\r\n2,hayvan,köpek\r\n'
        ),
    ],
)
def test_label_lists_as_people_save_them(sh, saved):
    sh.write("labels", saved)
    result = sh("sem-convert --labels labels", "çilek 1 2\nve 2 2\nköpek 3 4\n")
    assert [row[:2] for row in result.rows] == [["çilek", "meyve"], ["köpek", "hayvan"]]


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ("cat\ndog\n", "cat dog"),
        ('Word\r\n"cat"\r\n\r\n dog \r\n', "cat dog"),
        ("count;word\n3;cat\n2;dog\n", "cat dog"),
        ("cat\t3\nword\t2\n", "cat word"),
        ("cat\nword\ndog\n", "cat dog word"),
        ("name\ncat\n", "cat name"),
        ("cat\n3,5\ndog\n", "cat dog 3,5"),
    ],
)
def test_word_lists_as_people_save_them(sh, saved, words):
    sh.write("list", saved)
    space = "".join(f"{word} 1 2\n" for word in ("cat", "dog", "word", "name", "3,5", "3"))
    assert sh("sem-convert --vocab list --to vocab", space).out.split() == words.split()


def test_npz_is_the_same_however_it_is_written(sh):
    sh.write("a.txt", "a b c b a")
    sh("sem-cooc a.txt -o 1.npz; sem-cooc a.txt | cat > 2.npz; sem-cooc a.txt >> 3.npz")
    assert len({(sh.folder / f"{n}.npz").read_bytes() for n in (1, 2, 3)}) == 1
    assert zipfile.ZipFile(sh.folder / "3.npz").testzip() is None
    assert scipy.sparse.load_npz(sh.folder / "3.npz").sum() == 20
    assert sh("cat 1.npz | sem-sim a").out == sh("sem-sim -s 1.npz a").out


def test_the_output_format_follows_the_name(sh):
    sh(
        "echo a b | sem-cooc > c.tsv; sem-embed c.tsv > s.npz;"
        " sem-embed c.tsv -o s.tsv.gz; sem-embed c.tsv --npz > t.tsv"
    )
    starts = [
        (sh.folder / name).read_bytes()[:2] for name in ("c.tsv", "s.npz", "s.tsv.gz", "t.tsv")
    ]
    assert starts == [b"wo", b"PK", b"\x1f\x8b", b"PK"]
    assert sh("sem-convert s.tsv.gz").out == sh("sem-convert s.npz").out


def tampered(raw, name, content):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            new.writestr(member, content if member == f"{name}.npy" else old.read(member))
    return changed.getvalue()


def npy(array, claimed_shape=None):
    stream = io.BytesIO()
    np.save(stream, array)
    if claimed_shape is None:
        return stream.getvalue()
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        stream, {"descr": "<i4", "fortran_order": False, "shape": claimed_shape}
    )
    return stream.getvalue() + array.tobytes()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("indices", npy(np.array([1, 99], np.int32)), "out of range"),
        ("indices", npy(np.array([-1, 0], np.int32)), "out of range"),
        ("indices", npy(np.array([1, 0], np.int32), (10**14,)), "does not match its size"),
        ("indptr", npy(np.array([0, 5, 2])), "offsets"),
        ("shape", npy(np.array([2, 10**12])), "names do not match"),
        ("data", npy(np.array([{}, {}])), "pickle"),
        ("semtools", npy(np.frombuffer(json.dumps({"version": 3}).encode(), np.uint8)), "newer"),
    ],
)
def test_an_npz_that_lies_is_refused(sh, name, content, cause):
    assert cause in sh.fails("sem-embed", tampered(sh("sem-cooc", "a b").raw, name, content))


def test_a_header_may_be_wider_than_the_opening(sh):
    names = [f"column{number}" for number in range(9000)]
    table = (
        "\t".join(["id", *names]) + "\n" + "".join(f"{row}" + "\t1" * 9000 + "\n" for row in "abc")
    )
    assert sh("sem-convert | sem-convert", table).header == ["id", *names]


def test_a_column_of_labels_may_be_cut_out_or_renamed(sh):
    whole = sh("sem-freq --table --tsv", "label\ttext\nx\ta a b\ny\tb c c\n")
    assert whole.header[:2] == ["id", "label"]
    cut = sh("cut -f 1,3- | sem-convert --tsv", whole.raw)
    assert cut.header == ["id", *whole.header[2:]]
    renamed = sh("sed '1s/\\tlabel/\\tauthor/' | sem-convert --tsv", whole.raw)
    assert renamed.raw == sh("sem-convert --tsv", whole.raw).raw
