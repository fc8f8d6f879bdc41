"""Neighbour lists: rare words held back, and the thesaurus that multiplies each pair once."""

import numpy as np
import pytest
import scipy.sparse

import semtools
from semtools.similarity.rarity import Rarity
from semtools.similarity.thesaurus import thesaurus
from semtools.sparse.csr import Csr
from semtools.table import Table

WORDS = 3100


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)


def lists_of(report):
    lists = {}
    for query, word, *_ in report:
        lists.setdefault(query, []).append(word)
    return lists


@pytest.mark.parametrize("is_weighed", [False, True])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_thesaurus_equals_a_stable_sort(is_sparse, is_weighed):
    """Small whole numbers multiply exactly, and tie often."""
    rng, size, k = np.random.default_rng(0), 1700 if not is_sparse else 4700, 7
    shares = np.r_[[0.5] * 4, [0.02] * 40] if is_sparse else np.full(9, 0.8)
    values = rng.integers(1 if is_sparse else -3, 4, (size, len(shares)))
    values = (values * (rng.random(values.shape) < shares) / 16).astype(np.float32)
    rarity = Rarity.of(rng.choice([4, 16, 400], size)) if is_weighed else None
    blocks = thesaurus(Csr.of(values) if is_sparse else values, k, rarity)
    rows, columns, scores = map(np.concatenate, zip(*blocks, strict=True))
    for row in range(0, size, 13):
        products = values @ values[row]
        keys = products.astype(float) * (rarity.weights(row, np.arange(size)) if rarity else 1)
        order = np.argsort(-keys, kind="stable")
        order = order[(order != row) & ((products[order] > 0) | (not is_sparse))][:k]
        assert columns[rows == row].tolist() == order.tolist()
        assert scores[rows == row].tolist() == products[order].tolist()


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(1)
    shares = 1 / np.arange(10, WORDS + 10)
    pairs = rng.choice(WORDS, (2, 150_000), p=shares / shares.sum())
    matrix = scipy.sparse.coo_array((np.ones(pairs.shape[1], np.int32), pairs), (WORDS, WORDS))
    words, matrix = [f"w{n}" for n in range(WORDS)], matrix + matrix.T
    frequency = {"frequency": matrix.sum(axis=1).astype(np.int64) // 2}
    settings = {"lang": "en", "stem": "none"}
    return Table("counts", Csr.of(matrix), words, words, settings, row_statistics=frequency)


@pytest.fixture(scope="module")
def space(counts):
    return semtools.embed(counts, dimensions=8, method="ppmi")


def test_neighbours_in_counts_are_chosen_by_weight_and_listed_by_cosine(counts):
    cells, asked = counts.to_numpy().astype(np.float32), [3, 200, 3000]
    sums = cells.sum(axis=1)
    vectors = unit(np.log(np.maximum(cells * sums.sum() / np.outer(sums, sums), 1)))
    whole = lists_of(semtools.sim(counts, top=5))
    for row in asked:
        cosines = vectors @ vectors[row]
        cosines[row] = 0
        chosen = np.argsort(-cosines * sums / (sums + min(1.75 * sums[row] ** 0.5, 200)))[:10]
        chosen = chosen[np.argsort(-cosines[chosen])][:5]
        found = semtools.sim(counts, f"w{row}", top=5)
        assert found["word"].tolist() == whole[f"w{row}"] == [f"w{n}" for n in chosen]
        np.testing.assert_allclose(found["score"], cosines[chosen], atol=1e-5)
        assert found["frequency"].tolist() == (sums[chosen] // 2).tolist()


def test_a_space_ranks_alike_in_npz_and_tsv_and_plainly_in_other_formats(sh, space):
    semtools.save(space, sh.folder / "space.npz")
    sh("sem-convert space.npz -o space.tsv; sem-convert space.npz -o space.vec")
    npz, tsv, foreign = (
        sh(f"sem-sim -s space.{end} -k 10 w1 w50 w900") for end in ("npz", "tsv", "vec")
    )
    assert npz.header == [*tsv.header, "frequency"] and [r[:3] for r in npz.rows] == tsv.rows
    cosines = unit(space.to_numpy()) @ unit(space.to_numpy())[[1, 50, 900]].T
    nearest = np.argsort(-cosines, axis=0)[1:11].T.ravel()
    assert [row[1] for row in foreign.rows] == [f"w{n}" for n in nearest]
    assert sh("sem-sim -s space.tsv -k 10 w1 w50 w900 --rare").rows == foreign.rows
    assert np.mean([int(row[1][1:]) for row in tsv.rows]) < nearest.mean() / 2


def test_a_thesaurus_agrees_with_look_ups(space):
    asked = space.rows[::40]
    whole = lists_of(semtools.sim(space, top=6))
    assert lists_of(semtools.sim(space, words=asked, top=6)) == {
        word: whole[word] for word in asked
    }


def test_a_list_is_the_start_of_every_longer_one(space):
    asked = space.rows[::40]
    longest = lists_of(semtools.sim(space, words=asked, top=25))
    for k in (1, 3, 10, 12):
        shorter = lists_of(semtools.sim(space, words=asked, top=k))
        assert shorter == {word: found[:k] for word, found in longest.items()}
    scores = semtools.sim(space, words=asked)["score"].reshape(-1, 10)
    assert (np.diff(scores) <= 0).all()


def test_only_the_top_of_a_space_keeps_its_row_sums(space):
    assert "row-sums" in space.top(50).settings
    assert "row-sums" not in space.take(np.array([0, 7, 900])).settings


def test_the_english_thesaurus_reaches_its_floors(sh, data):
    sh(f"sem-cooc {data}/en/wiki.txt | sem-embed -o space.npz")
    space = semtools.load(sh.folder / "space.npz")
    lines = (data / "en/gold/wordnet_related.tsv").read_text().splitlines()
    related = {word: set(others) for word, *others in map(str.split, lines)}

    def listed(first, last, **options):
        asked = [word for word in space.rows[first:last] if word in related]
        found = semtools.sim(space, words=asked, **options)
        return np.mean([row[1] in related[row[0]] for row in found]), found["frequency"]

    share, frequencies = listed(200, 5000)
    assert share >= 0.125 and np.mean(frequencies < 20) <= 0.03
    assert listed(5000, 20_000)[0] >= listed(5000, 20_000, rare=True)[0]
