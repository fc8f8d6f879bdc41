import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import as_lines, random_documents

import semtools
from semtools.similarity.neighbours import top
from semtools.sparse.csr import Csr
from semtools.table import Table

SPACE = "word\tx\ty\tz\nkedi\t1\t0\t0\nköpek\t3\t4\t0\nelma\t0\t0\t2\nkuş\t1\t1\t1\n"
DOCUMENTS = random_documents(4, documents=40, words=30, longest=8)


def ppmi(c):
    with np.errstate(divide="ignore"):
        return np.maximum(0, np.log(c * c.sum() / np.outer(c.sum(1), c.sum(0))))


def cosines(vectors):
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    return unit @ unit.T


def google(c):
    logs = np.log(np.diag(c))
    with np.errstate(divide="ignore"):
        excess = np.maximum.outer(logs, logs) - np.log(c)
    return np.exp(-excess / (np.log(len(DOCUMENTS)) - np.minimum.outer(logs, logs)))


def closest(c, i, count, others=()):
    return [k for k in np.argsort(-c[i], kind="stable") if c[i, k] and k not in (i, *others)][
        :count
    ]


def second(c, combine):
    words = range(len(c))
    return np.array(
        [[combine([c[i, j], *c[closest(c, i, 3, [j]), j]]) for j in words] for i in words]
    )


def overlap(c):
    lists = [set(closest(c, i, 4)) for i in range(len(c))]
    return np.array(
        [
            [len(a & b) + 2.5 * ((j in a) + (i in b)) for j, b in enumerate(lists)]
            for i, a in enumerate(lists)
        ]
    )


FORMULAS = {
    "cosine": lambda c: cosines(ppmi(c)),
    "count": lambda c: c,
    "ppmi": ppmi,
    "google": google,
    "second --contexts 3": lambda c: second(c, sum),
    "second --contexts 3 --combine max": lambda c: second(c, max),
    "order --order 3": lambda c: c @ c @ c,
    "order --alpha 0.3": lambda c: 0.3 * c @ c + 0.7 * c,
    "order --alpha 0.3 --normalize": lambda c: 0.3 * c @ c / (c @ c).max() + 0.7 * c / c.max(),
    "order --order 3 --normalize": lambda c: c @ c @ c / (c @ c @ c).max(),
    "overlap --contexts 4 --bonus 2.5": overlap,
}


@pytest.mark.parametrize("measure", FORMULAS)
def test_each_measure_equals_its_dense_formula(sh, measure):
    sh("sem-cooc --context document -o counts.npz", as_lines(DOCUMENTS))
    words, _, counts = sh.load("counts.npz")
    expected = FORMULAS[measure](counts.astype(float))
    command = f"sem-sim -s counts.npz --measure {measure}"
    sh(f"{command} -o whole.npz")
    np.testing.assert_allclose(sh.load("whole.npz")[2], expected, atol=1e-5)
    for a, b, score in sh(f"{command} w7 w0 w3 w12").rows:
        assert float(score) == pytest.approx(expected[words.index(a), words.index(b)], abs=1e-5)
    best = sh(f"{command} -k 3").records
    for number, word in enumerate(words):
        scores = [float(row["score"]) for row in best if row["query"] == word]
        assert scores == pytest.approx(
            sorted(np.delete(expected[number], number))[::-1][: len(scores)], abs=1e-5
        )
    assert len(best) > 2 * len(words)


def test_selecting_words_keeps_all_contexts(sh):
    sh("sem-cooc -o counts.npz", as_lines(DOCUMENTS))
    sh.write("labels.tsv", "w5\tx\nw2\ty\nzzz\tx\n")
    result = sh("sem-sim -s counts.npz --labels labels.tsv --tsv")
    assert result.header == ["word", "label", "w2", "w5"] and "zzz" in result.err
    assert result.dense[1][0, 1] == pytest.approx(
        float(sh("sem-sim -s counts.npz w2 w5").rows[0][2]), abs=5e-7
    )


def test_powers_pass_the_largest_integer(sh):
    rows = sh(
        "sem-sim --measure order a b", "a\ta\t4000000000\na\tb\t4000000000\nb\tb\t4000000000\n"
    ).rows
    assert float(rows[0][2]) == 3.2e19


def test_google_of_words_in_every_document(sh):
    assert sh("sem-cooc --context document | sem-sim --measure google a b", "a b\nb a c").rows == [
        ["a", "b", "1.0"]
    ]


def test_wrong_counts_name_the_right_option(sh):
    assert "--context document" in sh.fails("sem-cooc | sem-sim --measure google a", "a b")
    assert "--columns" in sh.fails(
        "sem-cooc --columns documents | sem-sim --measure second a", "a b"
    )
    assert "sem-cooc" in sh.fails("sem-sim --measure ppmi kedi", SPACE)


def test_overlap_leaves_stop_words_out(sh):
    sh("sem-cooc -w 1 -o counts.npz", "kedi ve\nköpek ve\nkedi süt\nköpek süt")
    assert sh("sem-sim -s counts.npz --measure overlap kedi köpek").rows[0][2] == "1.0"


def test_neighbours_pairs_and_lists(sh):
    sh.write("space.tsv", SPACE)
    sh.write("words.txt", "elma\nKEDİ\n")
    sh.write("pairs.csv", "word2,word1\nkedi,köpek\n")
    neighbours = sh("sem-sim -s space.tsv KEDİ -k 2")
    assert neighbours.out == "query\tword\tscore\nKEDİ\tköpek\t0.6\nKEDİ\tkuş\t0.57735\n"
    assert sh("sem-sim KEDİ -k 2", SEM_SPACE="space.tsv").out == neighbours.out
    assert sh("sem-sim kedi köpek elma", SPACE).cells == {("kedi", "köpek"): 0.6}
    assert [row[:2] for row in sh("sem-sim --words words.txt -k 1", SPACE).rows] == [
        ["elma", "kuş"],
        ["KEDİ", "köpek"],
    ]
    assert sh("sem-sim --pairs pairs.csv", SPACE).out == "word1\tword2\tscore\nköpek\tkedi\t0.6\n"
    sh.write("neighbours.tsv", "query\tword\tscore\nköpek\tkedi\t0.1\n")
    assert sh("sem-sim --pairs neighbours.tsv", SPACE).rows == [["köpek", "kedi", "0.6"]]
    assert len(sh("sem-sim -k 2", SPACE).rows) == 8


def test_unknown_words_are_reported_and_the_rest_answered(sh):
    result = sh("sem-sim kedi zzz köpek kedy", SPACE, status=1)
    assert result.rows == [["kedi", "köpek", "0.6"]]
    assert "'zzz'" in result.err and "'kedy' (near: kedi" in result.err


def test_queries_that_are_one_word_are_named(sh):
    result = sh("sem-sim KEDİ kedi", SPACE)
    assert result.rows == [["KEDİ", "kedi", "1.0"]]
    assert "'KEDİ' and 'kedi' are one word, 'kedi'" in result.err


def test_a_query_that_was_dropped_as_a_stop_word_is_told_so(sh):
    sh("sem-cooc --lang tr --stopwords auto -o counts.npz", "kedi ve köpek")
    assert "'VE' is a stop word" in sh.fails("sem-sim -s counts.npz VE")
    assert "'ve' (a stop word)" in sh.fails("sem-sim -s counts.npz ve kedy")


def test_stop_words_are_hidden_from_answers(sh):
    sh.write("stop.txt", "KÖPEK\n")
    for question in ("kedi", "--expand 'kedi köpek'", "-k 2", "--analogy elma kuş kedi", "--tsv"):
        assert "köpek" in sh(f"sem-sim {question}", SPACE).out
        assert "köpek" not in sh(f"sem-sim {question} --stopwords stop.txt", SPACE).out
    assert sh("sem-sim köpek -k 1 --stopwords stop.txt", SPACE).rows[0][1] == "kuş"
    sh("sem-cooc -w 1 -o counts.npz", "kedi ve\nköpek ve\nkedi süt\nköpek süt\na b")
    explained = sh("sem-sim -s counts.npz --lang tr --stopwords auto --explain kedi köpek")
    assert [row[2] for row in explained.rows] == ["süt"]


@pytest.mark.parametrize("scale", ["e20", "e37", "e-30"])
def test_extreme_vectors_have_right_cosines(sh, scale):
    space = f"a 1{scale} 0\nb 3{scale} 4{scale}\nc 0 1\nd 0 0\n"
    assert sh("sem-sim a b", space).rows == [["a", "b", "0.6"]]
    assert [row[2] for row in sh("sem-sim b", space).rows] == ["0.8", "0.6", "0.0"]


def test_analogy(sh):
    space = "man 1 0 0\nking 1 1 0\nwoman 0 0 1\napple 1 -1 0\nqueen 0 1 2\n"
    [[_, word, score]] = sh("sem-sim --analogy man king woman -k 1", space).rows
    target = np.array([0.5**0.5 - 1, 0.5**0.5, 1])
    assert word == "queen" and float(score) == pytest.approx(
        target @ [0, 1, 2] / 5**0.5 / np.linalg.norm(target), abs=1e-5
    )


def test_explain_splits_the_cosine_into_contexts(sh):
    sh(
        "sem-cooc -w 1 -o counts.npz",
        "kedi uyur\nköpek uyur\nkedi yer\nköpek yer\nköpek havlar\nkuş uçar",
    )
    rows = sh("sem-sim -s counts.npz --explain kedi köpek").records
    assert {row["context"] for row in rows} == {"uyur", "yer"}
    cosine = float(sh("sem-sim -s counts.npz kedi köpek").rows[0][2])
    assert sum(float(row["score"]) for row in rows) == pytest.approx(cosine, abs=1e-5)


def test_edit_distance_needs_no_table(sh):
    assert sh("sem-sim --measure edit kitten sitting").cells == {
        ("kitten", "sitting"): pytest.approx(4 / 7, abs=1e-6)
    }
    assert sh("sem-sim --measure edit köpük -k 1", SPACE).rows == [["köpük", "köpek", "0.8"]]


def test_concept_trees(sh):
    sh.write("tree.tsv", "kedi\tmemeli\nköpek\tmemeli\nmemeli\thayvan\nkuş\thayvan\nelma\tbitki\n")
    command = "sem-sim --tree tree.tsv kedi köpek kuş elma --measure"
    pairs = [("kedi", "köpek"), ("kedi", "kuş"), ("köpek", "kuş")]
    assert sh(f"{command} path").cells == pytest.approx(
        dict(zip(pairs, [1 / 3, 1 / 4, 1 / 4], strict=True))
    )
    assert sh(f"{command} wup").cells == pytest.approx(
        dict(zip(pairs, [4 / 6, 2 / 5, 2 / 5], strict=True))
    )
    assert len(sh("sem-sim --tree tree.tsv --measure wup | sem-embed -d 2").rows) == 7
    assert sh("sem-sim --tree tree.tsv --measure path -s - kedi -k 1", SPACE).rows[0][1] == "köpek"
    sh.write("tree.tsv", "a\tb\nb\ta\n")
    assert "cycle" in sh.fails(f"{command} path")


def test_expansion_and_document_search(sh, sample):
    expanded = sh("sem-sim --expand 'Kedi, elma' -k 1", SPACE)
    assert [row[1] for row in expanded.rows] == ["kedi", "köpek", "elma", "kuş"]
    found = sh(
        f"sem-sim -s {sample}/space.npz --docs {sample}/news 'faiz kararı' 'kediler' -k 3"
    ).records
    assert [row["id"].partition("/")[0] for row in found] == ["para"] * 3 + ["hayvan"] * 3


def test_inferred_vectors_are_marked(sh):
    rows = sh("sem-sim --infer kedicik köpek -k 1", SPACE).records
    assert [(row["query"], row["inferred"]) for row in rows] == [
        ("kedicik", "yes"),
        ("köpek", "no"),
    ]
    assert rows[0]["word"] == "kedi"
    assert "'zzz'" in sh.fails("sem-sim --infer zzz", SPACE)


def test_a_whole_table_that_cannot_fit_is_refused(sh):
    error = sh.fails("sem-sim", "".join(f"w{n} 1 2\n" for n in range(400_000)))
    assert "TB" in error and "-k" in error


@given(st.integers(0, 999), st.integers(1, 700), st.integers(1, 6))
def test_top_equals_a_stable_sort(seed, width, k):
    scores = np.random.default_rng(seed).integers(1, 40, (4, width)).astype(float)
    excluded = scores.argmax(axis=1)[:, None]
    expected = [
        [c for c in np.argsort(-row, kind="stable") if c != no][:k]
        for row, no in zip(scores, excluded, strict=True)
    ]
    for form in (scores, Csr.of(scores)):
        assert top(form, k, excluded).columns.tolist() == [
            column for row in expected for column in row
        ]


def test_two_spaces_are_refused(sh):
    assert "one space" in sh.fails("sem-sim -s a.npz -s b.npz kedi", status=2)


def test_a_derived_word_with_no_row_is_answered_by_its_base(sh):
    sh("sem-cooc --lang tr --stem lemma -o counts.npz", "kitap oku\ndergi oku")
    result = sh("sem-sim -s counts.npz --measure count kitapçılar")
    assert result.rows[0][:2] == ["kitapçılar", "oku"] and "kitap for kitapçılar" in result.err
    assert "not found" in sh.fails("sem-sim -s counts.npz Kitapçı")


def test_function_words_are_expanded_only_on_their_own(sh):
    space = "and 1 0\nthe 0.9 0.1\nwar 0 1\nbattle 0.1 0.9\n"
    assert [row[1] for row in sh("sem-sim -k 1 --expand 'and war'", space).rows] == [
        "and",
        "war",
        "battle",
    ]
    assert [row[1] for row in sh("sem-sim -k 1 --expand and", space).rows] == ["and", "the"]


def test_a_power_of_a_large_full_table_is_exact():
    counts = np.random.default_rng(0).integers(0, 4, (300, 300))
    words = [f"w{n}" for n in range(300)]
    table = Table("counts", Csr.of(counts), words, words, {})
    found = semtools.sim(table, measure="order", order=3)
    assert np.array_equal(found.to_numpy(), counts @ counts @ counts)


@pytest.mark.parametrize("options", ["--tsv", "-k 5", "--against b.npz -k 700"])
def test_the_number_of_threads_changes_no_digit(sh, options):
    rng, words = np.random.default_rng(0), [f"w{number}" for number in range(701)]
    for name in "ab":
        vectors = rng.normal(size=(len(words), 100)).astype(np.float32)
        space = Table("space", vectors, words, [str(number) for number in range(100)])
        semtools.save(space, sh.folder / f"{name}.npz")
    assert len({sh(f"sem-sim -s a.npz {options} -j {jobs}").raw for jobs in (1, 2, 3)}) == 1
