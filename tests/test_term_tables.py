"""Other programs' document-term tables and tables of measurements, with no options."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_extraction.text import TfidfTransformer

import semtools

FUNCTION_WORDS = ["the", "of", "and", "to", "a", "in", "that", "it", "was", "he"]


def as_csv(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows])


def spelled(count):
    return ["w" + "".join(chr(97 + int(digit)) for digit in str(n)) for n in range(count)]


def test_short_texts_are_compared_by_tf_idf(sh):
    rng, words = np.random.default_rng(0), FUNCTION_WORDS + spelled(190)
    shares = 1 / np.arange(1, 201)
    counts = rng.multinomial(12, shares / shares.sum(), 60)
    sh.write("t.csv", as_csv(["id", *words], ([f"t{n}", *row] for n, row in enumerate(counts))))
    found = sh("sem-sim -s t.csv t0 t1")
    weights = TfidfTransformer().fit_transform(counts).toarray()
    assert float(found.rows[0][2]) == pytest.approx(weights[0] @ weights[1], abs=1e-5)
    assert "short texts" in found.err


def test_counts_of_common_words_are_classified_whatever_the_length(sh):
    rng = np.random.default_rng(0)
    habits = {author: rng.dirichlet(300 / np.arange(1, 11)) for author in ("Ann", "Bob", "Cem")}

    def table(lengths):
        texts = ((author, n) for author in habits for n in range(4))
        rows = ([f"{a}_{n}", *rng.multinomial(lengths[a], habits[a])] for a, n in texts)
        return as_csv(["id", *FUNCTION_WORDS], rows)

    sh.write("known.csv", table({"Ann": 90_000, "Bob": 50_000, "Cem": 10_000}))
    sh.write("short.csv", table(dict.fromkeys(habits, 5000)))
    sh("sem-classify known.csv --classifier delta --save m.npz")
    assert sh("sem-classify --model m.npz --test short.csv").records[0]["accuracy"] == "100.0"


def test_a_header_longer_than_the_head_of_a_file(sh):
    rng, words = np.random.default_rng(0), [*FUNCTION_WORDS, "text", *spelled(12_000)]
    counts = rng.poisson(0.05, (12, len(words)))
    counts[:, :10] += 9
    counts[::2, 11:400] += 2
    rows = (["ab"[n % 2], *row] for n, row in enumerate(counts))
    found = sh("sem-classify", as_csv(["label", *words], rows))
    assert found.records[0]["accuracy"] == "100.0" and "tf-idf" in found.err


def test_labels_repeat_and_names_do_not(sh):
    values = [(n % 2 * 9 + n / 100, n % 2 * 9) for n in range(24)]
    first = as_csv(["kind", "x", "y"], (["ab"[n % 2], *row] for n, row in enumerate(values)))
    assert sh("sem-classify", first).records[0]["accuracy"] == "100.0"
    last = as_csv(["x", "y", "state"], ([*row, f"s{n}"] for n, row in enumerate(values)))
    assert sh("sem-cluster -k 2", last).rows[:2] == [["s0", "1"], ["s1", "2"]]
    rows = (["ab"[n % 2], "cd"[n // 12], *row] for n, row in enumerate(values))
    assert (
        "later of two columns" in sh("sem-classify", as_csv(["kind", "site", "x", "y"], rows)).err
    )


def test_an_array_of_distances_is_not_taken_for_vectors():
    distances = squareform(pdist(np.array([[0.0], [3], [7], [12], [40], [45], [52], [60]])))
    assert semtools.sim(distances, "3", top=2).rows == [("3", "2", 4), ("3", "4", 5)]


def test_a_header_among_the_rows_is_named(sh):
    sh("sem-cooc -o c.tsv", "a b c")
    assert "a header stands among its rows" in sh.fails("cat c.tsv c.tsv | sem-cooc")
