"""sem-sim --docs."""

import numpy as np
import pytest


def test_search_scores_by_hand(sh):
    sh.write("space.txt", "the 1 1\ncat 1 0\ndog 0.6 0.8\n")
    sh.write("docs.txt", "dog\n" + "cat " * 4 + "\n\nTekir zzz zzz zzz\nzzz\n")
    cat, tekir = np.log([3, 8]) ** 2 / (np.log([3, 8]) ** 2).sum()
    found = sh("sem-sim -s space.txt --docs docs.txt 'cat Tekir'")
    assert [(row[1], float(row[2])) for row in found.rows] == [
        ("4", pytest.approx(0.8 * tekir / 1.2, abs=1e-5)),
        ("2", pytest.approx(0.8 * cat * 4 / 4.2 + 0.2, abs=1e-5)),
        ("1", pytest.approx(0.2 * 0.6, abs=1e-5)),
    ]
    assert "not found" not in found.err and "no known word" not in found.err
    found = sh("sem-sim -s space.txt --docs docs.txt --measure cosine 'cat Tekir'")
    assert [(row[1], float(row[2])) for row in found.rows] == [("2", 1), ("1", pytest.approx(0.6))]
    assert "not found: 'Tekir'" in found.err


def test_a_search_finds_a_name_that_the_space_lacks(sh):
    sh.write("space.txt", "cat 1 0\ndog 0.6 0.8\n")
    sh.write(
        "docs.txt", "a cat\n" + "The dog slept on and on all day in the sun. " * 2 + "Tekir came.\n"
    )
    found = sh("sem-sim -s space.txt --docs docs.txt tekir").records
    assert [(row["id"], row["snippet"]) for row in found] == [("2", "Tekir came.")]
    assert "not found: 'Pamuk'" in sh.fails("sem-sim -s space.txt --docs docs.txt Pamuk")
    assert "not found: '?'" in sh.fails("sem-sim -s space.txt --docs docs.txt '?'")


def test_a_search_finds_the_novel_that_a_reader_would_name(sh, data):
    sh(f"sem-cooc {data}/en/novels/W* | sem-embed -d 20 -o space.npz")
    queries = "'hound on the moor' 'the lama and his disciple' 'cod fishing'"
    found = sh(f"sem-sim -s space.npz --docs {data}/en/novels -k 1 {queries}").records
    assert [row["id"].split("_")[1] for row in found] == ["Hound", "Kim", "Captains"]


def test_a_search_shows_the_passage_nearest_to_the_query(sh):
    sh.write("space.txt", "cat 1 0 0\ndog 0.9 0.4 0\nrain 0 0 1\nfalls 0 0.2 1\n")
    filler = "Rain falls on the roof all day and all through the night. "
    answer = 'Then, at long last, the "CAT" came home to us again.'
    long_one = filler * 20_000 + answer.replace(" ", "\t", 1) + " " + filler
    sh.write("docs/long.txt", long_one)
    sh.write("docs/short.txt", "A dog.")
    sh.write("docs/unknown.txt", "zzz")
    sh.write("docs/run-on.txt", "rain " * 30 + "dog " * 30 + "rain " * 30)
    found = sh("sem-sim -s space.txt --docs docs --unit file cat").records
    assert [(row["id"], row["snippet"]) for row in found] == [
        ("short.txt", "A dog."),
        ("run-on.txt", "…" + " ".join(["dog"] * 30) + "…"),
        ("long.txt", answer),
    ]
