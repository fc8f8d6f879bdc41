"""sem-classify on documents: folds, reports and refusals. The texts are generated."""

import random
from collections import Counter

import pytest
from sklearn import metrics

from semtools.classification.classifiers import CLASSIFIERS
from semtools.classification.features import FEATURE_SETS

TOPICS = {
    "hayvan": ["kedi", "köpek", "kuş", "balık", "tavşan"],
    "meyve": ["elma", "armut", "kiraz", "üzüm", "incir"],
    "para": ["dolar", "lira", "faiz", "borsa", "banka"],
}
COMMON = ["bir", "ve", "bu", "çok", "için", "daha", "ile", "gibi"]


def topical(seed=0, each=20):
    rng = random.Random(seed)
    return [
        (label, " ".join(rng.choices(words + COMMON, k=rng.randint(25, 40))) + ".")
        for label, words in TOPICS.items()
        for _ in range(each)
    ]


def rare_words(rng, count):
    return " ".join("".join(rng.choices("abcdefgh", k=4)) for _ in range(count))


def as_tsv(rows, header="label\ttext"):
    return "".join(f"{line}\n" for line in [header, *("\t".join(row) for row in rows)])


def accuracies(result):
    return {row["classifier"]: float(row["accuracy"]) for row in result.records}


def make_space(sh, name):
    sh(f"sem-cooc {name} | sem-embed -d 5 > space.npz")


def test_every_classifier_learns_topics(sh):
    result = sh("sem-classify --classifier all --folds 3", as_tsv(topical()))
    assert result.header == ["classifier", "accuracy", "macro_f1", "spread", "total"]
    scores = accuracies(result)
    assert list(scores) == [*CLASSIFIERS, "majority", "length"]
    assert min(scores[name] for name in CLASSIFIERS) >= 90
    assert scores["majority"] == 33.33 and scores["length"] < 55
    assert len(result.notes) == 1 and "using --features content" in result.notes[0]


@pytest.mark.parametrize("features", ["tf", "tfidf", "chars", "frequent", "classes", "space"])
def test_feature_sets_learn_topics(sh, features):
    sh.write("docs.tsv", as_tsv(topical()))
    if features == "space":
        make_space(sh, "docs.tsv")
    result = sh(f"sem-classify docs.tsv --features {features}", SEM_SPACE="space.npz")
    assert accuracies(result)["svm"] >= 95


@pytest.mark.parametrize("features", FEATURE_SETS)
def test_shuffled_labels_score_at_chance(sh, features):
    rng = random.Random(1)
    sh.write("docs.tsv", as_tsv([("ab"[n % 2], rare_words(rng, 30)) for n in range(300)]))
    if features.startswith(("space", "traj")):
        make_space(sh, "docs.tsv")
    result = sh(f"sem-classify docs.tsv --features {features} --folds 5", SEM_SPACE="space.npz")
    assert 40 < accuracies(result)["svm"] < 60


@pytest.mark.parametrize("features", ["tfidf,classes", "frequent,chars"])
def test_a_fold_is_scored_as_a_test_set_would_be(sh, features):
    """So nothing of the held-out documents can have been fitted."""
    rng = random.Random(2)
    documents = [(label, f"{text} {rare_words(rng, 3)}") for label, text in topical(each=12)]
    command = f"sem-classify --lang tr --features {features} --report rows"
    rows = sh(command, as_tsv(documents)).records
    is_held = [row["fold"] == "4" for row in rows]
    sh.write("test.tsv", as_tsv([d for d, held in zip(documents, is_held, strict=True) if held]))
    rest = as_tsv([d for d, held in zip(documents, is_held, strict=True) if not held])
    tested = [float(row["score"]) for row in sh(f"{command} --test test.tsv", rest).records]
    held_out = [float(row["score"]) for row in rows if row["fold"] == "4"]
    assert tested == pytest.approx(held_out, abs=2e-4)


def test_folds_are_stratified_and_follow_the_seed(sh):
    first, again, other = (
        sh(f"sem-classify --report rows {options}", as_tsv(topical()))
        for options in ("", "-j 1", "--seed 1")
    )
    assert first.raw == again.raw != other.raw
    sizes = Counter((row["label"], row["fold"]) for row in first.records)
    assert len(sizes) == 30 and set(sizes.values()) == {2}


def test_split_works_stay_together(sh):
    rng, rows = random.Random(3), []
    for work in range(20):
        words = rare_words(rng, 30).split()
        chunks = (" ".join(rng.choices(words, k=40)) for _ in range(10))
        rows += [("ab"[work % 2], f"work{work}", chunk) for chunk in chunks]
    grouped = sh("sem-classify --report rows", as_tsv(rows, "label\tgroup\ttext")).records
    assert len({(row[1], found["fold"]) for row, found in zip(rows, grouped, strict=True)}) == 20
    assert sum(row["predicted"] == row["label"] for row in grouped) < 150
    assert accuracies(sh("sem-classify", as_tsv(rows, "label\tnote\ttext")))["svm"] == 100


def test_duplicates_never_straddle_a_fold(sh):
    rng = random.Random(4)
    texts = [("ab"[n % 2], rare_words(rng, 20)) for n in range(40)]
    copies = [(label, f"{text.upper()} !") for label, text in texts]
    result = sh("sem-classify --report rows", as_tsv(texts + copies))
    folds = [row["fold"] for row in result.records]
    assert folds[:40] == folds[40:] and "40 duplicates" in result.err


def test_reports_agree_with_scikit_learn(sh):
    rng = random.Random(5)
    noisy = [(rng.choice([label] * 4 + list(TOPICS)), text) for label, text in topical()]
    rows, [summary, *_], classes, confusion = (
        sh(f"sem-classify --report {report}", as_tsv(noisy)).records
        for report in ("rows", "summary", "classes", "confusion")
    )
    pair = [row["label"] for row in rows], [row["predicted"] for row in rows]
    assert float(summary["accuracy"]) == round(100 * metrics.accuracy_score(*pair), 2) < 100
    assert float(summary["macro_f1"]) == round(100 * metrics.f1_score(*pair, average="macro"), 2)
    *rates, sizes = metrics.precision_recall_fscore_support(*pair)
    for name, expected in zip(("precision", "recall", "f1"), rates, strict=True):
        assert [float(row[name]) for row in classes] == pytest.approx(100 * expected, abs=0.006)
    assert [int(row["total"]) for row in classes] == sizes.tolist()
    cells = [[int(row[label]) for label in TOPICS] for row in confusion]
    assert cells == metrics.confusion_matrix(*pair).tolist()


@pytest.mark.parametrize("classifier", ["svm", "nb"])
def test_marking_features(sh, classifier):
    command = f"sem-classify --features tfidf --report features --top 5 --classifier {classifier}"
    marks = sh(command, as_tsv(topical())).records
    for label, words in TOPICS.items():
        assert {row["feature"] for row in marks if row["label"] == label} == set(words)


def test_one_letter_words_count(sh):
    documents = as_tsv([("a", "o da geldi"), ("b", "kedi uyudu")])
    marks = sh("sem-classify --features tf --report features", documents).records
    assert {row["feature"] for row in marks if row["label"] == "a"} == {"o", "da", "geldi"}


def test_vocab_and_max_words_limit_the_terms(sh):
    sh.write("list.txt", "KEDİ\nelma\ndolar\n")
    command = "sem-classify --lang tr --report features --top 99"
    listed = sh(f"{command} --vocab list.txt", as_tsv(topical())).records
    assert [row["feature"] for row in listed] == ["kedi", "elma", "dolar"]
    commonest = sh(f"{command} --features frequent --max-words 8", as_tsv(topical())).records
    assert {row["feature"] for row in commonest} == set(COMMON)


def test_uneven_classes(sh):
    sh.write("train.tsv", as_tsv([*topical(), ("az", "gemi deniz"), ("az", "deniz liman")]))
    notes = sh("sem-classify train.tsv").err
    assert "using 3 folds, as a class has only 2 distinct examples" in notes
    assert "fewer distinct examples than the 3 folds, so some folds lack: az" in notes
    sh.write("test.tsv", as_tsv([("meyve", "elma armut kiraz"), ("yeni", "dolar faiz borsa")]))
    result = sh("sem-classify train.tsv --test test.tsv --report confusion")
    assert result.header == ["label", "meyve", "para", "yeni"] and "trained on" in result.err
    assert [row[1:] for row in result.rows] == [["1", "0", "0"], ["0", "0", "0"], ["0", "1", "0"]]


def test_length_baseline_sees_length(sh):
    rng = random.Random(6)
    rows = [(str(size), rare_words(rng, size + n % 5)) for size in (10, 60) for n in range(20)]
    assert accuracies(sh("sem-classify", as_tsv(rows)))["length"] == 100


def test_tokenised_input_equals_the_options(sh):
    sh.write("docs.tsv", as_tsv(topical()))
    command = "sem-classify --report rows --features tfidf,prefixes,pairs"
    piped = sh(f"sem-tokenize --stem prefix docs.tsv | {command}")
    direct = sh(f"{command} --stem prefix docs.tsv")
    assert accuracies(sh("sem-tokenize docs.tsv | sem-classify --folds 3"))["svm"] == 100
    assert piped.out == direct.out
    assert "raw text" in sh.fails("sem-tokenize docs.tsv | sem-classify --features chars")


def test_labels_may_come_from_a_list(sh):
    documents = topical()
    sh.write("labels.tsv", "".join(f"{n}\t{d[0]}\n" for n, d in enumerate(documents[:-5], 1)))
    result = sh("sem-classify --labels labels.tsv", "\n".join(text for _, text in documents))
    assert result.records[0]["total"] == "55" and "5 rows without a label" in result.err


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ("", "no words"),
        ("kedi köpek\nelma armut\n", "nothing has a label"),
        ("label\ttext\na\tkedi\na\telma\n", "two classes"),
        ("label\ttext\na\tkedi\na\tkedi\nb\telma\n", "none can be held out"),
    ],
)
def test_bad_input(sh, documents, message):
    assert message in sh.fails("sem-classify", documents)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--classifier bayes", "--classifier has no 'bayes'"),
        ("--features letters", "--features has no 'letters'"),
        ("--features space", "no space"),
        ("--features tf -s space.npz", "--space applies only with --features space"),
        ("--neighbours 3", "--neighbours applies only to --classifier knn"),
        ("--classifier nb --cost 2", "--cost applies only to --classifier svm"),
        ("--cost nan", "--cost nan is out of range"),
        ("--classifier all --save model.npz", "--save applies only to one classifier"),
        ("--classifier nb,svm --report confusion", "--report applies only to one classifier"),
        ("--folds 1", "too few --folds"),
        ("--folds 0", "too few --folds"),
        ("--folds 5 --test other.tsv", "--folds applies only without --test"),
        ("--test -", "standard input can be read only once"),
        ("--top 3 --report confusion", "--top applies only to other reports"),
        ("--features style,tf", "style is a whole recipe"),
        ("--classifier nb --unlabelled more.txt", "--unlabelled applies only to --classifier svm"),
        ("--step 5", "give --sample too"),
        ("--model model.npz --classifier nb", "--classifier applies only to training"),
        ("--save same -o same", "are the same file"),
    ],
)
def test_options_that_make_no_sense(sh, options, cause):
    assert cause in sh.fails(f"sem-classify {options}", as_tsv(topical()), status=2)


def test_news_topics(sh, data):
    news = data / "tr" / "1150haber"
    result = sh(f"sem-classify {news}/train --test {news}/test --encoding cp1254")
    assert accuracies(result)["svm"] >= 97


def test_columnists(sh, data):
    assert accuracies(sh(f"sem-classify {data}/tr/630koseyazisi.tsv"))["svm"] >= 97.5


def test_reporters(sh, data):
    result = sh(f"sem-classify {data}/en/c50/train --test {data}/en/c50/test")
    assert accuracies(result)["svm"] >= 74.5
