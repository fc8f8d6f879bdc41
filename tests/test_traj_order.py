"""sem-traj --order, against counting in every shuffle, and on authors who differ only in order."""

from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest
from support import as_lines
from test_traj import SQUARE, random_space

from semtools.trajectories.regions import broad_regions, fine_regions

BINS = [1, 2, 3, 4, 5, 7, 9, 11, 14, 17, 21, 26, 32, 40, 54, 79]
MARKS = ("<.>", "<,>", "<?>")


def naive_shares(points):
    """By column, where every word is common and has a fine and a broad region to itself."""
    shares = Counter()
    for step in pairwise(points):
        (band1, band2), (broad1, broad2) = (
            [point if point in MARKS else name.format(point) for point in step]
            for name in ("<common>", "~~{}")
        )
        names = [f"{broad1} {broad2}"]
        names += [f"{band1} {step[1]}"] * (step[1] not in MARKS)
        names += [f"{step[0]} {band2}"] * (step[0] not in MARKS)
        shares.update(dict.fromkeys(names, 1 / (len(points) - 1)))
    for name, marks in (("sentence", MARKS[:1]), ("clause", MARKS[:2])):
        for start, stop in pairwise(n for n, point in enumerate(points) if point in marks):
            if bins := [least for least in BINS if least < stop - start]:
                shares[f"{name}{bins[-1]}"] += 1 / len(points)
    return shares


def order(sh, text, options=""):
    result = sh(f"sem-traj -s space.txt --order {options}", text)
    return result.header[1:], result.dense[1]


def test_equals_the_excess_over_every_shuffle(sh):
    sh.write("space.txt", "a 1 0 0\nb 0 1 0\nc 0 0 1\n")
    points = ["a", "<.>", "b", "<?>", "<,>", "a", "<.>"]
    columns, [values] = order(sh, "A! B zzz, a!")
    shuffles = Counter()
    for shuffle in permutations(points):
        shuffles.update(naive_shares(shuffle))
    shares = naive_shares(points)
    p, q = (np.array([each[name] for name in columns]) for each in (shares, shuffles))
    q /= 5040
    assert {"a <.>", "<,> a", "~~b <?>", "sentence4", "clause1"} <= set(shares) & set(columns)
    assert len(set(columns)) == len(columns) == 2 * 3 * 3 + 6 * 6 - 4 + 2 * 16
    np.testing.assert_allclose(values, (p - q) / np.sqrt(q + 0.002), atol=6e-5)


def test_long_sentences_have_the_mean_0_when_shuffled(sh):
    sh.write("space.txt", SQUARE)
    rng, tokens = np.random.default_rng(0), ["b"] * 190 + ["<.>"] * 6 + ["<,>"] * 4
    columns, values = order(
        sh, as_lines(rng.permutation(tokens) for _ in range(1500)), "--pretokenized"
    )
    spans = values[:, columns.index("sentence1") :]
    assert spans.std(axis=0).min() > 0
    assert (abs(spans.mean(axis=0)) < 4 * spans.std(axis=0) / 1500**0.5).all()


def test_a_text_longer_than_any_buffer(sh):
    sh.write("space.txt", "a 1 0\nb 0 1\n")
    columns, values = order(sh, "a b a b\n" + "a a b! " * 150_000 + "\na b a b\n")
    assert (values[0] == values[2]).all()
    # A quarter of the steps, against 1/2 * 1/4 by chance; and 1/4 * (3/4)^3 * 1/4 for the span.
    for name, chance in (("~~a ~~b", 1 / 8), ("sentence3", 27 / 1024)):
        expected = (0.25 - chance) / (chance + 0.002) ** 0.5
        assert values[1, columns.index(name)] == pytest.approx(expected, abs=1e-4)


def test_short_texts_and_samples(sh):
    sh.write("space.txt", SQUARE)
    assert not order(sh, "b\n\nzzz\n")[1].any()
    samples = order(sh, "b zzz, c d! B c", "--sample 4 --step 2")[1]
    assert (samples == order(sh, "b zzz, c d!\nc d! b c")[1]).all()


def test_keys_that_differ_in_case_get_columns_of_their_own(sh):
    sh.write("space.txt", "the 1 0\nThe 0 1\ncat 1 1\n")
    columns, _ = order(sh, "The cat, the cat")
    assert len(set(columns)) == len(columns) and "<.> the#2" in columns


def test_regions_are_groups_of_like_words_named_by_the_commonest():
    rng, words = np.random.default_rng(0), [f"w{n}" for n in range(6000)]
    for regions, count, own in ((broad_regions, 16, 0), (fine_regions, 128, 128)):
        groups = np.arange(6000) % count
        vectors = np.eye(count)[groups] + rng.normal(scale=0.01, size=(6000, count))
        of_point, names = regions(words, vectors)
        assert of_point[:6000].tolist() == [*range(own), *(own + groups[own:])]
        assert [name.lstrip("~") for name in names[:-3]] == words[: own + count]


def test_authors_who_use_the_same_words_in_another_order(sh):
    random_space(sh, words=400)
    rng, lines = np.random.default_rng(0), {"real": [], "shuffled": []}
    for author in ("ann", "bob") * 20:
        pairs = np.c_[rng.integers(5, size=60), rng.integers(300, 400, size=60)]
        pairs = [[f"w{word}" for word in pair[:: 1 if author == "ann" else -1]] for pair in pairs]
        for name, words in (("real", pairs), ("shuffled", rng.permuted(pairs, axis=1))):
            lines[name].append(f"{author}\t{', '.join(map(' '.join, words))}\n")
    real, shuffled = (
        float(
            sh(
                "sem-traj -s space.txt --order | sem-classify", "label\ttext\n" + "".join(texts)
            ).records[0]["accuracy"]
        )
        for texts in lines.values()
    )
    assert real == 100 and shuffled < 70
