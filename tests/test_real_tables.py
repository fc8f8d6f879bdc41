"""Other tools' own sample files give the values that those tools read, or their true cause."""

import re
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from gensim.corpora import MmCorpus
from gensim.matutils import corpus2dense
from gensim.models import KeyedVectors

from semtools.errors import SemError
from semtools.formats.streams.sources import Source
from semtools.formats.tables.reader import read_table

WEKA = Path("/usr/share/java/weka.jar")
# By a pattern of the file's name.
CAUSES = {
    r"^vector_": "says 'vector'",
    r"complex|hermitian(?!_real)": "says 'complex'",
    r"mmcorpus_no_index": r"claims \d+ cells and it holds",
    r"corpus_ok\.mm": r"claims \d+ cells and it holds",
    r"lee_fasttext_new\.bin": "fastText model",
    r"lee_fasttext\.bin": "binary|fastText model",
    r"pretrained\.vec": "promises 3 vectors and it holds 1",
    r"nodata": "no rows",
    r"test2\.arff": "no attribute to take numbers from|does not match",
    r"test3\.arff": "attr0 is crap",
    r"test[78]\.arff": "no attribute to take numbers from",
    r"test(9|10)\.arff": "is relational",
    r"^Reuters": "no attribute to take numbers from|not a table",
}


def tables(data, *folders):
    """Each file that can be read, with its table. The others must be refused for their cause."""
    paths = [path for folder in folders for path in sorted((data / "files" / folder).iterdir())]
    assert paths
    for path in paths:
        cause = next((c for pattern, c in CAUSES.items() if re.search(pattern, path.name)), None)
        with Source(str(path)) as source:
            if not cause:
                yield path, read_table(source)
                continue
            with pytest.raises(SemError, match=f"(?i){cause}"):
                read_table(source)


def test_matrix_market_as_scipy_and_gensim_read_it(data, tmp_path):
    for path, table in tables(data, "mtx"):
        if path.suffix == ".mm":
            corpus = MmCorpus(str(path))
            expected = corpus2dense(corpus, corpus.num_terms, dtype=float).T
        elif path.name == "windows_newlines.mtx":
            # It ends its lines as no version of scipy expects.
            (tmp_path / "m.mtx").write_text(path.read_text())
            expected = scipy.io.mmread(tmp_path / "m.mtx").toarray()
        else:
            expected = scipy.sparse.coo_array(scipy.io.mmread(path)).toarray()
        assert table.to_numpy().tolist() == expected.tolist(), path.name


def test_npz_as_scipy_reads_it(data):
    for path, table in tables(data, "npz"):
        assert table.to_numpy().tolist() == scipy.sparse.load_npz(path).toarray().tolist()


def test_vectors_as_gensim_reads_them(data):
    for path, table in tables(data, "vec"):
        is_binary = b"\0" in path.read_bytes() or path.suffix == ".bin"
        theirs = KeyedVectors.load_word2vec_format(
            path, binary=is_binary, no_header="glove" in path.name, unicode_errors="replace"
        )
        assert table.rows == theirs.index_to_key, path.name
        assert (table.values == theirs.vectors).all(), path.name


@pytest.mark.skipif(not shutil.which("fasttext"), reason="needs Debian's fasttext")
def test_vectors_as_fasttext_reads_them(data, sh):
    path = data / "files/vec/crime-and-punishment.vec"
    sh.write("train.txt", "__label__a x\n")
    sh(
        f"fasttext supervised -input train.txt -output m -dim 5 -pretrainedVectors {path}"
        " -lr 0 -epoch 1 -thread 1"
    )
    words, ours = sh(f"sem-convert {path}").dense
    theirs = sh("fasttext print-word-vectors m.bin", "\n".join(words)).out.splitlines()
    np.testing.assert_allclose([list(map(float, row.split()[1:])) for row in theirs], ours, 1e-4)


@pytest.mark.skipif(not WEKA.exists() or not shutil.which("javac"), reason="needs weka and a JDK")
def test_arff_as_weka_reads_it(data, sh):
    ours = dict(tables(data, "arff", "weka"))
    # Its attributes have one value each, of which Weka's filters make columns of zeros.
    baskets = ours.pop(data / "files/weka/supermarket.arff")
    rows = (data / "files/weka/supermarket.arff").read_text().partition("@data")[2].split()
    assert baskets.values.tolist() == [[c == "t" for c in row.split(",")[:-1]] for row in rows]
    arguments = []
    for path in ours:
        types = re.findall(r"(?im)^\s*@attribute\s+(?:'.*?'|[^\s{]+)\s*(.)", path.read_text())
        arguments.append(f"{path} {''.join(types).rfind('{')}")
    program = Path(__file__).with_name("WekaValues.java")
    theirs = defaultdict(list)
    for line in sh(f"java -cp {WEKA} {program} {' '.join(arguments)}").out.splitlines():
        name, *cells = line.split("\t")
        theirs[name].append(cells)
    for path, table in ours.items():
        rows = theirs[str(path)]
        expected = np.array([row[:-1] for row in rows], float)
        np.testing.assert_allclose(table.to_numpy(), expected, 1e-12, err_msg=path.name)
        assert (table.labels or [""] * len(rows)) == [row[-1] for row in rows], path.name
