import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize
from support import as_lines

from semtools.clustering.topics import residuals, topics


def write_texts(sh, topic_count, size):
    """Texts that differ more in their share of `the` than in their topic, and a space for them."""
    rng = np.random.default_rng(0)
    truth, vectors = np.arange(size) % topic_count, {"the": np.eye(60)[0]}
    for topic in range(topic_count):
        for number in range(30):
            vectors[f"t{topic}w{number}"] = np.eye(60)[topic + 1] + 0.25 * rng.normal(size=60)
    sh.write("space.txt", as_lines([word, *map(str, row)] for word, row in vectors.items()))
    texts = [
        [*["the"] * rng.integers(5, 80), *(f"t{topic}w{n}" for n in rng.integers(30, size=6))]
        for topic in truth
    ]
    sh.write("texts.txt", as_lines(texts))
    return truth


def agreement(sh, truth, options, output="--npz"):
    result = sh(f"sem-embed -s space.txt {output} texts.txt | sem-cluster {options}")
    return adjusted_rand_score(truth, [cluster for _, cluster in result.rows])


@pytest.mark.parametrize("output", ["--npz", "--tsv"])
def test_documents_go_by_topic_and_not_by_their_share_of_common_words(sh, output):
    truth = write_texts(sh, 3, 150)
    assert agreement(sh, truth, "-k 3", output) > 0.8
    assert agreement(sh, truth, "-k 3 --scale unit", output) < 0.5


def test_the_number_of_topics_is_found_though_they_overlap(sh):
    write_texts(sh, 5, 600)
    result = sh("sem-embed -s space.txt texts.txt | sem-cluster")
    assert "it is a guess" in result.err and "600 rows in 5 clusters" in result.err


def test_residuals_are_at_right_angles_to_the_mean():
    vectors = np.tile([[3.0, 4, 0], [3, -4, 0], [6, 0, 8], [6, 0, -8]], (10, 1))
    assert residuals(vectors)[:4] == pytest.approx(
        np.array([[0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])
    )


@pytest.mark.parametrize(("stretch", "is_halved"), [(1.5, False), (20, True)])
def test_the_longest_axis_shrinks_to_the_second_but_by_half_at_most(stretch, is_halved):
    vectors = np.random.default_rng(0).normal(size=(200, 6)) * [0, stretch, 1, 1, 1, 1]
    vectors[:, 0] = 100
    pca = PCA()
    expected = pca.fit_transform(residuals(vectors))
    first, second = pca.singular_values_[:2]
    assert (second < first / 2) == is_halved
    expected[:, 0] *= 0.5 if is_halved else second / first
    found, expected = topics(vectors), normalize(expected)
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=1e-6)


def test_a_few_documents_only_get_length_1():
    vectors = np.random.default_rng(0).random((39, 5))
    assert topics(vectors) == pytest.approx(normalize(vectors))


@pytest.mark.parametrize("texts", [["a b"], ["a b", "a a c"]])
def test_copies_of_one_or_two_texts(sh, texts):
    sh.write("space.txt", "a 1 0 0 1\nb 0 1 0 1\nc 0 0 1 1\n")
    result = sh("sem-embed -s space.txt | sem-cluster", "\n".join(texts * 50))
    assert [int(cluster) for _, cluster in result.rows] == [*range(1, len(texts) + 1)] * 50


def test_newsgroups_with_no_options(sh, data):
    posts = f"{data}/en/20ng/test.tsv"
    sh(f"sem-cooc {posts} | sem-embed -o space.npz && sem-embed -s space.npz {posts} -o posts.npz")
    ours, plain = (
        float(sh(f"sem-cluster --score {scale} posts.npz").records[0]["accuracy"])
        for scale in ("", "--scale unit")
    )
    assert ours > plain + 5
