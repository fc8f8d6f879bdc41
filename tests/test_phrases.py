import math
from collections import Counter

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures
from support import as_lines, random_documents
from test_cooc import Cramped

from semtools.corpus import corpus_of
from semtools.counting.ngrams import frequent_ngrams
from semtools.counting.phrase_scores import SCORES
from semtools.runtime.spilling import MemoryBudget
from semtools.text.tokenizer import Text
from semtools.text.vocabulary import encode

DOCUMENTS = random_documents(3, documents=200, words=8)
RUNS = Counter(
    " ".join(d[i : i + n]) for d in DOCUMENTS for n in (1, 2, 3, 4) for i in range(len(d) - n + 1)
)
TOTAL = sum(map(len, DOCUMENTS))


def scores(sh, text, options=""):
    return {
        row["phrase"]: float(row["score"]) for row in sh(f"sem-phrases {options}", text).records
    }


def test_counts_equal_a_naive_count(sh):
    rows = sh("sem-phrases --min-count 3", as_lines(DOCUMENTS)).records
    assert {row["phrase"]: int(row["count"]) for row in rows} == {
        r: n for r, n in RUNS.items() if " " in r and n >= 3
    }
    for row in rows:
        assert row["word_counts"].split() == [str(RUNS[word]) for word in row["phrase"].split()]
    assert [float(row["score"]) for row in rows] == sorted(
        (float(row["score"]) for row in rows), reverse=True
    )


@pytest.mark.parametrize(
    ("score", "reference"),
    [
        ("llr", BigramAssocMeasures.likelihood_ratio),
        ("t", BigramAssocMeasures.student_t),
        (
            "npmi",
            lambda n, each, total: BigramAssocMeasures.pmi(n, each, total) / math.log2(total / n),
        ),
        ("logdice", lambda *counts: 14 + math.log2(BigramAssocMeasures.dice(*counts))),
        ("log", lambda n, each, total: BigramAssocMeasures.pmi(n, each, total) - math.log2(total)),
    ],
)
def test_pair_scores_equal_nltks(sh, score, reference):
    found = scores(sh, as_lines(DOCUMENTS), f"--score {score} --max-length 2")
    expected = {
        pair: reference(RUNS[pair], [RUNS[word] for word in pair.split()], TOTAL) for pair in found
    }
    assert len(found) > 50 and found == pytest.approx(expected, rel=1e-5, abs=1e-6)


def test_longer_runs(sh):
    text, options = as_lines(DOCUMENTS), "--min-length 3 --max-length 3 --score"
    for run, score in scores(sh, text, f"{options} t").items():
        each = [RUNS[word] for word in run.split()]
        assert score == pytest.approx(
            TrigramAssocMeasures.student_t(RUNS[run], (), each, TOTAL), abs=1e-5
        )
    for run, score in scores(sh, text, f"{options} llr").items():
        a, b, c = run.split()
        cuts = [(RUNS[a], RUNS[f"{b} {c}"]), (RUNS[f"{a} {b}"], RUNS[c])]
        weakest = min(BigramAssocMeasures.likelihood_ratio(RUNS[run], cut, TOTAL) for cut in cuts)
        assert score == pytest.approx(weakest, abs=1e-4)


def test_the_lectures_scores(sh):
    text = "x y\n" * 3 + "x\n" * 97 + "y\n" * 97
    assert scores(sh, text, "--score ratio") == {"x y": 0.03}
    assert scores(sh, text, "--score log")["x y"] == pytest.approx(-11.703, abs=1e-3)


@pytest.mark.parametrize("score", SCORES)
def test_thresholds_and_bounds(sh, score):
    assert list(scores(sh, "a b\n" * 3 + "c d\n" * 2, f"--min-count 3 --score {score}")) == ["a b"]
    repeated = scores(sh, "x " * 6, f"--score {score}")
    assert len(repeated) == 3 and all(map(math.isfinite, repeated.values()))


def test_npmi_of_inseparable_words_is_one(sh):
    assert scores(sh, "a b\n" * 3, "--score npmi") == {"a b": 1}


def test_phrases_cross_no_edge(sh):
    assert set(scores(sh, "a b\nc d, e. f", "--min-count 1")) == {"a b", "c d"}
    assert scores(sh, "kedi ve köpek", "--min-count 1 --stopwords auto") == {}


def test_salience_leaves_out_nested_uses_and_function_words(sh):
    text = "fatih sultan mehmet\n" * 4 + "sultan mehmet\n" + "ve kedi\n" * 5 + "ışık\n" * 8
    rows = {row["phrase"]: row for row in sh("sem-phrases", text).records}
    assert (
        rows["sultan mehmet"]["nested"] == "fatih sultan mehmet"
        and not rows["fatih sultan mehmet"]["nested"]
    )
    assert float(rows["sultan mehmet"]["score"]) == pytest.approx((5 - 4) * math.log2(5 * 32 / 25))
    assert float(rows["fatih sultan mehmet"]["score"]) == pytest.approx(
        4 * math.log2(4 * 32**2 / 100) / 2
    )
    assert float(rows["ve kedi"]["score"]) == 0


def test_joined_phrases_go_down_the_pipe(sh, sample):
    joined = sh(f"sem-phrases --stem lemma --join --save phrases.tsv {sample}/corpus.txt")
    assert "fatih_sultan_mehmet" in joined.out
    assert (
        joined.out == sh(f"sem-tokenize --stem lemma --phrases phrases.tsv {sample}/corpus.txt").out
    )
    sh("sem-cooc | sem-embed -d 5 -o space.npz", joined.out)
    assert sh("sem-sim -s space.npz 'Fatih Sultan Mehmet' fatih_sultan_mehmet").rows[0][2] == "1.0"


def test_a_long_list_is_asked_for_again(sh):
    sh.write("text.txt", "".join(f"left{n} right{n} and\n" for n in range(60)) * 2)
    sh("sem-phrases --join --save phrases.tsv text.txt | sem-cooc | sem-embed -d 5 -o space.npz")
    assert "--phrases FILE" in sh.fails("sem-embed -s space.npz text.txt")
    assert "100.0%" in sh("sem-embed -s space.npz --phrases phrases.tsv text.txt").err


def test_runs_do_not_depend_on_memory(monkeypatch):
    def levels(store):
        encoded = encode(
            Text(corpus_of(list(map(" ".join, DOCUMENTS))), {"lang": "en"}).tokens(), store
        )
        found = frequent_ngrams(encoded.tokens, np.arange(4, 12), encoded.frequencies, 2, 4, store)
        return [[column.tolist() for column in level] for level in found]

    expected = levels(MemoryBudget())
    monkeypatch.setattr("semtools.counting.ngrams._PIECE", 37)
    assert levels(Cramped(5000)) == expected


def test_the_default_score_finds_dictionary_terms(sh, data):
    terms = set((data / "en/gold/wordnet_multiwords.txt").read_text().lower().splitlines())
    best = scores(sh, "", f"--min-count 20 -k 1000 {data}/en/wiki.txt")
    assert len(terms & best.keys()) >= 300


def test_stemmed_phrases_show_their_commonest_form(sh):
    text = "Dile getiriyor. Sözü dile getirdi. Sözünü DİLE getirdi. Sözü dile getirdiler.\n"
    rows = sh("sem-phrases --lang tr --stem lemma --score t", text).records
    assert {row["phrase"]: row["form"] for row in rows} == {
        "dil getir": "dile getirdi",
        "söz dil": "sözü dile",
        "söz dil getir": "sözü dile getirdi",
    }


def test_a_phrase_with_a_quote_is_quoted(sh):
    result = sh("sem-phrases --pretokenized", '"a b\n"a b\nc d\nc d\n')
    assert sorted(row[0] for row in result.rows) == ['"a b', "c d"]
