"""What sem-classify chooses with no options, its probabilities, and the honesty of its scores."""

import random

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax, rel_entr
from test_classify import COMMON, TOPICS, accuracies, as_tsv, rare_words, topical

from semtools.classification import linear, linear_solver
from semtools.classification.calibration import fit_softmax
from semtools.classification.folds import ALWAYS_TRAINED_ON, consecutive_folds
from semtools.classification.held_text import HeldText
from semtools.classification.term_weights import class_divergences
from semtools.corpus import Corpus, Documents, TextBatch
from semtools.sparse.csr import Csr
from semtools.text.tokenizer import Text


def zipf_words(seed, size=300):
    """A vocabulary, and weights that fall with rank."""
    return rare_words(random.Random(seed), size).split(), 1 / np.arange(3, size + 3)


def by_author(rng, author, length, bias=0.5):
    """The same words for everyone, at rates of the author's own."""
    words, weights = zipf_words(0)
    habits = np.exp(bias * np.random.default_rng(ord(author)).normal(size=len(words)))
    return " ".join(rng.choices(words, weights * habits, k=length))


def test_style_is_chosen_where_only_punctuation_tells(sh):
    rng, (words, weights) = random.Random(0), zipf_words(0)
    rows = [
        (
            author,
            " ".join(w + mark * (rng.random() < 0.1) for w in rng.choices(words, weights, k=60)),
        )
        for author, mark in (("a", ","), ("b", ";"), ("c", ":"))
        for _ in range(12)
    ]
    result = sh("sem-classify --folds 3", as_tsv(rows))
    assert "using --features style" in result.err and accuracies(result)["svm"] >= 95


def test_a_prolific_author_does_not_take_the_disputed_texts(sh):
    rng = random.Random(1)
    sh.write("test.tsv", as_tsv([(a, by_author(rng, a, 200, 0.35)) for a in "hm" * 20]))
    train = as_tsv([(a, by_author(rng, a, 200, 0.35)) for a in "h" * 60 + "m" * 8])
    recalls = [
        [float(row["recall"]) for row in sh(f"sem-classify {options}", train).records]
        for options in (
            "--test test.tsv --report classes --features " + f for f in ("style", "tfidf")
        )
    ]
    assert min(recalls[0]) >= 80 and recalls[1][1] < 30


def test_books_are_learnt_in_samples_without_their_characters(sh):
    rng = random.Random(2)
    for author in "ab":
        for book in "123":
            words = by_author(rng, author, 15_000, 0.3).split()
            words[::40] = [f"hero{author}{book}"] * len(words[::40])
            sh.write(f"books/{author}/{book}.txt", " ".join(words))
    result = sh("sem-classify books --save m.npz")
    assert "--features books" in result.err and "samples of 2,500 words" in result.err
    assert (result.records[0]["accuracy"], result.records[0]["total"]) == ("100.0", "6")
    assert "hero" not in sh("sem-classify --model m.npz --report features --top 999").out

    sh.write("joint.txt", " ".join(by_author(rng, author, 3000, 0.3) for author in "ba"))
    rolling = sh("sem-classify --model m.npz --sample 1500 --step 750 joint.txt")
    assert rolling.header[3:] == ["probability", "document", "start", "end", "p:a", "p:b"]
    assert [row[4:7] for row in rolling.rows] == [
        ["joint.txt", str(start), str(start + 1500)] for start in range(0, 4501, 750)
    ]
    assert [row[1] for row in rolling.rows[:3] + rolling.rows[4:]] == list("bbbaaa")
    assert all(row["probability"] == row[f"p:{row['predicted']}"] for row in rolling.records)


def test_samples_of_a_text_stay_in_one_fold(sh):
    rows = sh("sem-classify --sample 10 --report rows --folds 3", as_tsv(topical(each=6))).records
    assert len(rows) >= 36 and len({(row["document"], row["fold"]) for row in rows}) == 18


def on_topic(rng, topic, length=12):
    return " ".join(rng.choices(zipf_words(topic, 150)[0] + COMMON, k=length))


@pytest.mark.parametrize("as_option", [False, True])
def test_unlabelled_texts_make_a_few_labels_go_far(sh, as_option):
    rng = random.Random(3)
    labelled = [(str(n % 4), on_topic(rng, n % 4)) for n in range(16)]
    others = [on_topic(rng, n % 4, 20) for n in range(400)]
    sh.write("test.tsv", as_tsv([(str(n % 4), on_topic(rng, n % 4, 4)) for n in range(200)]))
    sh.write("others.txt", "\n".join(others))
    command = "sem-classify --test test.tsv"
    alone = sh(command, as_tsv(labelled))
    more = [] if as_option else [("", text) for text in others]
    helped = sh(
        f"{command} --save m.npz" + " --unlabelled others.txt" * as_option, as_tsv(labelled + more)
    )
    assert "learning from 400 rows without a label" in helped.err
    assert accuracies(helped)["svm"] >= 95 > accuracies(alone)["svm"] + 10
    assert sh("sem-classify --model m.npz --test test.tsv").out == helped.out


def test_unlabelled_texts_on_another_matter_do_no_harm(sh):
    """The topics have nothing to do with the labels, which one word gives away."""
    rng = random.Random(4)
    train, test, others = (
        [(mood, f"{on_topic(rng, rng.randrange(4))} {mood}") for mood in ["good", "bad"] * size]
        for size in (20, 100, 200)
    )
    sh.write("test.tsv", as_tsv(test))
    sh.write("others.tsv", as_tsv(others))
    alone, helped = (
        accuracies(sh(f"sem-classify --test test.tsv {more}", as_tsv(train)))["svm"]
        for more in ("", "--unlabelled others.tsv")
    )
    assert helped >= alone - 1 > 90


def test_unlabelled_rows_of_a_table_help_too(sh):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(900, 300)) + 0.15 * np.resize([[1], [-1]], (900, 1))
    header = ",".join([*(f"x{n}" for n in range(300)), "label"])
    lines = [",".join(map(str, row)) for row in values.round(3)]
    labelled = [f"{line},{'ab'[n % 2]}" for n, line in enumerate(lines)]
    sh.write("test.csv", "\n".join([header, *labelled[500:]]))
    alone, helped = (
        accuracies(sh("sem-classify --test test.csv", "\n".join([header, *labelled[:20], *more])))
        for more in ([], [f"{line}," for line in lines[20:500]])
    )
    assert helped["svm"] > max(alone["svm"] + 3, 98)


def calibration_error(rows):
    chances = np.array([float(row["probability"]) for row in rows])
    gaps = chances - [row["predicted"] == row["label"] for row in rows]
    return np.abs(np.bincount((chances * 9.999).astype(int), gaps)).sum() / len(rows)


@pytest.mark.parametrize("classifier", ["svm", "nb", "knn"])
def test_probabilities_say_how_often_predictions_are_right(sh, classifier):
    rng = random.Random(5)
    train, test = ([(a, by_author(rng, a, 25)) for a in "abc" * size] for size in (200, 400))
    sh.write("test.tsv", as_tsv(test))
    command = (
        f"sem-classify --test test.tsv --report rows --features tfidf --classifier {classifier}"
    )
    rows = sh(command, as_tsv(train)).records
    assert np.mean([row["predicted"] == row["label"] for row in rows]) < 0.95
    assert calibration_error(rows) < 0.06


def test_top_with_a_test_set(sh):
    sh.write("test.tsv", as_tsv([("meyve", "kedi köpek elma"), ("para", "dolar faiz")]))
    command, train = "sem-classify --test test.tsv --top 2", as_tsv(topical())
    [svm, *_] = sh(command, train).records
    assert (svm["accuracy"], svm["in_top"]) == ("50.0", "100.0")
    rows = sh("sem-classify --test test.tsv --top 9 --report rows", train).records
    assert [row["predicted"] for row in rows[:3]] == ["hayvan", "meyve", "para"]
    assert sum(float(row["probability"]) for row in rows) == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("options", ["", "--features style", "--classifier knn"])
def test_a_saved_model_lists_readable_words(sh, options):
    command = "sem-classify --report features --top 5"
    fresh = sh(f"{command} --save m.npz {options}", as_tsv(topical()))
    assert sh(f"{command} --model m.npz").out == fresh.out
    for label, words in TOPICS.items():
        assert {row["feature"] for row in fresh.records if row["label"] == label} == set(words)


@pytest.mark.parametrize("length", [10, 40])
def test_near_duplicates_never_straddle_a_fold(sh, length):
    rng, rows = random.Random(6), []
    for number in range(60):
        words = rare_words(rng, length).split()
        for copy in range(4):
            changed, place = words[:], rng.randrange(length)
            changed[place] = (
                rare_words(rng, 1) if copy % 2 else f"{words[place]} https://t.co/{copy}"
            )
            rows.append(("ab"[number % 2], " ".join(changed)))
    result = sh("sem-classify --report rows --folds 5", as_tsv(rows))
    folds = np.array([row["fold"] for row in result.records]).reshape(60, 4)
    assert (folds == folds[:, :1]).all() and "180 duplicates" in result.err
    assert np.mean([row["predicted"] == row["label"] for row in result.records]) < 0.65


def test_texts_of_a_tiny_vocabulary_are_not_taken_for_copies(sh):
    rng = random.Random(7)
    rows = [
        ("xy"[n % 2], " ".join(rng.choices("acgt", [1, 1, 1, 1 + n % 2], k=300))) for n in range(20)
    ]
    assert "duplicate" not in sh("sem-classify --folds 2", as_tsv(rows)).err


def test_test_texts_that_were_trained_on_are_not_scored(sh):
    sh.write("train.tsv", as_tsv(topical()))
    assert "every test row is also a training row" in sh.fails(
        "sem-classify train.tsv --test train.tsv"
    )
    copies = [(label, text.title()) for label, text in topical()[:4]]
    near = [(label, f"{text} sahiden") for label, text in topical()[4:5]]
    sh.write("test.tsv", as_tsv(copies + near + topical(1, 2)))
    fresh = sh("sem-classify train.tsv --test test.tsv --save m.npz")
    for result in (fresh, sh("sem-classify --model m.npz --test test.tsv")):
        assert result.records[0]["total"] == "6" and "5 test rows trained on" in result.err
    sh.write(
        "table.csv",
        "x,y,z,label\n" + "".join(f"{n},{n * n},{-n},{'ab'[n > 4]}\n" for n in range(9)),
    )
    assert "every test row" in sh.fails("sem-classify table.csv --test table.csv")


def test_layout_is_not_style(sh):
    rng = random.Random(8)

    def written(author):
        lines = (by_author(rng, author, 6) for _ in range(12))
        return "".join(f"'{line},' he said -- it's so...\n" for line in lines)

    for number, author in enumerate("ab" * 4):
        text = written(author)
        sh.write(f"train/{author}/{number}.txt", text.replace("'", '"') if author == "b" else text)
    text = written("a")
    typeset = text.replace("'", "\u2019").replace(" -- ", "\u2014").replace("...", "\u2026")
    for number, variant in enumerate(
        [text, text.replace("'", '"'), text.replace("\n", "\n\n"), typeset]
    ):
        sh.write(f"new/{number}.txt", variant)
    rows = sh("sem-classify train --test new --features style").rows
    assert len(rows) == 4 and len({tuple(row[1:]) for row in rows}) == 1 and rows[0][1] == "a"


def test_a_text_unlike_any_known_gets_no_high_probability(sh):
    sh("sem-classify --save m.npz --folds 0", as_tsv(topical()))
    foreign = "the banker kept a dollar and an almanac in the kitchen of the barracks"
    result = sh("sem-classify --model m.npz", f"{topical(1)[0][1]}\n{foreign}\nkedi\n")
    known, unknown, short = (float(row["probability"]) for row in result.records)
    assert known > 0.9 and unknown == 0.3333 and short > 0.5
    assert "1 text unlike any training text" in result.err and result.err.endswith(": 2\n")


def test_another_genre_is_unfamiliar_too(sh):
    rng = random.Random(10)
    sh(
        "sem-classify --save m.npz --folds 0",
        as_tsv([(a, by_author(rng, a, 300)) for a in "ab" * 9]),
    )
    texts = [f"{by_author(rng, 'a', 300)} {rare_words(rng, new)}" for new in (15, 120)]
    result = sh("sem-classify --model m.npz", "\n".join(texts))
    assert float(result.rows[0][3]) > 0.85 and result.rows[1][3] == "0.5"
    assert "1 text unlike any training text" in result.err


def test_a_few_words_to_a_model_of_essays_get_no_sure_verdict(sh):
    rng = random.Random(9)
    sh(
        "sem-classify --save m.npz --folds 0",
        as_tsv([(a, by_author(rng, a, 300)) for a in "ab" * 9]),
    )
    word = zipf_words(0)[0][0]
    accents = "\u0301\u0316" * 50_000
    texts = f"{by_author(rng, 'a', 300)}\n{word}\n...\n{word}{accents}\n"
    essay, brief, empty, _ = (float(row[3]) for row in sh("sem-classify --model m.npz", texts).rows)
    assert essay > 0.85 > brief and empty == 0.5


def test_spellings_of_a_label_are_one_class(sh):
    spellings = {
        "hayvan": ["hava", "hava", "Hava "],
        "meyve": ["0", "0", "0.0"],
        "para": ["1.10", "1.1"],
    }
    rows = [
        (spellings[label][n % len(spellings[label])], text)
        for n, (label, text) in enumerate(topical())
    ]
    sh.write("test.tsv", as_tsv([("HAVA", "kedi köpek"), ("0.00", "elma armut")]))
    result = sh("sem-classify --report classes --folds 2", as_tsv(rows))
    assert [row[0] for row in result.rows] == ["0", "1.1", "1.10", "hava"]
    assert "'0.0' as '0'" in result.err
    assert accuracies(sh("sem-classify --test test.tsv", as_tsv(rows)))["svm"] == 100


def test_only_a_classifier_minds_two_labels(sh):
    lines = "__label__a kedi\n__label__a __label__b köpek\n__label__b elma\n"
    assert "several labels (a, b)" in sh.fails("sem-classify", lines)


def test_the_solver_says_when_it_stops_early(sh):
    rng = np.random.default_rng(0)
    table = "x,label\n" + "".join(f"{rng.normal()},{'ab'[n % 2]}\n" for n in range(100))
    command = "sem-classify --folds 2 --cost"
    assert "before it converged" in sh(f"{command} 1e6", table).err
    assert "converged" not in sh(f"{command} 1", table).err


def test_a_model_of_many_classes_keeps_its_largest_weights(monkeypatch):
    rng = np.random.default_rng(0)
    classes = np.arange(200) % 20
    values = (rng.random((200, 400)) < 0.02) + (np.arange(400) == classes[:, None])
    values = values * rng.uniform(0.5, 1, values.shape)
    matrix = Csr.of(values.astype("f4"))
    whole = linear_solver.solve(matrix, classes, 1.0)
    monkeypatch.setattr(linear, "_MOST_DENSE_WEIGHTS", 1000)
    monkeypatch.setattr(linear, "_MOST_SPARSE_WEIGHTS", 20 * 49)
    pruned = linear_solver.solve(matrix, classes, 1.0)
    pruned.check(400, 20)
    sizes = np.abs(whole.weights)
    largest = np.where(sizes >= np.sort(sizes, axis=0)[-50], whole.weights, 0)
    assert pruned.scores(matrix) == pytest.approx(values @ largest + whole.bias, abs=1e-5)


def test_class_divergences_against_the_formula():
    rng = np.random.default_rng(0)
    counts, classes = rng.poisson(0.5, (30, 12)), rng.integers(4, size=20)
    rows, terms = np.arange(5, 25), np.array([7, 0, 3, 11])
    frequencies = np.stack([(counts[rows][classes == c][:, terms] > 0).sum(0) for c in range(4)], 1)
    prior = frequencies.sum(axis=0) / frequencies.sum()
    shares = (frequencies + prior) / (frequencies.sum(axis=1, keepdims=True) + 1)
    found = class_divergences(Csr.of(counts), rows, classes, terms)
    assert found == pytest.approx(rel_entr(shares, prior).sum(axis=1))


def test_softmax_fit_against_scipy():
    rng = np.random.default_rng(0)
    classes, terms = rng.integers(3, size=98), rng.normal(size=(2, 98, 3))
    terms[0] += np.eye(3)[classes]
    targets = 0.98 * np.eye(3)[classes] + 0.02 / 3

    def loss(weights):
        logs = log_softmax(np.tensordot(weights, terms, 1), axis=1)
        return 0.005 * weights @ weights - (targets * logs).sum()

    found = fit_softmax(list(terms), classes).coefficients
    assert found == pytest.approx(minimize(loss, [0, 0]).x, abs=5e-3)


def test_consecutive_folds_leave_every_class_something_to_train_on():
    classes, units = np.array([0, 0, 0, 0, 1, 1, 2, 2]), np.array([0, 1, 2, 3, 4, 5, 6, 6])
    assert (
        consecutive_folds(classes, units, 2).tolist()
        == [0, 0, 1, 1, 0, 1] + [ALWAYS_TRAINED_ON] * 2
    )


@pytest.mark.parametrize("rows", [[0], [1], [2], [0, 2], [1, 3], [0, 1, 2, 3]])
def test_held_documents_that_span_batches(rows):
    def batch(text, ids):
        return TextBatch(text, Documents(list(ids), [""] * len(ids), [""] * len(ids)))

    batches = [batch(b"a\nb", "AB"), batch(b" b", "B"), batch(b" b\n\nd\n", "BCD")]
    held = HeldText.of(Text(Corpus(iter(batches)), {}))
    again = HeldText.of(held.text(np.array(rows)))
    assert again.documents.ids == ["ABCD"[row] for row in rows]
    texts = [b"a\n", b"b b b\n", b"\n", b"d\n"]
    assert b"".join(each.text for each in again.batches) == b"".join(texts[row] for row in rows)


@pytest.mark.parametrize(
    ("corpus", "column", "least"),
    [
        ("en/20ng", "accuracy", 87),
        ("en/ohsumed", "accuracy", 71.5),
        ("en/mr", "accuracy", 79),
        ("tr/offenseval", "macro_f1", 76.5),
    ],
)
def test_standard_splits(sh, data, corpus, column, least):
    test = f"--test {data}/{corpus}/test.tsv"
    result = sh(f"sem-classify {data}/{corpus}/train.tsv {test} --save m.npz")
    assert float(result.records[0][column]) >= least
    assert calibration_error(sh(f"sem-classify --model m.npz {test} --report rows").records) <= 0.04


def test_novels(sh, data):
    assert accuracies(sh(f"sem-classify {data}/en/novels"))["svm"] >= 96
