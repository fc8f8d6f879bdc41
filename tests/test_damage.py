"""A stored file gives its own numbers or a refusal, whatever has happened to it."""

import io
import random
import zipfile

import numpy as np
import pytest

from semtools.errors import SemError
from semtools.formats.models import read_model, write_model
from semtools.formats.streams import archive
from semtools.formats.streams.sources import Source
from semtools.formats.tables import npz
from semtools.formats.tables.reader import read_table
from semtools.table import Table

TEXT = "id\tlabel\ttext\n1\tx\ta b c a\n2\ty\tc d e d\n3\tx\tb a c\n4\ty\te d c e\n"
SPACE = "sem-cooc t.tsv | sem-embed -d 3"
MAKERS = {
    "counts": "sem-cooc t.tsv -o f.npz",
    "compressed counts": "sem-cooc t.tsv -o f.npz.gz && mv f.npz.gz f.npz",
    "similarities": "sem-cooc t.tsv | sem-sim --measure ppmi -o f.npz",
    "space": "sem-cooc --columns documents t.tsv | sem-embed -d 2 -o f.npz",
    "features": f"{SPACE} > s.npz && sem-traj -s s.npz t.tsv -o f.npz",
    "model": "sem-classify t.tsv --features tfidf --folds 0 --save f.npz",
}


def rewritten(path, kind):
    """All that is read from the file, as bytes."""
    content = io.BytesIO()
    with Source(str(path)) as source:
        if kind == "model":
            write_model(content, read_model(source))
        else:
            npz.write_npz(content, read_table(source))
    return content.getvalue()


def outcomes(path, kind, bits):
    whole, clean, found = path.read_bytes(), rewritten(path, kind), set()
    for bit in bits:
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        try:
            found.add("clean" if rewritten(path, kind) == clean else f"another, from bit {bit}")
        except SemError:
            found.add("refused")
    return found


@pytest.mark.parametrize("kind", MAKERS)
def test_a_flipped_bit_gives_a_refusal_or_the_clean_result(sh, kind):
    sh.write("t.tsv", TEXT)
    sh(MAKERS[kind])
    path = sh.folder / "f.npz"
    bits = random.Random(0).sample(range(8 * path.stat().st_size), 200)
    assert {"refused"} <= outcomes(path, kind, bits) <= {"refused", "clean"}


def test_no_flip_in_the_zip_index_loses_the_labels(tmp_path):
    table = Table("space", np.eye(2, dtype=np.float32), ["a", "b"], ["x", "y"], labels=["p", "q"])
    with open(path := tmp_path / "f.npz", "wb") as file:
        npz.write_npz(file, table)
    name = path.read_bytes().rindex(b"labels.npy")
    bits = range(8 * (name - 80), 8 * (name + 10))
    assert outcomes(path, "space", bits) == {"refused", "clean"}


def test_a_member_that_the_index_lacks_is_missed(sh):
    sh("sem-cooc -o c.npz", "a b")
    with zipfile.ZipFile(sh.folder / "c.npz", "a") as file:
        file.filelist.remove(file.getinfo("fact_frequency.npy"))
        file.comment = b"rewritten"
    assert "index lacks a member" in sh.fails("sem-convert c.npz")


@pytest.mark.parametrize(
    ("maker", "member", "value", "cause"),
    [
        ("sem-cooc | sem-embed -d 2 --npz", "values", np.nan, "not a finite number"),
        ("sem-cooc | sem-embed -d 2 --npz", "values", -np.inf, "not a finite number"),
        ("sem-cooc | sem-sim --measure ppmi", "data", np.inf, "not a finite number"),
        ("sem-cooc --columns documents | sem-embed --npz", "fact_idf", np.nan, "not a finite"),
        ("sem-cooc", "data", -1, "negative count"),
    ],
)
def test_impossible_numbers_are_refused_under_a_right_checksum(sh, maker, member, value, cause):
    arrays = dict(np.load(io.BytesIO(sh(maker, "a b c a\nb d a").raw)))
    arrays[member].flat[-1] = value
    np.savez(sh.folder / "f.npz", **arrays)
    assert cause in sh.fails("sem-sim -s f.npz a")


def test_the_top_of_a_large_space_is_checked_alone(tmp_path, monkeypatch):
    for module in (archive, npz):
        monkeypatch.setattr(module, "BLOCK_BYTES", 64)
    values, names = np.arange(400, dtype=np.float32).reshape(100, 4), list(map(str, range(100)))
    with open(path := tmp_path / "f.npz", "wb") as file:
        npz.write_npz(file, Table("space", values, names, list("wxyz")))
    content = bytearray(path.read_bytes())
    content[content.index(values[50].tobytes())] ^= 1
    path.write_bytes(content)
    with Source(str(path)) as source:
        assert read_table(source, 48).values.tolist() == values[:48].tolist()
    for limit in (49, None):
        with Source(str(path)) as source, pytest.raises(SemError, match="checksum of values"):
            read_table(source, limit)
