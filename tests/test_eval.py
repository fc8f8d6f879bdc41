"""sem-eval, and the quality of the default vectors by its measure."""

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.stats import spearmanr

SPACE = "word\tx\ty\nkedi\t1\t0\nköpek\t3\t1\nelma\t0\t1\narmut\t-1\t4\nboş\t0\t0\n"
PAIRS = [("kedi", "köpek", 9.5), ("KEDİ", "elma", 2.5), ("kedi", "armut", 3), ("kedi", "zzz", 1)]


def evaluate(sh, gold, options="", space=SPACE):
    sh.write("space.tsv", space)
    sh.write("gold/set.txt", gold)
    return sh(f"sem-eval -s space.tsv {options} gold/set.txt")


def as_space(words, vectors):
    rows = ("\t".join([word, *map(str, row)]) for word, row in zip(words, vectors, strict=True))
    return "\n".join([*rows, ""])


def pairs_as(row):
    return "".join(row.format(*pair, str(pair[2]).replace(".", ",")) for pair in PAIRS)


@pytest.mark.parametrize(
    "gold",
    [
        pairs_as("{0}\t{1}\t{2}\n"),
        pairs_as("{0} {1} {2}\r\n"),
        "# A remark\n" + pairs_as("{0}\t{1}\t{2}\n\n"),
        "\ufeffWord 1;Word 2;Human (mean)\r\n" + pairs_as("{0};{1};{3}\r\n"),
        "Ratings,,\n\nword1,word2,score\n" + pairs_as('"{0}",{1},"{3}"\n'),
        "first,second,rating\n" + pairs_as("{0},{1},{2}\n"),
        "score,word1,word2\n" + pairs_as("{2},{0},{1}\n"),
        ",word1,word2,POS,similarity,id\n" + pairs_as("7,{0},{1},N,{2},8\n"),
        ("word1\tword2\tscore\n" + pairs_as("{0}\t{1}\t{2}\n")).encode("utf-16"),
    ],
)
def test_similarities_however_they_are_saved(sh, gold):
    result = evaluate(sh, gold)
    assert result.header == ["set", "task", "score", "covered", "total"]
    assert result.rows == [["set.txt", "similarity", "0.5", "3", "4"]]


def test_each_column_of_scores_gets_a_row_equal_to_scipys(sh):
    rng = np.random.default_rng(0)
    vectors, ratings = rng.normal(size=(40, 5)), rng.integers(0, 6, (20, 2))
    gold = "QID,sim,word1,word2,rel\n"
    gold += "".join(f"{n},{a},w{n},w{n + 20},{b}\n" for n, (a, b) in enumerate(ratings))
    records = evaluate(sh, gold, space=as_space([f"w{n}" for n in range(40)], vectors)).records
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = (units[:20] * units[20:]).sum(axis=1)
    expected = {"sim": spearmanr(cosines, ratings[:, 0]), "rel": spearmanr(cosines, ratings[:, 1])}
    found = {record["task"]: float(record["score"]) for record in records}
    assert found == pytest.approx({task: r.statistic for task, r in expected.items()}, abs=1e-4)


@pytest.mark.parametrize("limit", [12, 16])
def test_analogies_equal_gensims(sh, limit):
    rng = np.random.default_rng(1)
    words = [f"w{n}" for n in range(14)] + ["W1", "W2"]
    vectors = rng.normal(size=(16, 3)).astype(np.float32)
    questions = (" ".join(f"w{n}" for n in rng.choice(15, 4, False)) for _ in range(600))
    gold = ": one\n" + "\n".join(questions) + "\n: two\nW3 W4 W5 W6\n"
    (record,) = evaluate(sh, gold, f"--max-words {limit}", as_space(words, vectors)).records
    peer = KeyedVectors(3)
    peer.add_vectors(words, vectors)
    score, sections = peer.evaluate_word_analogies(str(sh.folder / "gold/set.txt"), limit)
    assert float(record["score"]) == pytest.approx(score, abs=1e-4) and score > 0
    assert int(record["covered"]) == len(sections[-1]["correct"] + sections[-1]["incorrect"])
    assert (record["task"], record["total"]) == ("analogy", "601")


@pytest.mark.parametrize(
    "gold",
    [
        "kedi köpek elma armut\n",
        ": a section\nkedi köpek elma armut\n",
        ": a\n: b\n: c\nkedi köpek elma armut\n",
        ": a\nkedi\tköpek\telma\tarmut\n",
        "word1,word2,word3,word4\nkedi,köpek,elma,armut\n",
        ",word1,word2,word3,target\n0,kedi,köpek,elma,armut\n",
    ],
)
def test_analogies_however_they_are_saved(sh, gold):
    assert evaluate(sh, gold).rows == [["set.txt", "analogy", "1.0", "1", "1"]]


@pytest.mark.parametrize(
    ("gold", "purity"),
    [
        (",category,word\n0,a,kedi\n1,a,köpek\n2,a,\n3,b,elma\n4,b,armut\n5,b,zzz\n", "1.0"),
        ("kedi\ta\nköpek\ta\nelma\ta\narmut\tb\nboş\tb\n", "0.75"),
        ("kedi\t1\nköpek\t2\nelma\t1\narmut\t2\nzzz\t2\n", "0.5"),
    ],
)
def test_classes(sh, gold, purity):
    assert evaluate(sh, gold).rows == [["set.txt", "classes", purity, "4", "5"]]


def test_infer_covers_unknown_words(sh):
    gold = "kediler\tköpek\t9\nkedi\telmalar\t1\nkedi\tköpek\t8\nkedi\telma\t2\n"
    assert evaluate(sh, gold).records[0]["covered"] == "2"
    (record,) = evaluate(sh, gold, "--infer").records
    assert record["covered"] == "4" and float(record["score"]) >= 0.6


def test_too_little_to_score_is_left_empty(sh):
    result = evaluate(sh, "kedi\tköpek\t9\nkedi\tboş\t1\n")
    assert result.rows == [["set.txt", "similarity", "", "1", "2"]]
    assert "too few" in result.err


def test_either_input_may_be_piped(sh):
    rows = evaluate(sh, pairs_as("{0}\t{1}\t{2}\n")).rows
    assert sh("sem-eval gold/set.txt", SPACE).rows == rows
    assert sh("sem-eval < gold/set.txt", SEM_SPACE="space.tsv").rows[0][1:] == rows[0][1:]
    assert "no space; name one with -s" in sh.fails("sem-eval", SPACE, status=2)


@pytest.mark.parametrize(
    ("gold", "words"),
    [
        ("", "lists nothing"),
        ("word1,word2,score\n", "lists nothing"),
        ("kedi\nelma\n", "no gold file"),
        ("word1,word2\nkedi,elma\n", "no gold file"),
        ("kedi\telma\t1\nkedi\tköpek\t2\nkedi\tarmut\tnan\n", "line 3"),
        ("word1,word2,score\nkedi,elma,1\nkedi,köpek,\n", "line 3"),
        ("a b c d\ne f g h\ni j k\nl m n o\n", "line 3"),
        ("kedi\tarmut\tn/a\nkedi\telma\t1\nkedi\tköpek\t2\n", "line 1"),
        ("x\ty\t1\nx\tz\t2\n", "covers nothing"),
    ],
)
def test_bad_gold_files(sh, gold, words):
    sh.write("space.tsv", SPACE)
    assert words in sh.fails("sem-eval -s space.tsv", gold)


def test_english_vectors_reach_their_floors(sh, data):
    gold = f"{data}/en/gold/{{EN-*,questions-words.txt,ap.csv}}"
    records = sh(f"sem-cooc {data}/en/wiki.txt | sem-embed --npz | sem-eval {gold}").records
    *similarities, analogies, classes = (float(record["score"]) for record in records)
    assert len(similarities) == 5 and np.mean(similarities) >= 0.555
    assert analogies >= 0.46 and classes >= 0.55


def test_turkish_vectors_reach_their_floors(sh, data):
    sh(f"sem-cooc --stem lemma {data}/tr/news.txt | sem-embed -o space.npz")
    for options, floor, pairs in (("", 0.6, 390), ("--infer", 0.55, 500)):
        related = sh(f"sem-eval -s space.npz {options} {data}/tr/gold/anlamver.csv").records[1]
        assert related["task"] == "rel" and float(related["score"]) >= floor
        assert int(related["covered"]) >= pairs
