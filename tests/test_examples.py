"""Each experiment's Makefile, run in parallel on made-up corpora whose classes are plain to see."""

import random
from shlex import quote

import pytest
from support import ROOT

TOPICS = ("animal", "vehicle", "edible_fruit")


def topic_words(topic):
    return [f"{topic[:3]}{letter}x" for letter in "abcdefghijkl"]


def text_on(topic, rng, length=40):
    return " ".join(rng.choices([*topic_words(topic), "ışığı", "ve", "bir"], k=length))


@pytest.fixture
def make(sh):
    rng = random.Random(0)
    corpus = "".join(text_on(topic, rng, 12) + "\n" for topic in TOPICS * 150)
    sh.write("my data/en/wiki.txt", corpus)
    sh.write("my data/tr/news.txt", corpus)
    gold = "".join(f"0,{topic},{word}\n" for topic in TOPICS for word in [*topic_words(topic), ""])
    sh.write("my data/en/gold/ap.csv", ",category,word\n" + gold)
    columns = [f"{n}\t{topic}\t{text_on(topic, rng)}\n" for n, topic in enumerate(TOPICS * 12)]
    sh.write("my data/tr/630koseyazisi.tsv", "id\tlabel\ttext\n" + "".join(columns))
    for part in ("train", "test"):
        for number, topic in enumerate(TOPICS * 12):
            name = f"my data/tr/1150haber/{part}/{topic}/{number}.txt"
            sh.write(name, text_on(topic, rng).encode("cp1254"))

    def run(folder, settings="", status=0):
        places = f"DATA={quote(str(sh.folder / 'my data'))} OUT={sh.folder / 'out'}"
        command = f"make -s -j2 -C {quote(str(ROOT / 'examples' / folder))} {places} {settings}"
        # The flags of a make that runs these tests must not reach this one.
        return sh(command, status=status, MAKEFLAGS="", MAKELEVEL="0")

    return run


def test_word_classes(make, sh):
    settings = "EXPERIMENTS=words SETS=1 DIMENSIONS=2 CLASSIFIERS=svm,knn"
    rows = {row["measure"]: row for row in make("", settings).records}
    assert list(rows) == ["adjacent", "document", "google"]
    for row in rows.values():
        assert min(float(row[name]) for name in ("svm", "knn", "em")) >= 90
        assert float(row["majority"]) < 40
    assert (sh.folder / "out/words/google.2.1.png").read_bytes().startswith(b"\x89PNG")


def test_news(make, sh):
    rows = make("news", "DIMENSIONS=5 TERM_CLASSIFIERS=svm CLASSIFIERS=svm,linear").records
    assert [row["features"] for row in rows] == ["tf", "tfidf", "lsi", "mds", "default"]
    assert all(float(row["svm"]) >= 90 and row["majority"] == "33.33" for row in rows)
    assert (rows[0]["linear"], rows[3]["linear"]) == ("", "100.00")
    assert (sh.folder / "out/map.png").exists()


def test_authors(make, sh):
    settings = "SIZES='2 3' SEEDS=1 CLASSIFIERS=svm"
    rows = {(row["features"], row["authors"]): row for row in make("authors", settings).records}
    features = ("counts", "shares", "extended", "order", "shuffled")
    assert list(rows) == [(name, size) for name in features for size in "23"]
    assert float(rows["extended", "3"]["svm"]) >= 90
    assert float(rows["extended", "3"]["length"]) < 50
    made = {path: path.stat().st_mtime_ns for path in (sh.folder / "out").iterdir()}
    make("authors", settings)
    assert made == {path: path.stat().st_mtime_ns for path in made}


def test_a_failed_stage_stops_make_and_leaves_no_target(make, sh):
    result = make("authors", "FEATURES=shares SIZES=2 SEEDS=1 CLASSIFIERS=none", status=2)
    assert "sem-classify" in result.err
    assert sorted(path.name for path in (sh.folder / "out").iterdir()) == ["mds.npz", "shares.tsv"]


def test_data_must_be_named(sh):
    assert "DATA=" in sh(f"make -C {quote(str(ROOT / 'examples/news'))} DATA=", status=2).err
