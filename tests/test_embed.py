"""sem-embed's SVD methods, against dense references."""

import numpy as np
import pytest
import scipy.sparse
from scipy.sparse.linalg import cg
from sklearn.feature_extraction.text import TfidfVectorizer
from support import as_lines, random_documents

TEXT = as_lines(random_documents(1, documents=60))


def expected_ratios(counts):
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return np.divide(counts, expected, out=np.zeros(counts.shape), where=counts > 0)


def dense_ppmi_svd(counts, dimensions, power):
    left, values, _ = np.linalg.svd(np.log(np.maximum(expected_ratios(counts), 1)))
    return left[:, :dimensions] * values[:dimensions] ** power


def assert_same_axes(found, expected, tolerance=1e-4):
    signs = np.sign((found * expected).sum(axis=0))
    np.testing.assert_allclose(found, expected * signs, atol=tolerance)


@pytest.mark.parametrize("power", [0, 0.25, 1])
def test_ppmi_is_the_dense_svd(sh, power):
    sh("sem-cooc -w 2 -o counts.npz", TEXT)
    words, _, counts = sh.load("counts.npz")
    names, vectors = sh(f"sem-embed counts.npz --method ppmi -d 6 --power {power}").dense
    assert names == words
    assert_same_axes(vectors, dense_ppmi_svd(counts, 6, power))
    assert (vectors.max(axis=0) >= -vectors.min(axis=0)).all()


def test_ppmi_past_the_dense_size_is_accurate_and_repeats(sh):
    sh("sem-cooc --min-count 1 -o counts.npz", as_lines(random_documents(2, 2500, 1200)))
    counts = sh.load("counts.npz")[2]
    assert len(counts) > 1000
    values = np.linalg.svd(np.log(np.maximum(expected_ratios(counts), 1)), compute_uv=False)
    command = "sem-embed counts.npz --method ppmi -d 20 --power 1"
    first, other = sh(command), sh(f"{command} --seed 7")
    assert first.raw == sh(command).raw != other.raw
    for result in (first, other):
        np.testing.assert_allclose(np.linalg.norm(result.dense[1], axis=0), values[:20], rtol=2e-3)
    np.testing.assert_allclose(first.dense[1][:, 0], other.dense[1][:, 0], atol=1e-3)


@pytest.mark.parametrize("shape", [(9, 9), (5, 12), (12, 5)])
def test_ppmi_of_foreign_counts_that_are_not_symmetric(sh, shape):
    counts = np.random.default_rng(3).poisson(3, shape)
    scipy.sparse.save_npz(sh.folder / "counts.npz", scipy.sparse.csr_array(counts))
    vectors = sh("sem-embed counts.npz --method ppmi -d 4").dense[1]
    assert_same_axes(vectors, dense_ppmi_svd(counts, 4, 0.25))


@pytest.mark.parametrize(
    ("lang", "of_start", "of_end"),
    [("tr", 1.5, 0.7), ("en", 2.2, 1.9), ("en --stem snowball", 1.5, 0.7)],
)
def test_subword_is_its_dense_formula(sh, lang, of_start, of_end):
    stems, endings = ["kitap", "kalem", "çiçek", "göz", "su"], ["", "lar", "ları", "da", "dan"]
    forms = [stem + ending for stem in stems for ending in endings]
    documents = [[forms[int(word[1:])] for word in words] for words in random_documents(4, 200)]
    sh(f"sem-cooc --lang {lang} -o counts.npz", as_lines(documents))
    words, _, counts = sh.load("counts.npz")
    values, axes = np.linalg.eigh(np.log1p(2 * expected_ratios(counts)))
    plain = axes[:, :-5:-1] * values[:-5:-1] ** 0.25
    lengths = np.linalg.norm(plain, axis=1, keepdims=True)
    owned = [
        {("start", w[:n]) for n in range(3, min(len(w), 8) + 1)}
        | {("end", w[-n:]) for n in range(1, min(len(w), 4) + 1)}
        for w in words
    ]
    shared = [a for a in sorted(set().union(*owned)) if sum(a in own for own in owned) >= 3]
    has = np.array([[affix in own for affix in shared] for own in owned], float)
    trust = counts.sum(axis=1) / (counts.sum(axis=1) + 170)
    centred = plain / lengths - np.average(plain / lengths, axis=0, weights=trust)
    for column in has.T:
        gram = np.outer(column * trust, column * trust) * (centred @ centred.T)
        column *= np.sqrt(max(0, 1 - gram.trace() / gram.sum()))
    trusted = has.T * trust
    normal = trusted @ has + 2 * np.eye(len(shared))
    jacobi = np.diag(1 / (trusted.sum(axis=1) + 2))
    fits = [cg(normal, trusted @ x, maxiter=4, rtol=0, M=jacobi)[0] for x in (plain / lengths).T]
    weights = [of_start if side == "start" else of_end for side, _ in shared]
    mixed = plain / lengths + (has * weights) @ np.transpose(fits)
    expected = mixed / np.linalg.norm(mixed, axis=1, keepdims=True) * lengths
    assert_same_axes(sh("sem-embed counts.npz --method subword -d 4").dense[1], expected)


@pytest.mark.parametrize("documents", [12, 80])
def test_lsi_and_fold_in_agree_with_scikit_learn(sh, documents):
    lines = as_lines(random_documents(5, documents))
    new = "w1 w1 w3 unknown\nw0 w2\n"
    sh("sem-cooc --columns documents --min-count 1 -o counts.npz", lines)
    sh("sem-embed counts.npz -d 5 -o lsi.tsv; sem-embed counts.npz -d 5 --power 0.5 -o lsi.npz")
    words, vectors = sh("cat lsi.tsv").dense
    weigher = TfidfVectorizer(vocabulary=words).fit(lines.splitlines())
    _, values, axes = np.linalg.svd(weigher.transform(lines.splitlines()).toarray())
    assert_same_axes(vectors, axes[:5].T * values[:5])
    expected = weigher.transform((lines + new).splitlines()) @ axes[:5].T
    for space in ("lsi.tsv", "lsi.npz"):
        assert_same_axes(sh(f"sem-embed -s {space}", lines + new).dense[1], expected)


def test_too_many_dimensions_gives_as_many_as_exist(sh):
    result = sh("sem-cooc --columns documents | sem-embed -d 100", "a b c\nb c d\nd e f g\n")
    assert result.dense[1].shape == (7, 3)
    assert "only 3 dimensions" in result.err


@pytest.mark.parametrize("method", ["ppmi", "subword", "mds"])
@pytest.mark.parametrize("text", ["a b", "a b a b a", "a b c\nalone"])
def test_tiny_corpora(sh, method, text):
    result = sh(f"sem-cooc | sem-embed --method {method}", text)
    vectors = result.dense[1]
    assert np.isfinite(vectors).all() and vectors.any(axis=0).all()
    assert "Warning" not in result.err


def test_a_word_without_contexts_gets_zeros(sh):
    names, vectors = sh("sem-cooc | sem-embed", "a b c\nalone").dense
    assert not vectors[names.index("alone")].any()


@pytest.mark.parametrize("method", ["ppmi", "subword", "mds"])
def test_tsv_and_npz_give_one_space(sh, method):
    embed = f"sem-embed -d 4 --method {method}"
    assert sh(f"sem-cooc --tsv | {embed}", TEXT).raw == sh(f"sem-cooc | cat | {embed}", TEXT).raw


def test_selection_and_labels_travel(sh):
    sh.write("words.tsv", "W3\tx\nw1\ty\nw2\tx\nzzz\ty\n")
    sh.write("list.txt", "w3\nw1\nw2\n")
    sh("sem-cooc -o counts.npz", TEXT)
    result = sh("sem-embed counts.npz --method mds -d 2 --labels words.tsv")
    assert {row[0]: row[1] for row in result.rows} == {"w1": "y", "w2": "x", "w3": "x"}
    assert "zzz" in result.err
    listed = sh("sem-embed counts.npz --method mds -d 2 --vocab list.txt")
    np.testing.assert_array_equal(listed.dense[1], result.dense[1])
    assert sh("sem-embed counts.npz --max-words 4").dense[0] == sh.load("counts.npz")[0][:4]


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("sem-embed < /dev/null", 1, "empty"),
        ("echo some plain text | sem-embed", 1, "sem-cooc"),
        ("head -c 900 counts.npz | sem-embed", 1, "cut off"),
        ("echo a a a | sem-cooc | sem-embed", 1, "tells its words apart"),
        ("echo a | sem-cooc | sem-embed --method mds", 1, "tells its words apart"),
        ("sem-embed counts.npz | sem-embed", 1, "space already"),
        ("sem-embed counts.npz --method lsi", 1, "--columns documents"),
        ("sem-sim -s counts.npz | sem-embed --method ppmi", 1, "needs counts"),
        ("sem-embed counts.npz counts.npz", 2, "one table"),
        ("sem-embed counts.npz --method ppmi --distance exp", 2, "--method mds"),
        ("sem-embed counts.npz --method mds --power 1", 2, "--power applies only"),
        ("sem-embed counts.npz --distance exp --unseen 3", 2, "--unseen applies only"),
        ("sem-embed counts.npz --power nan", 2, "0 to 1"),
        ("sem-embed counts.npz --unseen 0", 2, "above 0"),
        ("sem-embed counts.npz --pool sif", 2, "with --space"),
        ("sem-embed counts.npz --stem lemma", 2, "with --space"),
        ("sem-embed -s counts.npz -d 3", 2, "without --space"),
    ],
)
def test_refusals(sh, command, status, words):
    sh("sem-cooc -o counts.npz", TEXT)
    assert words in sh.fails(command, status=status)


def test_a_result_too_large_is_refused_at_once(sh):
    sh("sem-cooc -w 1 --min-count 1 -o counts.npz", " ".join(f"w{n}" for n in range(200_000)))
    error = sh.fails("sem-embed counts.npz -d 150000")
    assert " of memory" in error and "lower -d" in error
