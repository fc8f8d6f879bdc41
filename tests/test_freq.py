"""sem-freq, against hand-computed values, naive formulas and scipy."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from support import as_lines, random_documents

import semtools


def labelled(seed, labels="abc", **sizes):
    rng = random.Random(seed)
    return [(rng.choice(labels), words) for words in random_documents(seed, **sizes)]


def as_records(documents):
    return [{"label": label, "text": " ".join(words)} for label, words in documents]


def test_several_named_files_are_a_document_each(sh):
    sh.write("a.txt", "cat dog\ncat dog\n")
    sh.write("b.txt", "cat\ncat\ncat\ncat\n")
    assert sh("sem-freq a.txt b.txt").rows[1] == ["dog", "2", "250000.0", "1", "0.5"]
    assert sh("sem-freq --unit line a.txt b.txt").rows[1][3] == "2"
    sh.write("c.txt", "ham\tSee you soon\nspam\tWin a prize\n")
    assert "ham" not in sh("sem-freq a.txt c.txt").out


def test_a_frequency_list(sh):
    result = sh("sem-freq", "a a b.\nA c\n\nb b a a a\n")
    assert result.header == ["word", "count", "per_million", "documents", "dispersion"]
    assert [[row[0], *map(float, row[1:])] for row in result.rows] == [
        ["a", 6, 600000, 3, 0.033333],
        ["b", 3, 300000, 2, 0.2],
        ["c", 1, 100000, 1, 0.8],
    ]


@pytest.mark.parametrize("seed", range(5))
def test_dispersion_is_griess_dp(seed):
    documents = random_documents(seed)
    sizes = np.array(list(map(len, documents)))
    for word, count, _, holding, dispersion in semtools.freq(map(" ".join, documents)):
        found = np.array([words.count(word) for words in documents])
        assert (count, holding) == (found.sum(), np.count_nonzero(found))
        expected = np.abs(found / count - sizes / sizes.sum()).sum() / 2
        assert dispersion == pytest.approx(expected, abs=1e-6)


def test_stop_words_change_no_other_words_figures(sh):
    text = "the cat and the dog\nthe cat\n"
    kept = [row for row in sh("sem-freq", text).rows if row[0] in ("cat", "dog")]
    assert sh("sem-freq --stopwords auto", text).rows == kept


def test_choosing_words(sh):
    sh.write("list.txt", "New York\nb\n")
    text = "a a a a b new york\nb c new york\nb c\n"
    for options, words in (
        ("-k 1", "a"),
        ("--min-count 3", "a b"),
        ("--cull 60 --max-words 2", "b c"),
        ("--vocab list.txt", "b new_york"),
        ("--phrases list.txt", "a b c new_york"),
    ):
        assert [row[0] for row in sh(f"sem-freq {options}", text).rows] == words.split()


def test_forms(sh):
    text = "Kediler kedinin KEDİLER Ankara’ya dile getirdi, dile getirdi. Dile getiriyor\n"
    sh.write("phrases.txt", "dil getir\n")
    assert sh("sem-freq --forms --lang tr --stem lemma --phrases phrases.txt", text).rows == [
        ["dil_getir", "dile getirdi", "2"],
        ["dil_getir", "dile getiriyor", "1"],
        ["kedi", "kediler", "2"],
        ["kedi", "kedinin", "1"],
        ["ankara", "ankara'ya", "1"],
    ]


def test_forms_add_up_to_their_words_across_batches(sh):
    sh.write("phrases.txt", "w0 w1\nw1 w0 w0\n")
    sh.write("long.txt", " ".join(random.Random(0).choices(["w0", "W0", "w1", "w2"], k=500_000)))
    forms = sh("sem-freq --forms --phrases phrases.txt long.txt").rows
    assert all(word == form.replace(" ", "_") for word, form, _ in forms)
    counts = [row[:2] for row in sh("sem-freq --phrases phrases.txt long.txt").rows]
    assert [[word, count] for word, _, count in forms] == counts


@pytest.mark.parametrize("seed", range(3))
def test_keywords_have_scipys_g_squared(seed):
    documents = labelled(seed, documents=60, words=15)
    counts = Counter((label, word) for label, words in documents for word in words)
    sizes = Counter(label for label, words in documents for _ in words)
    report = semtools.freq(as_records(documents), keywords=True)
    assert len(report) == 3 * 15
    for label, word, count, other, score, log_ratio in report:
        assert (count, count + other) == (counts[label, word], sum(counts[n, word] for n in "abc"))
        own, rest = sizes[label], sizes.total() - sizes[label]
        table = [[count, own - count], [other, rest - other]]
        size = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert score == pytest.approx(math.copysign(size, count / own - other / rest), abs=1e-5)
        ratio = (count or 0.5) / own / ((other or 0.5) / rest)
        assert log_ratio == pytest.approx(math.log2(ratio), abs=1e-5)
    assert report.rows == sorted(report.rows, key=lambda row: (row[0], -row[4]))
    best = [row for label in "abc" for row in [r for r in report if r[0] == label][:3]]
    assert semtools.freq(as_records(documents), keywords=True, top=3).rows == best


def test_keywords_against_other_texts(sh):
    sh.write("mine.txt", "cat cat cat the\n")
    sh.write("theirs.txt", "dog dog the the\n")
    result = sh("sem-freq --keywords mine.txt --against theirs.txt")
    assert result.header == ["label", "word", "count", "other_count", "score", "log_ratio"]
    assert [row[:4] for row in result.rows] == [
        ["mine.txt", "cat", "3", "0"],
        ["mine.txt", "the", "1", "2"],
        ["mine.txt", "dog", "0", "2"],
    ]
    assert float(result.rows[2][4]) < 0


def test_named_files_are_compared_with_each_other(sh):
    sh.write("a.txt", "the cat\nthe cat\n")
    sh.write("b.txt", "the dog\n")
    found = sh("sem-freq --keywords -k 1 a.txt b.txt").rows
    assert [row[:4] for row in found] == [["a.txt", "cat", "2", "0"], ["b.txt", "dog", "1", "0"]]


def test_named_folders_are_compared_with_each_other(sh, sample):
    found = sh(f"sem-freq --keywords --stem lemma -k 1 {sample}/news/para/ {sample}/news/spor").rows
    assert [row[:2] for row in found] == [
        [f"{sample}/news/para", "faiz"],
        [f"{sample}/news/spor", "maç"],
    ]


def test_culling_counts_named_files_on_both_sides(sh):
    for name, text in {"a": "cat\nann\nann\nann", "b": "cat\nbob", "c": "cat\ncy\ncy"}.items():
        sh.write(f"{name}.txt", text)
    found = sh("sem-freq --keywords --cull 100 a.txt --against b.txt --against c.txt").rows
    assert [row[1:4] for row in found] == [["cat", "1", "2"]]


def test_keywords_name_clusters(sh):
    sh.write("clusters.tsv", "id\tcluster\n1\t10\n2\t2\n3\t10\n")
    result = sh("sem-freq --keywords -k 1 --labels clusters.tsv", "cat a\ndog a\ncat a\ndog dog\n")
    assert [row[:4] for row in result.rows] == [["2", "dog", "1", "0"], ["10", "cat", "2", "0"]]
    assert "1 document without a label" in result.err


@pytest.mark.parametrize("sample", [None, 7])
def test_zeta_compares_equal_samples(sample):
    documents = labelled(1, documents=60)
    runs = [(n, [w for label, words in documents if label == n for w in words]) for n in "abc"]
    size = sample or min(len(words) for _, words in runs) // 10
    samples = [
        (label, words[at : at + size])
        for label, words in (documents if sample else runs)
        for at in range(0, len(words) - size + 1, size)
    ]
    report = semtools.freq(as_records(documents), keywords=True, score="zeta", sample=sample)
    for label, word, _, _, score, _ in report:
        own, others = (
            [word in s for n, s in samples if (n == label) == is_own] for is_own in (1, 0)
        )
        assert score == pytest.approx(np.mean(own) - np.mean(others), abs=1e-6)


def test_culling_removes_a_characters_name(sh):
    sh.write("books/Ay_1.txt", "emma upon emma it " * 30)
    sh.write("books/Ay_2.txt", "upon it on " * 5)
    sh.write("books/Bee_1.txt", "on it " * 60 + "upon")
    command = "sem-freq --keywords --score zeta -k 2 books"
    assert "emma" in sh(command).out
    assert sh(f"{command} --cull 50").rows[0][:2] == ["Ay", "upon"]
    assert "emma" not in sh(f"{command} --cull 50").out


def test_the_table_holds_relative_frequencies(sh):
    sh.write("one.txt", "a a b\nc\n")
    sh.write("two.txt", "b, a d d d")
    result = sh("sem-freq --table --max-words 3 one.txt two.txt")
    assert result.header == ["id", "length", "a", "d", "b"]
    assert [[row[0], *map(float, row[1:])] for row in result.rows] == [
        ["one.txt", 4, 0.5, 0, 0.25],
        ["two.txt", 5, 0.2, 0.6, 0.2],
    ]
    assert sh("sem-freq --table --cull 100 one.txt two.txt").header[2:] == ["a", "b"]


def test_the_table_of_samples():
    table = semtools.freq("a a b b c", table=True, sample=2, step=1, vocab=["a", "b"])
    assert table.rows == ["1#1", "1#2", "1#3", "1#4"] and table.feature_kind == "frequencies"
    assert table.to_pandas()["a"].tolist() == [1, 0.5, 0, 0]


@pytest.mark.parametrize("options", ["", "--forms", "--keywords --score zeta", "--table"])
def test_a_memory_cap_changes_nothing(sh, options):
    documents = labelled(2, documents=3000, words=300, longest=200)
    sh.write("in.tsv", "label\ttext\n" + "".join(f"{n}\t{' '.join(w)}\n" for n, w in documents))
    assert (
        sh(f"sem-freq {options} in.tsv --memory 200M").raw == sh(f"sem-freq {options} in.tsv").raw
    )


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("sem-freq --forms --table", 2, "exclude each other"),
        ("sem-freq --score zeta", 2, "with --keywords"),
        ("sem-freq --keywords --sample 5", 2, "--score zeta"),
        ("sem-freq --table -k 5", 2, "without --table"),
        ("sem-freq --cull 101", 2, "0 to 100"),
        ("sem-freq --cull 100", 1, "lower --cull"),
        ("sem-freq --keywords", 1, "two labels or more"),
        ("sem-tokenize --stem prefix | sem-freq --forms", 1, "lost their forms"),
    ],
)
def test_refusals(sh, command, status, cause):
    assert cause in sh.fails(command, as_lines([["a"], ["b"]]), status)


def test_newsgroups_are_named_by_their_keywords(sh, data):
    rows = sh(f"sem-freq --keywords -k 5 {data}/en/20ng/train.tsv").records
    best = {(row["label"], row["word"]) for row in rows}
    assert {("sci.space", "nasa"), ("rec.motorcycles", "bike"), ("sci.crypt", "clipper")} <= best


def test_spellings_of_a_label_are_one_label(sh):
    texts = "label\ttext\nhava\tkar\nHava \tkar\nhava\tsis\n0\tgol\n0.0\tgol\n0\tmaç\n"
    result = sh("sem-freq --keywords -k 1", texts)
    assert [row[:3] for row in result.rows] == [["0", "gol", "2"], ["hava", "kar", "2"]]
    assert sh("sem-freq --table | sem-cluster --score", texts).records[0]["classes"] == "2"


def test_named_books_of_one_author_are_compared_with_each_other(sh):
    header = "<teiHeader><author>Ada</author></teiHeader>"
    for name in ("cat", "dog"):
        sh.write(f"{name}.xml", f'<TEI xml:id="{name}">{header}<text>the {name}</text></TEI>')
    found = sh("sem-freq --keywords -k 1 cat.xml dog.xml").rows
    assert [row[:2] for row in found] == [["cat.xml", "cat"], ["dog.xml", "dog"]]


def test_a_short_texts_keywords_are_its_own_words(sh):
    sh.write("short.txt", "rose thorn")
    sh.write("long.txt", " ".join(f"w{number}" for number in range(200)))
    found = sh("sem-freq --keywords short.txt long.txt").rows
    assert [word for label, word, *_ in found if label == "short.txt"] == ["rose", "thorn"]
