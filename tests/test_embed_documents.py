"""sem-embed --space"""

import numpy as np
import pytest
from support import as_lines, random_documents

SPACE = "word\tx\ty\nKedi\t1\t0\nköpek\t0\t2\nışık\t-3\t4\n"
VECTORS = np.array([[1, 0], [0, 2], [-3, 4]])
RANKS = np.arange(1, 4)
WEIGHTS = {
    "mean": np.ones(3),
    "tfidf": np.log(1 + RANKS),
    "sif": 0.001 / (0.001 + 1 / RANKS / (1 + 1 / 2 + 1 / 3)),
}


@pytest.mark.parametrize("pool", WEIGHTS)
def test_pools_are_weighted_means(sh, pool):
    sh.write("space.tsv", SPACE)
    text = "kedi KEDİ IŞIK zzz\nzzz\nköpek\n"
    result = sh(f"sem-embed -s space.tsv --lang tr --pool {pool}", text)
    weights = WEIGHTS[pool] * [2, 0, 1]
    expected = [weights @ VECTORS / weights.sum(), [0, 0], [0, 2]]
    np.testing.assert_allclose(result.dense[1], expected, rtol=1e-6)
    assert "66.7% of 6 tokens" in result.err and "1 document with no known word: 2" in result.err


def test_labels_and_groups_are_kept(sh):
    sh.write("space.tsv", SPACE)
    sh.write("texts.tsv", "id\tlabel\tgroup\ttext\nx\tpet\tg1\tkedi\ny\tsun\tg2\tışık\n")
    rows = sh("sem-embed -s space.tsv texts.tsv").rows
    assert rows == [["x", "pet", "g1", "1.0", "0.0"], ["y", "sun", "g2", "-3.0", "4.0"]]


@pytest.mark.parametrize("counting", ["", "--columns documents"])
def test_a_vector_depends_on_neither_batches_nor_other_documents(sh, counting):
    sh(f"sem-cooc {counting} | sem-embed -d 4 -o space.npz", as_lines(random_documents(7)))
    alone = sh("sem-embed -s space.npz", "w1 w1 w2\n").dense[1][0]
    many = "w3\n" * 9000 + "w1 " * 1_000_000 + "w2 " * 500_000 + "\nw1 w2 w1"
    sh("sem-embed -s space.npz -o documents.npz", many)
    vectors = sh.load("documents.npz")[2]
    assert len(vectors) == 9002 and (vectors[:9000] == vectors[0]).all()
    np.testing.assert_allclose(vectors[-2:], [alone, alone], rtol=1e-5)


def test_documents_are_normalised_as_the_space_was(sh):
    sh("sem-cooc --lang tr --stem prefix | sem-embed -o space.npz", "kitaplar kalemler masa")
    vectors = sh("sem-embed -s space.npz", "KİTAPÇI\nkitap\n").dense[1]
    assert vectors.any() and (vectors[0] == vectors[1]).all()
    error = sh.fails("sem-tokenize --lang tr | sem-embed -s space.npz", "kitap")
    assert "stem=none" in error and "stem=prefix" in error


def test_refusals(sh):
    sh.write("space.tsv", SPACE)
    assert "LSI" in sh.fails("sem-embed -s space.tsv --pool fold-in", "kedi")
    assert "read only once" in sh.fails("sem-embed -s -", SPACE, status=2)
    assert "no words" in sh.fails("sem-embed -s space.tsv", "")


def test_samples_may_overlap(sh):
    sh.write("space.tsv", SPACE)
    result = sh("sem-embed -s space.tsv --lang tr --sample 2 --step 1", "kedi köpek ışık")
    assert result.dense[0] == ["1#1", "1#2"]
    assert result.dense[1].tolist() == [[0.5, 1], [-1.5, 3]]
    assert "--space" in sh.fails("sem-embed --sample 2", SPACE, status=2)
