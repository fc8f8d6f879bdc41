"""Other programs' tables of word frequencies and of measurements, compared with no options."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer

import semtools

FUNCTION_WORDS = ["the", "of", "and", "to", "in", "upon"]
WORDS = [first + second for second in ("aa", "ee", "ii", "oo", "uu", "y", "z") for first in "bcdfg"]
WORDS[-4:] = ["name", "group", "label", "zoo"]


def counts_of(words):
    """Three texts an author, of very different lengths, with the words in alphabetical order."""
    rng = np.random.default_rng(0)
    rates = np.repeat(rng.lognormal(0, 0.3, (3, len(words))), 3, axis=0)
    counts = rng.poisson(
        np.tile([1e3, 5e3, 3e4], 3)[:, None] * rates / np.arange(1, len(words) + 1)
    )
    names = [f"{author}_{text}" for author in "ABC" for text in range(3)]
    return pd.DataFrame(counts, names, words).sort_index(axis=1)


def shares_of(counts):
    return counts.div(counts.sum(axis=1), axis=0)


def cosine_deltas(shares):
    return squareform(pdist(zscore(shares), "cosine"))


@pytest.mark.parametrize(
    ("words", "saved"),
    [
        (WORDS, lambda counts: counts.to_csv()),
        (WORDS, lambda counts: shares_of(counts).to_csv()),
        (WORDS, lambda counts: counts.rename_axis("doc_id").reset_index().to_csv()),
        (FUNCTION_WORDS, lambda counts: counts.to_csv(sep=";")),
        (FUNCTION_WORDS, lambda counts: (1000 * shares_of(counts)).to_csv()),
        (FUNCTION_WORDS, lambda counts: shares_of(counts).T.to_csv()),
    ],
)
def test_word_frequencies_in_any_order_are_compared_by_cosine_delta(sh, words, saved):
    counts = counts_of(words)
    sh.write("t.csv", saved(counts))
    expected = cosine_deltas(shares_of(counts))
    np.testing.assert_allclose(sh("sem-sim -s t.csv --tsv").dense[1], expected, atol=1e-6)
    result = sh("sem-cluster t.csv")
    assert [row[1] for row in result.rows] == list("111222333")
    assert f"compared by the frequencies of {len(words)} words" in result.err


def test_a_column_of_totals_gives_the_lengths():
    counts, lengths = counts_of(FUNCTION_WORDS), np.arange(9) * 1000 + 200_000
    found = semtools.sim(counts.assign(Total=lengths)).to_numpy()
    np.testing.assert_allclose(found, cosine_deltas(counts.div(lengths, axis=0)), atol=1e-6)


def test_max_words_keeps_the_commonest_of_alphabetical_words():
    shares = shares_of(counts := counts_of(WORDS))
    expected = cosine_deltas(shares[shares.mean().nlargest(9).index])
    np.testing.assert_allclose(semtools.sim(counts, max_words=9).to_numpy(), expected, atol=1e-6)


def test_the_numbers_stay_as_they_are_for_other_measures_and_uses(sh):
    counts = counts_of(WORDS)
    cosines = 1 - squareform(pdist(counts, "cosine"))
    np.testing.assert_allclose(semtools.sim(counts, measure="cosine").to_numpy(), cosines, 1e-5)
    assert semtools.load(sh.write("t.csv", counts.to_csv())).to_pandas().equals(1.0 * counts)


def test_counts_with_words_down_the_side_compare_the_words(sh):
    counts = counts_of(WORDS)
    result = sh("tee t.csv | sem-cluster -k 2", counts.T.to_csv())
    assert [row[0] for row in result.rows] == sorted(WORDS) and "--transpose" in result.err
    texts = sh("sem-convert --transpose t.csv | sem-cluster").rows
    assert [row[1] for row in texts] == list("111222333")


def test_tf_idf_and_words_with_their_measures_are_no_frequencies():
    counts = counts_of(WORDS)
    weights = pd.DataFrame(
        TfidfTransformer().fit_transform(counts).toarray(), columns=counts.columns
    )
    measures = pd.DataFrame({"count": counts.sum(), "letters": counts.columns.map(len)})
    assert [semtools.convert(each).feature_kind for each in (weights, measures)] == [None, None]


def frame_of(name):
    return getattr(datasets, f"load_{name}")(as_frame=True).data[:300]


@pytest.mark.parametrize(
    ("frame", "scale"),
    [
        (lambda: frame_of("wine"), "standard"),
        (lambda: frame_of("wine").set_axis([f"V{n}" for n in range(13)], axis=1), "standard"),
        (lambda: frame_of("iris"), "none"),
        (lambda: frame_of("digits"), "none"),
        (lambda: PCA(5).set_output(transform="pandas").fit_transform(frame_of("wine")), "none"),
    ],
)
def test_only_columns_in_different_units_are_standardised(frame, scale, caplog):
    found = {
        each: semtools.cluster(frame(), clusters=5, scale=each)["cluster"].tolist()
        for each in (None, "none", "unit", "standard")
    }
    assert [each for each in found if each and found[each] == found[None]] == [scale]
    assert caplog.text.count("using --scale standard") == (scale == "standard")


def test_sim_standardises_columns_in_different_units():
    wine = frame_of("wine")[:20]
    for measure, values in ((None, zscore(wine)), ("cosine", wine)):
        expected = 1 - squareform(pdist(values, "cosine"))
        np.testing.assert_allclose(semtools.sim(wine, measure=measure), expected, atol=1e-5)


def test_counts_with_points_between_thousands_are_refused(sh):
    saved = counts_of(FUNCTION_WORDS).map(lambda count: f"{count:,}".replace(",", "."))
    assert "separate thousands" in sh.fails("sem-cluster", saved.to_csv(sep=";"))
