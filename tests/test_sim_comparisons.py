"""Collocates, Delta, and two spaces compared."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chi2_contingency, ortho_group, zscore
from support import as_lines, random_documents

import semtools
from semtools.table import Table

TEXT = "a b a b a c\nb d a b\n"


def test_logdice_by_hand(sh):
    """a and b occur 4 times each and meet 5 times; c and d once, each beside an a."""
    result = sh("sem-cooc -w 1 | sem-sim --measure logdice a", TEXT)
    assert result.header == ["query", "word", "score", "count", "frequency"]
    assert [(r["word"], r["count"], r["frequency"]) for r in result.records] == [
        ("b", "5", "4"),
        ("c", "1", "1"),
        ("d", "1", "1"),
    ]
    expected = 14 + np.log2([10 / 8, 2 / 5, 2 / 5])
    assert [float(row[2]) for row in result.rows] == pytest.approx(expected)
    right = sh("sem-cooc -w 1 --side right | sem-sim --measure logdice a b", TEXT).rows
    assert right == [["a", "b", "13.584963", "3"]]


def test_logdice_of_counts_as_tsv_estimates_the_frequencies(sh):
    # Every word has one neighbour, so its share of the pairs is its share of the text.
    text, command = "a b\na b\na c\n", "sem-cooc -w 1 {} | sem-sim --measure logdice a"
    tsv, npz = (sh(command.format(option), text) for option in ("--tsv", ""))
    assert tsv.rows == [row[:4] for row in npz.rows] and "estimates" in tsv.err
    assert float(tsv.rows[0][2]) == pytest.approx(14 + np.log2(2 * 2 / (3 + 2)))


def test_logdice_of_another_tools_pairs_takes_their_sums(sh):
    [row] = sh("sem-sim --measure logdice a b", "a\tb\t3\na\tc\t1\n").rows
    assert float(row[2]) == pytest.approx(14 + np.log2(6 / 7))


@pytest.mark.parametrize("side", ["", "--side left"])
def test_llr_and_t_equal_their_tables(sh, side):
    sh(f"sem-cooc -w 2 {side} -o counts.npz", as_lines(random_documents(2, 80)))
    words, _, counts = sh.load("counts.npz")
    signs = set()
    for measure in ("llr", "t"):
        for record in sh(f"sem-sim -s counts.npz --measure {measure} w1 -k 30").records:
            i, j = words.index("w1"), words.index(record["word"])
            both, row, column = counts[i, j], counts[i].sum(), counts[:, j].sum()
            cells = [[both, row - both], [column - both, counts.sum() - row - column + both]]
            test = chi2_contingency(cells, correction=False, lambda_="log-likelihood")
            excess = both - test.expected_freq[0, 0]
            expected = np.sign(excess) * test.statistic if measure == "llr" else excess / both**0.5
            assert float(record["score"]) == pytest.approx(expected, abs=1e-5)
            assert int(record["count"]) == both
            signs.add(np.sign(excess))
    assert signs >= {-1, 1}


@pytest.mark.parametrize("measure", ["delta", "cosine-delta", None])
def test_delta_is_a_distance_between_z_scores(sh, measure):
    shares, texts = np.random.default_rng(0).random((6, 9)), [f"Text_{n}" for n in range(6)]
    settings = {"lang": "en", "stem": "none"}
    table = Table(
        "features", shares, texts, list("abcdefghi"), settings, feature_kind="frequencies"
    )
    semtools.save(table, sh.folder / "table.npz")
    z = zscore(shares, ddof=1)
    expected = cdist(z, z, "cityblock") / 9 if measure == "delta" else cdist(z, z, "cosine")
    command = "sem-sim -s table.npz" + (f" --measure {measure}" if measure else "")
    sh(f"{command} -o whole.npz")
    np.testing.assert_allclose(sh.load("whole.npz")[2], expected, atol=1e-6)
    nearest = sh(f"{command} Text_2")
    assert [row[1] for row in nearest.rows] == [texts[n] for n in np.argsort(expected[2])[1:]]
    assert ("cosine-delta" in nearest.err) == (measure is None)
    assert sh("sem-sim -s whole.npz Text_2").rows == nearest.rows
    assert "distance=given" in sh("sem-embed whole.npz -d 2").out
    assert float(sh(f"{command} Text_0 Text_1").rows[0][2]) == pytest.approx(
        expected[0, 1], abs=1e-6
    )


def test_delta_refuses_counts(sh):
    assert "sem-freq --table" in sh.fails("sem-cooc | sem-sim --measure delta a", TEXT)


def two_spaces(size=2000, width=12):
    """The second is the first turned, with noise that grows with rank, and two words swapped."""
    rng, words = np.random.default_rng(0), [f"w{n}" for n in range(size)]
    vectors = rng.normal(size=(size, width))
    other = vectors + rng.normal(size=vectors.shape) * np.linspace(0.1, 1.5, size)[:, None]
    other[[20, 90]] = other[[90, 20]]
    other = other @ ortho_group.rvs(width, random_state=0)
    settings, columns = {"lang": "en", "stem": "none"}, [f"dim{n + 1}" for n in range(width)]
    return [
        Table("space", v.astype(np.float32), words, columns, settings) for v in (vectors, other)
    ]


def test_changed_words_come_before_rare_ones():
    space, other = two_spaces()
    changed = semtools.sim(space, against=other, top=50)
    assert changed.columns == ["word", "score", "neighbours", "other_neighbours"]
    assert set(changed["word"][:2]) == {"w20", "w90"}
    assert np.median([int(word[1:]) for word in changed["word"]]) < 1200
    for side, column in ((space, "neighbours"), (other, "other_neighbours")):
        nearest = semtools.sim(side, changed["word"][0], top=6)["word"]
        assert changed[column][0] == " ".join(nearest)
    assert np.abs(semtools.sim(space, against=space)["score"]).max() < 1e-3


def test_change_in_given_words_and_refusals(sh):
    space, other = two_spaces(200)
    semtools.save(space, sh.folder / "a.npz")
    semtools.save(other.top(150), sh.folder / "b.npz")
    result = sh("sem-sim -s a.npz --against b.npz w3 W20 w170", status=1)
    assert [row[0] for row in result.rows] == ["w3", "W20"] and "'w170' has no vector" in result.err
    assert float(result.rows[0][1]) < 1 < float(result.rows[1][1])
    sh("sem-convert b.npz --tsv | sed 1s/stem=none/stem=lemma/ > stems.tsv")
    assert "stem=lemma" in sh.fails("sem-sim -s a.npz --against stems.tsv")
    assert "in common" in sh.fails("sem-sim -s a.npz --against -", "x 1 2\ny 2 1\n")
    assert "sem-embed" in sh.fails("sem-cooc | sem-sim -s a.npz --against -", TEXT)
    assert "--against" in sh.fails("sem-sim -s a.npz --against b.npz --expand w1", status=2)


def test_spaces_of_different_widths_are_compared():
    space, other = two_spaces(300)
    padded = np.pad(other.values, ((0, 0), (0, 5)))
    wider = Table("space", padded, other.rows, list("abcdefghijklmnopq"), other.settings)
    assert set(semtools.sim(space, against=wider, top=2)["word"]) == {"w20", "w90"}
