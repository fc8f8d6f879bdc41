"""sem-traj --flow, against the plain formulas."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from support import as_lines, random_documents
from test_traj import SQUARE, random_space

import semtools

COLUMNS = [
    "coherence",
    "coherence_min",
    "coherence2",
    "tangentiality",
    "forward_flow",
    "speed",
    "volume",
]


def naive_volume(points):
    """By Titterington's multiplicative rule, which shares nothing with Khachiyan's."""
    centred = points - points.mean(axis=0)
    _, sizes, axes = np.linalg.svd(centred, full_matrices=False)
    if not (rank := (sizes > 1e-6).sum()):
        return 0
    flat = centred @ axes[:rank].T
    lifted, weights = np.c_[flat, np.ones(len(flat))], np.full(len(flat), 1 / len(flat))
    for _ in range(400):
        moments = (lifted.T * weights) @ lifted
        weights *= (lifted @ np.linalg.inv(moments) * lifted).sum(axis=1) / (rank + 1)
    return np.sqrt(rank) * np.linalg.det(moments) ** (0.5 / rank)


def naive_circuitousness(points):
    last, distances = len(points) - 1, cdist(points, points)
    routes = np.array([(0, *inner, last) for inner in permutations(range(1, last))])
    lengths = distances[routes[:, :-1], routes[:, 1:]].sum(axis=1)
    return lengths[0] / lengths.min() if lengths.min() else 1


def naive_means(points):
    units = points / np.linalg.norm(points, axis=1, keepdims=True)
    near, far = ((units[lag:] * units[:-lag]).sum(axis=1) for lag in (1, 2))
    slope = np.polyfit(np.arange(1, len(units)), units[1:] @ units[0], 1)[0]
    flow = np.mean([1 - (units[:place] @ units[place]).mean() for place in range(1, len(units))])
    speed = np.linalg.norm(np.diff(points, axis=0), axis=1).mean()
    return [near.mean(), near.min(), far.mean(), slope, flow, speed]


def sif_mean(path_of, words):
    shares = 1 / np.arange(1, 23) / (1 / np.arange(1, 23)).sum()
    weights = [1e-3 / (1e-3 + shares[int(word[1:])]) for word in words]
    return np.average(path_of(words), axis=0, weights=weights)


def flow(sh, options, text):
    return sh(f"sem-traj -s space.txt --flow {options}", text).dense[1]


def test_a_walk_across_a_rectangle_by_hand(sh):
    sh.write("space.txt", "a 3 4\nb -3 -4\nc -3 4\nd 3 -4\n")
    result = sh("sem-traj -s space.txt --flow", "A. B. Zzz. C. D.".replace(".", "!"))
    assert result.header == ["id", *COLUMNS, "circuitousness"]
    # The ellipse has the radii 3√2 and 4√2. The shortest route is a c b d.
    means = [-2.28 / 3, -1, 0.28, 0.36, (2 + 1 + 4 / 3) / 3, 28 / 3]
    [values] = result.dense[1]
    assert values[[*range(6), 7]] == pytest.approx([*means, 28 / 20])
    assert values[6] == pytest.approx(24**0.5, 1e-3)


@pytest.mark.parametrize(("points", "width"), [("sentence", 30), ("word", 3), ("3", 5)])
def test_equals_the_formulas(sh, points, width):
    path_of = random_space(sh, width=width)
    texts, paths = [], []
    for seed in range(24):
        count = 3 + seed % 8
        sentences = random_documents(seed, documents=count, words=22, longest=6)
        words = random_documents(seed, documents=40, words=22, longest=1)
        words = [word for [word] in words]
        if points == "word":
            sentences = [[word] for word in words[:count]]
        elif points == "3":
            sentences = [words[start : start + 3] for start in range(0, 3 * count, 3)]
        text = "! ".join(", zzz ".join(sentence) for sentence in sentences)
        texts.append([text + " w1 w2" * (points == "3")])
        paths.append(np.array([sif_mean(path_of, sentence) for sentence in sentences]))
    for path, values in zip(paths, flow(sh, f"--points {points}", as_lines(texts)), strict=True):
        assert values[:6] == pytest.approx(naive_means(path), abs=1e-6)
        assert values[6] == pytest.approx(naive_volume(path), 2.5e-3)
        assert values[7] == pytest.approx(naive_circuitousness(path), 1e-6)


def test_the_search_for_a_route_unravels_points_on_an_arc(sh):
    angles = np.linspace(0, 5, 60)
    points = np.c_[np.cos(angles), np.sin(angles)]
    sh.write("space.txt", "".join(f"p{n} {x} {y}\n" for n, (x, y) in enumerate(points)))
    routes = [[0, *np.random.default_rng(seed).permutation(58) + 1, 59] for seed in range(5)]
    values = flow(sh, "--points word", as_lines([f"p{n}" for n in route] for route in routes))
    shortest = values[:, 5] * 59 / values[:, 7]
    assert shortest == pytest.approx(59 * np.linalg.norm(points[1] - points[0]), 1e-5)


def test_a_long_text_has_the_mean_shape_of_its_stretches(sh):
    path_of = random_space(sh, words=200, width=6)
    words = [f"w{word}" for word in np.random.default_rng(0).integers(200, size=600)]
    stretches = [words[:256], words[256:512], words[-256:]]
    whole, *parts = flow(sh, "--points word", as_lines([words, *stretches]))
    assert whole[:6] == pytest.approx(naive_means(path_of(words)), abs=1e-6)
    assert whole[6:] == pytest.approx(np.mean(parts, axis=0)[6:])
    assert parts[0][6] == pytest.approx(naive_volume(path_of(stretches[0])), 2.5e-3)


def test_a_text_longer_than_any_buffer(sh):
    path_of = random_space(sh, width=3)
    words = [f"w{word}" for word in np.random.default_rng(0).integers(22, size=300_000)]
    points = np.array([sif_mean(path_of, words[n : n + 7000]) for n in range(0, 294_000, 7000)])
    values = flow(sh, "--points 7000", as_lines([words[:21_000], words, words[:21_000]]))
    assert values[1, :6] == pytest.approx(naive_means(points), abs=1e-7)
    assert (values[0] == values[2]).all()


def test_short_and_still_texts(sh):
    sh.write("space.txt", SQUARE)
    texts = "id\ttext\nnone\tzzz\none\tb c\ntwo\tb! d\nstill\tb! b! b! b\norigin\ta! b! a\n"
    result = sh("sem-traj -s space.txt --flow", texts)
    assert "3 documents with fewer than 3 points: none, one, two; --points word" in result.err
    assert [row[1:] for row in result.rows] == [
        [""] * 8,
        [""] * 8,
        ["0.0", "0.0", "", "", "1.0", "5.0", "2.5", "1.0"],
        ["1.0", "1.0", "1.0", "0.0", "0.0", "0.0", "0.0", "1.0"],
        ["0.0", "0.0", "0.0", "0.0", "1.0", "3.0", "1.5", "1.0"],
    ]
    for form in ("--tsv", "--npz"):
        piped = sh(f"sem-traj -s space.txt --flow {form} | sem-cluster -k 2", texts)
        assert [row[0] for row in piped.rows] == ["still", "origin"]
        assert "leaving out 3 texts too short to measure: none, one, two" in piped.err
    assert sh("sem-convert --to npz | sem-convert --tsv", result.raw).rows == result.rows
    assert sh("sem-convert --to word2vec", result.raw).out.startswith("2 8\n")
    assert "every text is too short" in sh.fails("head -n 3 | sem-cluster", result.raw)
    table = semtools.traj(["b", "b! b! b", "a! b! a"], space=sh.folder / "space.txt", flow=True)
    assert np.isnan(table.to_numpy()[0]).all()
    assert len(semtools.cluster(table, clusters=2).to_pandas()) == 2


def test_samples_and_the_library(sh):
    sh.write("space.txt", SQUARE)
    samples = flow(sh, "--points word --sample 4 --step 2", "b zzz c d b c")
    assert (samples == flow(sh, "--points 1", "b c d\nc d b c")).all()
    table = semtools.traj(["b c d"], space=sh.folder / "space.txt", flow=True, points=1)
    assert table.to_numpy() == pytest.approx(samples[:1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--points word", "--points applies only to --flow"),
        ("--flow --points 0", "give word, sentence or a number"),
        ("--flow --points line", "--points has no 'line'"),
        ("--flow --order", "give one of them"),
        ("--flow --extended", "--extended applies only without"),
        ("--order --raw-counts", "--raw-counts applies only without"),
        ("--flow --path", "--flow applies only to features"),
        ("--step 3", "give --sample too"),
    ],
)
def test_refusals(sh, options, cause):
    sh.write("space.txt", SQUARE)
    assert cause in sh.fails(f"sem-traj -s space.txt {options}", "a b", status=2)
