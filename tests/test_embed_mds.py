"""Classical MDS, against the textbook's dense computation."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from support import as_lines, random_documents

TEXT = as_lines(random_documents(6, documents=25, longest=8))


def centred(distances):
    squares = distances**2 * (1 - np.eye(len(distances)))
    return -(squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()) / 2


def distances_of(scores, rule, unseen=None):
    scores = (scores + scores.T) / 2.0
    if rule == "inverse":
        seen = (scores > 0) & ~np.eye(len(scores), dtype=bool)
        return np.where(seen, 1 / np.where(seen, scores, 1), unseen or 2 / scores[seen].min())
    if rule == "euclid":
        return np.sqrt(np.maximum(np.add.outer(*[np.diag(scores)] * 2) - 2 * scores, 0))
    return 2 ** (1 - scores) if rule == "exp" else scores.max() - scores


def settings_of(path):
    with np.load(path) as arrays:
        return json.loads(arrays["semtools"].tobytes())["settings"]


def assert_is_mds(sh, distances, dimensions, tolerance=1e-5):
    """Ties leave axes free, so each is checked as an eigenvector rather than against one."""
    products, vectors = centred(distances), sh.load("space.npz")[2].astype(float)
    values = np.linalg.eigvalsh(products)[::-1][:dimensions]
    settings = settings_of(sh.folder / "space.npz")
    np.testing.assert_allclose((vectors**2).sum(axis=0), values, rtol=tolerance)
    np.testing.assert_allclose(np.array(settings["eigenvalues"].split(), float), values, tolerance)
    residuals = np.linalg.norm(products @ vectors - vectors * values, axis=0)
    assert (residuals < 30 * tolerance * values**1.5).all()
    fit = (values**2).sum() / (products**2).sum()
    assert float(settings["fit"]) == pytest.approx(fit, rel=tolerance)


def square_table(names, values):
    rows = ("\t".join([name, *map(str, row)]) for name, row in zip(names, values, strict=True))
    return "\n".join(["\t".join(["", *names]), *rows, ""])


@pytest.mark.parametrize(
    ("table", "options", "rule"),
    [
        ("-w 1", "--method mds", "inverse"),
        ("-w 2 --weight harmonic", "--unseen 7", "inverse"),
        ("--context document", "--distance exp", "exp"),
        ("--context document", "--distance complement", "complement"),
        ("--context document --count all", "--distance euclid", "euclid"),
        ("--context document | sem-sim --measure google", "", "complement"),
        ("--context document --count all | sem-sim --measure order", "--distance euclid", "euclid"),
        ("| sem-sim", "", "euclid"),
        ("| sem-embed -d 8 | sem-sim", "", "euclid"),
        ("| sem-sim --measure second", "", "complement"),
        ("| sem-sim --measure ppmi", "--distance inverse", "inverse"),
        ("| sem-sim --measure edit", "--distance exp", "exp"),
    ],
)
def test_every_distance_on_every_kind_of_table(sh, table, options, rule):
    sh(f"sem-cooc {table} > table.npz", TEXT)
    sh(f"sem-embed table.npz -d 3 {options} -o space.npz")
    scores = sh.load("table.npz")[2].astype(float)
    assert_is_mds(sh, distances_of(scores, rule, 7 if "unseen" in options else None), 3)


def test_similarities_through_tsv(sh):
    sh("sem-cooc --context document -o counts.npz", TEXT)
    for measure in ("google", "cosine", "second"):
        pipe = f"sem-sim -s counts.npz --measure {measure} {{}} | sem-embed -d 2"
        by_tsv, by_npz = (sh(pipe.format(form)).dense for form in ("--tsv", "--npz"))
        assert by_tsv[0] == by_npz[0]
        np.testing.assert_allclose(by_tsv[1], by_npz[1], atol=1e-4)


def test_given_distances_are_reproduced(sh):
    distances = pdist([(1, 5), (1, 4), (1, 1), (3, 3)])
    result = sh("sem-embed --distance given", square_table("abcd", squareform(distances)))
    assert "eigenvalues 8.79315, 2.95685" in result.err and "fit 1.0000" in result.err
    assert "negative" not in result.err
    np.testing.assert_allclose(pdist(result.dense[1]), distances, rtol=1e-6)


def test_cosines_keep_the_rank_of_their_space(sh):
    result = sh("sem-cooc | sem-embed -d 4 | sem-sim | sem-embed", TEXT)
    assert result.dense[1].shape[1] == 4


def test_a_negative_eigenvalue_is_reported(sh):
    result = sh("sem-embed --method mds", "word1\tword2\tcount\na\tb\t10\nb\tc\t10\na\tc\t1\n")
    np.testing.assert_allclose(np.abs(result.dense[1]), [[0.5], [0], [0.5]], atol=1e-6)
    assert "negative eigenvalues reach -0.16" in result.err


def test_foreign_tables_that_may_be_misread_are_refused_or_get_a_note(sh):
    distances = squareform([1.5, 2.5, 3.5])
    assert "--distance given" in sh.fails("sem-embed", square_table("abc", distances))
    gapped = "word1\tword2\tdistance\na\tb\t1\nb\tc\t1\n"
    assert "1 pair at distance 0" in sh("sem-embed --distance given", gapped).err
    filled = sh("sem-embed --distance given --unseen 2", gapped)
    np.testing.assert_allclose(pdist(filled.dense[1]), [1, 2, 1], rtol=1e-6)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("sem-cooc | sem-embed --distance euclid", "window counts"),
        ("sem-cooc | sem-sim --measure ppmi | sem-embed --distance euclid", "inner products"),
        ("sem-cooc --columns documents | sem-embed --method mds", "word by word"),
        ("sem-cooc | sem-embed -d 5 | sem-sim | sem-embed --distance inverse", "negative"),
        ("sem-cooc | sem-embed -d 5 | sem-sim | sem-embed --distance given", "negative"),
        ("sem-cooc | sem-sim --measure order --order 50 | sem-embed", "1e38"),
        ("sem-cooc | sem-sim --measure order --order 50 | sem-embed --distance euclid", "1e38"),
    ],
)
def test_refusals(sh, command, words):
    assert words in sh.fails(command, TEXT)


@pytest.mark.parametrize(
    ("words", "rule"),
    [(800, "inverse"), (1500, "inverse"), (1500, "euclid"), (1500, "exp"), (1500, "complement")],
)
def test_axes_are_the_largest_algebraic_ones_on_real_news(sh, data, words, rule):
    news = f"--encoding cp1254 {data}/tr/1150haber/train {data}/tr/1150haber/test"
    sh(f"sem-cooc --context document --max-words {words} {news} -o table.npz")
    sh(f"sem-embed table.npz --distance {rule} -d 100 -o space.npz")
    assert_is_mds(sh, distances_of(sh.load("table.npz")[2], rule), 100, tolerance=1e-3)


def test_a_few_typed_in_counts_are_mapped_by_mds(sh):
    counts = "a\tc\t20\na\tb\t1\nb\tc\t33\nb\td\t4\nd\te\t38\n"
    result = sh("sem-embed -d 2", counts)
    assert "method=mds" in result.out and np.linalg.norm(result.dense[1], axis=1).min() > 0.01
