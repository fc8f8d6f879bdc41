"""--extended and --order on real columns: they tell authors, and by what."""

import random
from statistics import mean

import pytest
from support import Shell


@pytest.fixture(scope="module")
def columns(data, tmp_path_factory):
    """A shell whose folder holds space.npz, and each column's author and words."""
    sh = Shell(tmp_path_factory.mktemp("authors"))
    sh(f"sem-cooc -w 2 --max-words 30000 '{data}/tr/news.txt' | sem-embed -d 100 -o space.npz")
    source = f"'{data}/tr/630koseyazisi.tsv'"
    authors = [record["label"] for record in sh(f"sem-tokenize {source}").records]
    texts = map(str.split, sh(f"sem-tokenize --plain {source}").out.splitlines())
    return sh, list(zip(authors, texts, strict=True))


def accuracy(sh, option, texts):
    table = "label\ttext\n" + "".join(f"{label}\t{' '.join(words)}\n" for label, words in texts)
    report = sh(f"sem-traj -s space.npz {option} | sem-classify", table).records
    return next(float(row["accuracy"]) for row in report if row["classifier"] == "svm")


def test_eight_authors(columns):
    sh, texts = columns
    authors = sorted({author for author, _ in texts})
    sets = [random.Random(seed).sample(authors, 8) for seed in range(4)]
    scores = [accuracy(sh, "--extended", [t for t in texts if t[0] in some]) for some in sets]
    assert mean(scores) >= 80


def test_two_authors_who_differ_only_in_length(columns):
    sh, texts = columns
    long_enough = [words for _, words in texts if len(words) >= 400]
    extended, plain = [], []
    for rng in map(random.Random, range(4)):
        excerpts = []
        for words, size in zip(rng.sample(long_enough, 70), [100, 400] * 35, strict=True):
            start = rng.randrange(len(words) - size + 1)
            excerpts.append((size, words[start : start + size]))
        extended.append(accuracy(sh, "--extended", excerpts))
        plain.append(accuracy(sh, "", excerpts))
    assert 40 <= mean(extended) <= 60
    # The lecture's columns do tell length, so these texts can show a leak.
    assert mean(plain) >= 75


def test_order_tells_eight_authors_until_their_words_are_shuffled(columns, data):
    sh, _ = columns
    sh(f"sem-cooc -w 1 '{data}/tr/news.txt' | sem-embed -d 50 -o space1.npz")
    header, *lines = sh(f"sem-tokenize '{data}/tr/630koseyazisi.tsv'").out.splitlines()
    rows, rng = [line.split("\t") for line in lines], random.Random(0)
    authors = sorted({author for _, author, _ in rows})[1::2][:8]
    scores = []
    for arrange in (list, lambda tokens: rng.sample(tokens, len(tokens))):
        texts = [f"{n}\t{a}\t{' '.join(arrange(t.split()))}" for n, a, t in rows if a in authors]
        command = "sem-classify --features traj-order -s space1.npz"
        scores.append(float(sh(command, "\n".join([header, *texts, ""])).records[0]["accuracy"]))
    assert scores[0] >= 86 and scores[1] <= 20
