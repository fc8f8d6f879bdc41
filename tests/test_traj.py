import numpy as np
import pytest
from support import as_lines, random_documents

import semtools

SERIES = ("d1", "d2", "d3", "a12", "a23")
SQUARE = "a 0 0\nb 3 0\nc 3 4\nd 0 4\n"


def angles(before, middle, after):
    back, on = before - middle, after - middle
    sizes = np.sqrt((back**2).sum(1) * (on**2).sum(1))
    cosines = (back * on).sum(1)[sizes > 0] / sizes[sizes > 0]
    return np.arccos(cosines.clip(-1, 1)) / np.pi


def naive_histograms(path, raw_counts=False):
    distances = [np.linalg.norm(path[lag:] - path[:-lag], axis=1) for lag in (1, 2, 3)]
    turns = [angles(path[:-2], path[1:-1], path[2:]), angles(path[:-3], path[2:-1], path[3:])]
    features = []
    for series in distances + turns:
        if not len(series):
            centres, counts = np.zeros(10), np.zeros(10)
        elif np.ptp(series) < 1e-12:
            centres, counts = np.full(10, series[0]), np.eye(10)[0] * len(series)
        else:
            counts, edges = np.histogram(series, 10)
            centres = (edges[1:] + edges[:-1]) / 2
        features += [centres, counts if raw_counts else counts / max(len(series), 1)]
    return np.concatenate(features)


def naive_extended(path):
    """By column name, for a space of 40 dimensions."""

    def mean(values):
        return values.sum() / max(len(values), 1)

    steps = np.diff(path, axis=0)
    sizes = np.linalg.norm(steps[:, :32], axis=1, keepdims=True)
    headings = steps[:, :32] / np.where(sizes, sizes, 1)
    features = {f"centre{axis + 1}": mean(path[:, axis]) for axis in range(40)}
    features |= {f"stride{axis + 1}": mean(abs(steps[:, axis])) for axis in range(40)}
    for low, high in zip(*np.triu_indices(32), strict=True):
        features[f"heading{low + 1}_{high + 1}"] = mean(headings[:, low] * headings[:, high])
    for lag in (1, 2, 4, 8, 16):
        moves = path[lag:] - path[:-lag]
        features[f"return{lag}"] = mean(~moves.any(axis=1))
        for depth in (2, 8, 32, 40):
            features[f"reach{lag}_{depth}"] = mean(np.linalg.norm(moves[:, :depth], axis=1))
    starts = [max(min(start, len(path) - 50), 0) for start in range(0, max(len(path), 1), 50)]
    return np.mean([naive_histograms(path[start : start + 50]) for start in starts], 0), features


def random_space(sh, words=22, width=7):
    """Writes space.txt, and returns a function from words to their path."""
    vectors = np.random.default_rng(width).normal(size=(words, width)).astype(np.float32)
    known = {f"w{row}": vector for row, vector in enumerate(vectors.tolist())}
    sh.write("space.txt", as_lines([word, *map(repr, vector)] for word, vector in known.items()))
    return lambda text: np.array([known[w] for w in text if w in known]).reshape(-1, width)


def test_a_walk_round_a_rectangle_by_hand(sh):
    sh.write("space.txt", SQUARE)
    result = sh("sem-traj -s space.txt", "a b c d\n")
    names = [f"{s}_{part}{n}" for s in SERIES for part in ("value", "freq") for n in range(1, 11)]
    assert result.header == ["id", *names]
    d1, d2, d3, a12, a23 = result.dense[1].reshape(5, 2, 10)
    first_bin = np.eye(10)[0]
    assert d1[0] == pytest.approx(np.arange(3.05, 4, 0.1))
    assert d1[1] == pytest.approx([2 / 3, *[0] * 8, 1 / 3])
    for series, value in ((d2, 5), (d3, 4), (a12, 0.5), (a23, np.arccos(0.6) / np.pi)):
        assert series == pytest.approx(np.array([[value] * 10, first_bin]))


@pytest.mark.parametrize(("width", "option"), [(2, ""), (7, "--raw-counts"), (100, "")])
def test_equals_numpy_histogram(sh, width, option):
    path_of = random_space(sh, width=width)
    texts = random_documents(width, documents=80, longest=70)
    _, values = sh(f"sem-traj -s space.txt {option}", as_lines(texts)).dense
    expected = [naive_histograms(path_of(text), bool(option)) for text in texts]
    np.testing.assert_allclose(values, expected, atol=1e-7)


def test_values_on_bin_edges_fall_as_in_numpy(sh):
    sh.write("space.txt", "".join(f"w{place} {place} 0\n" for place in range(25)))
    texts = random_documents(1, documents=200, longest=30)
    _, values = sh("sem-traj -s space.txt --raw-counts", as_lines(texts)).dense
    paths = [np.array([[float(word[1:]), 0] for word in text]) for text in texts]
    np.testing.assert_allclose(values, [naive_histograms(p, True) for p in paths], atol=1e-9)


def test_extended_equals_its_definition(sh):
    path_of = random_space(sh, width=40)
    texts = [*random_documents(3, documents=12, longest=180), [], ["w1"], ["w1", "w2"] * 25]
    result = sh("sem-traj -s space.txt --extended", as_lines(texts))
    for text, values in zip(texts, result.dense[1], strict=True):
        lectures, ours = naive_extended(path_of(text))
        np.testing.assert_allclose(values[:100], lectures, atol=1e-7)
        assert dict(zip(result.header[101:], values[100:], strict=True)) == pytest.approx(ours)


def test_raw_counts_stay_whole_beside_the_extended_features(sh):
    random_space(sh)
    texts = as_lines(random_documents(4, longest=200))
    counts, extended, both = (
        sh(f"sem-traj -s space.txt {options}", texts).dense[1]
        for options in ("--raw-counts", "--extended", "--raw-counts --extended")
    )
    assert (both == np.hstack([counts, extended[:, 100:]])).all()


def test_a_text_longer_than_any_buffer(sh):
    path_of = random_space(sh, width=3)
    long = [f"w{word}" for word in np.random.default_rng(0).integers(25, size=900_000)]
    texts = [["w1", "w2", "w3", "w5"], long, ["w4", "w2", "w9", "w1", "w0"], long[:400_000]]
    sh.write("texts.txt", as_lines(texts))
    command = "sem-traj -s space.txt texts.txt --raw-counts --extended --lengths"
    result = sh(command)
    assert [int(record["length"]) for record in result.records] == list(map(len, texts))
    for text, values, record in zip(texts, result.dense[1], result.records, strict=True):
        path = path_of(text)
        np.testing.assert_allclose(values[:100], naive_histograms(path, True), atol=1e-7, rtol=0)
        reach = np.linalg.norm(path[16:] - path[:-16], axis=1)
        assert float(record["reach16_3"]) == pytest.approx(reach.sum() / max(len(reach), 1), 1e-9)
    assert sh(f"{command} -j 1").raw == result.raw
    _, samples = sh("sem-traj -s space.txt texts.txt --sample 300000").dense
    runs = [path_of(long)[start : start + 300_000] for start in (0, 300_000, 0)]
    np.testing.assert_allclose(samples, list(map(naive_histograms, runs)), atol=1e-7)
    last = sh("sem-traj -s space.txt texts.txt --path | tail -n 1").out.split("\t")
    assert last[:2] == ["4", str(len(path_of(texts[3])))]


def test_flat_paths(sh):
    line = [f"p{place}" for place in range(9)]
    points = "".join(f"p{place} {place * 0.1} {place * 0.7}\n" for place in range(9))
    sh.write("space.txt", SQUARE + points)
    texts = as_lines([["a"] * 5, list("ababa"), line])
    still, swinging, straight = sh("sem-traj -s space.txt", texts).dense[1].reshape(3, 5, 2, 10)
    assert not still[:, 0].any() and still[:, 1, 0].tolist() == [1, 1, 1, 0, 0]
    assert swinging[:, 0].tolist() == [[value] * 10 for value in (3, 0, 3, 0, 0)]
    assert swinging[:, 1, 0].tolist() == [1, 1, 1, 1, 0]
    assert straight[:, 1, 0].tolist() == [1] * 5
    assert straight[3:, 0] == pytest.approx(1)
    assert np.isfinite(sh("sem-traj -s space.txt --extended", texts).dense[1]).all()


@pytest.mark.parametrize("option", ["", "--extended"])
def test_short_texts_keep_their_rows_and_are_named(sh, option):
    sh.write("space.txt", SQUARE)
    texts = "id\ttext\nnone\tzzz\nfull\ta b c d a\none\ta zzz\nthree\ta b c\nblank\t\n"
    result = sh(f"sem-traj -s space.txt {option}", texts)
    ids, values = result.dense
    assert ids == ["none", "full", "one", "three", "blank"]
    assert "fewer than 4 known words: none, one, three, blank" in result.err
    assert not values[[0, 2, 4]].any()
    assert (values[1] == sh(f"sem-traj -s space.txt {option}", "a b c d a").dense[1]).all()


def test_lengths_count_unknown_words_but_not_punctuation(sh):
    sh.write("space.txt", SQUARE)
    texts = "id\tlabel\tgroup\ttext\nx\tL\tG\ta, b zzz c. D a!\n"
    assert sh("sem-traj -s space.txt", texts).header[:4] == ["id", "label", "group", "d1_value1"]
    result = sh("sem-traj -s space.txt --lengths", texts)
    assert result.rows[0][:4] == ["x", "L", "G", "6"]
    sh("sem-traj -s space.txt -o out.npz", texts)
    assert np.load(sh.folder / "out.npz")["fact_length"].tolist() == [6]
    assert (sh.load("out.npz")[2] == result.dense[1]).all()


def test_samples_are_equal_and_grouped_by_source(sh):
    sh.write("space.txt", SQUARE)
    sh.write("in/ann/one.txt", "a b c d zzz d b a c a")
    sh.write("in/bob/short.txt", "a b")
    sh.write("in/bob/two.txt", "c c a b")
    result = sh("sem-traj -s space.txt --sample 4 in")
    sources = [record["group"] for record in result.records]
    assert [record["label"] for record in result.records] == ["ann", "ann", "bob"]
    assert sources[0] == sources[1] != sources[2]
    assert result.dense[0] == [f"{s}#{n}" for s, n in zip(sources, (1, 2, 1), strict=True)]
    assert "short.txt" in result.err
    _, expected = sh("sem-traj -s space.txt", "a b c d\nd b a c\nc c a b\n").dense
    assert (result.dense[1] == expected).all()
    grouped = sh("sem-traj -s space.txt --sample 4", "id\tgroup\ttext\nx\tbook\ta b c d\n")
    assert grouped.rows[0][:2] == ["x#1", "book"]
    assert "smaller --sample" in sh.fails("sem-traj -s space.txt --sample 10 in")


def test_the_raw_path(sh):
    sh.write("space.txt", SQUARE)
    result = sh("sem-traj -s space.txt --path", "B zzz c\n\nd\n")
    assert result.header == ["id", "step", "word", "dim1", "dim2"]
    assert result.rows == [
        ["1", "1", "b", "3.0", "0.0"],
        ["1", "2", "c", "3.0", "4.0"],
        ["3", "1", "d", "0.0", "4.0"],
    ]


def test_documents_are_normalised_as_the_space_was(sh):
    sh.write("corpus.txt", "kedi köpek ışık elma kedi ışık kral köpek elma kral kedi\n")
    sh("sem-cooc --lang tr --stem lemma -w 1 corpus.txt | sem-embed -d 3 -o space.npz")
    sh.write("new.txt", "KEDİLER IŞIK köpekler elmalar\nkedi ışık köpek elma\n")
    result = sh("sem-traj -s space.npz new.txt")
    assert result.rows[0][1:] == result.rows[1][1:] and "100.0%" in result.err
    for command in (
        "sem-tokenize --lang tr --stem lemma new.txt | sem-traj -s space.npz",
        "cat space.npz | sem-traj new.txt",
        "SEM_SPACE=space.npz sem-traj < new.txt",
    ):
        assert sh(command).rows == result.rows
    assert "stem=lemma" in sh.fails("sem-tokenize --lang tr new.txt | sem-traj -s space.npz")


def test_refusals(sh):
    sh.write("space.txt", SQUARE)
    assert "no space" in sh.fails("sem-traj", "a b", status=2)
    assert "sem-traj" in sh.fails("sem-traj -s space.txt", "")
    sh("sem-cooc -o counts.npz", "a b c")
    assert "sem-embed" in sh.fails("sem-traj -s counts.npz", "a b")
    for option in ("--extended", "--raw-counts", "--lengths", "--npz"):
        assert option in sh.fails(f"sem-traj -s space.txt --path {option}", "a b", status=2)


@pytest.mark.parametrize("lengths", [False, True])
@pytest.mark.parametrize("name", ["x.tsv", "x.csv", "x.npz"])
def test_the_library_writes_the_bytes_of_the_command(sh, name, lengths):
    sh.write("space.txt", SQUARE)
    sh.write("texts.txt", "a b c d a\nb a d c z\n")
    sh(f"sem-traj -s space.txt texts.txt -o {name} {'--lengths' * lengths}")
    texts, space, output = (sh.folder / each for each in ("texts.txt", "space.txt", f"py-{name}"))
    table = semtools.traj(texts, space=space, lengths=lengths, output=output)
    assert output.read_bytes() == (sh.folder / name).read_bytes()
    assert table.row_statistics["length"].tolist() == [5, 5]
