import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from support import as_lines

from semtools.clustering.clusters import matching_accuracy, renumbered
from semtools.clustering.hierarchy import LINKAGES, cut, leaf_order, merge_tree
from semtools.clustering.kmeans import kmeans
from semtools.clustering.mixture import mixture

METHODS = ("kmeans", "em", "hierarchical", "communities")
SIX = "word\tx\ty\na\t0\t0\nb\t9\t9\nc\t0\t1\nd\t9\t8\ne\t1\t0\nf\t8\t9\n"
TOPICS = [[f"{letter}{number}" for number in range(6)] for letter in "abc"]


def blobs(seed, sizes, width=4, apart=8):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = apart * rng.normal(size=(len(sizes), width))
    return centres[truth] + rng.normal(size=(len(truth), width)), truth


def as_table(points):
    header = ["word", *(f"x{axis}" for axis in range(points.shape[1]))]
    rows = [[f"w{number}", *map(str, point)] for number, point in enumerate(points)]
    return "".join("\t".join(row) + "\n" for row in [header, *rows])


def found(result):
    return [int(cluster) for _, cluster in result.rows]


def sets(result):
    return {frozenset(members.split()) for _, _, members in result.rows}


def inertia(points, clusters):
    return sum(np.sum(clusters == c) * points[clusters == c].var(0).sum() for c in set(clusters))


def write_topics(sh):
    rng = np.random.default_rng(0)
    texts = [(n % 3, " ".join(rng.choice(TOPICS[n % 3], 12))) for n in range(60)]
    rows = [f"d{number}\tt{topic}\t{text}\n" for number, (topic, text) in enumerate(texts)]
    sh.write("docs.tsv", "id\tlabel\ttext\n" + "".join(rows))


@pytest.mark.parametrize("method", METHODS)
def test_six_rows(sh, method):
    result = sh(f"sem-cluster --method {method}", SIX)
    assert result.out == "id\tcluster\na\t1\nb\t2\nc\t1\nd\t2\ne\t1\nf\t2\n"


def test_sets_and_score(sh):
    assert sh("sem-cluster --sets", SIX).out == "cluster\tsize\tmembers\n1\t3\ta c e\n2\t3\tb d f\n"
    sh.write("labels.tsv", "a\tx\nc\tx\ne\ty\nb\ty\nd\ty\nzzz\ty\n")
    result = sh("sem-cluster --labels labels.tsv", SIX)
    assert [name for name, _ in result.rows] == list("abcde")
    assert "accuracy 80.00%" in result.err and "zzz" in result.err
    assert sh("sem-cluster --labels labels.tsv --score", SIX).records == [
        {"accuracy": "80.0", "rows": "5", "clusters": "2", "classes": "2"}
    ]


def test_matching_is_one_to_one_and_not_greedy():
    clusters = np.array([0] * 5 + [1] * 2)
    assert matching_accuracy(clusters, list("aaabbaa")) == 4 / 7
    assert matching_accuracy(np.arange(4), list("aabb")) == 0.5


def test_single_rows_are_numbered_last():
    assert renumbered(np.array([7, 5, 2, 2, 5, 2])).tolist() == [3, 1, 2, 2, 1, 2]


@pytest.mark.parametrize(
    "making",
    [
        "sem-cooc docs.tsv",
        "sem-cooc docs.tsv --tsv",
        "sem-cooc --columns documents docs.tsv",
        "sem-cooc --columns classes docs.tsv --tsv",
        "sem-cooc docs.tsv | sem-embed -d 3",
        "sem-cooc docs.tsv | sem-sim",
        "sem-cooc --context document docs.tsv | sem-sim --measure google",
        "sem-cooc --context document docs.tsv | sem-embed --method mds -d 2",
        "sem-cooc --context document docs.tsv | sem-embed --method mds -d 10",
    ],
)
def test_every_kind_of_table_gives_the_topics(sh, making):
    write_topics(sh)
    sh(f"{making} > table")
    for options in ("-k 3", "-k 3 --method em", "--method communities"):
        assert sets(sh(f"sem-cluster table --sets {options}")) == set(map(frozenset, TOPICS))


def test_documents_are_scored_by_their_own_labels(sh):
    write_topics(sh)
    sh("sem-cooc docs.tsv | sem-embed -d 5 > space.npz")
    result = sh("sem-embed -s space.npz docs.tsv | sem-cluster --score")
    assert result.rows == [["100.0", "60", "3", "3"]]


def test_selected_words_keep_all_their_contexts(sh):
    """The listed words never meet each other."""
    sh.write("list.txt", "KEDİ\nköpek\nelma\narmut\n")
    text = "kedi koştu\nköpek koştu\nelma çürüdü\narmut çürüdü\n"
    result = sh("sem-cooc --lang tr | sem-cluster -k 2 --vocab list.txt --sets", text)
    assert sets(result) == {frozenset({"kedi", "köpek"}), frozenset({"elma", "armut"})}


def test_max_words(sh):
    assert found(sh("sem-cluster --max-words 4 -k 2", SIX)) == [1, 2, 1, 2]


def test_scale(sh):
    table = "word\tx\ty\na\t1\t0\nb\t0\t1\nc\t9\t8\nd\t80\t9\ne\t9\t80\n"
    assert found(sh("sem-cluster -k 3", table)) == [1, 1, 1, 2, 3]
    assert found(sh("sem-cluster -k 3 --scale unit", table)) == [1, 2, 3, 1, 2]


def test_the_default_count(sh):
    points, truth = blobs(1, [30, 60, 20, 40, 50])
    assert adjusted_rand_score(truth, found(sh("sem-cluster", as_table(points)))) == 1
    assert max(found(sh("sem-cluster", as_table(blobs(1, [200], width=10)[0])))) == 10


@pytest.mark.parametrize("size", [300, 12_000])
def test_kmeans_is_as_tight_as_scikit_learn(size):
    points, _ = blobs(2, [size // 20] * 20, width=10, apart=1)
    theirs = np.mean([KMeans(12, random_state=seed).fit(points).inertia_ for seed in range(3)])
    assert inertia(points, kmeans(points, 12)) <= theirs * 1.003


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2), st.integers(1, 6))
def test_ties_and_copies(rows, count):
    points = np.array(rows, float)
    clusters = kmeans(points, count)
    assert len(set(clusters)) == min(count, len(set(rows)))
    tree = merge_tree(points)
    assert hierarchy.is_valid_linkage(tree) and hierarchy.is_monotonic(tree)
    assert (tree[:, 2] ** 2).sum() / 2 == pytest.approx(len(points) * points.var(0).sum())
    assert len(mixture(points, count, covariance="full")) == len(points)


@pytest.mark.parametrize("size", [300, 9000])
@pytest.mark.parametrize(("ours", "theirs"), [("diagonal", "diag"), ("full", "full")])
def test_em_agrees_with_scikit_learn_where_kmeans_fails(ours, theirs, size):
    rng = np.random.default_rng(3)
    points = np.vstack([rng.normal(0, 0.2, (size, 20)), rng.normal(0.7, 2, (size, 20))])
    expected = GaussianMixture(2, covariance_type=theirs, random_state=0).fit_predict(points)
    assert adjusted_rand_score(expected, mixture(points, 2, covariance=ours)) > 0.99
    assert adjusted_rand_score(expected, kmeans(points, 2)) < 0.8


def test_full_covariance_follows_slanting_clusters(sh):
    rng = np.random.default_rng(0)
    truth = np.arange(400) % 2
    along, across = rng.normal(0, 1, 400) + 2.5 * truth, rng.normal(0, 0.1, 400) + truth
    table = as_table(np.c_[along + across, along - across])
    full = found(sh("sem-cluster --method em -k 2 --covariance full", table))
    assert adjusted_rand_score(truth, full) == 1
    assert adjusted_rand_score(truth, found(sh("sem-cluster --method em -k 2", table))) < 0.9


@pytest.mark.parametrize("linkage", LINKAGES)
def test_hierarchies_equal_scipy(linkage):
    points, _ = blobs(4, [100, 200, 30], apart=2)
    tree, expected = merge_tree(points, linkage), hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(tree, expected, rtol=1e-7)
    assert leaf_order(tree) == hierarchy.leaves_list(expected).tolist()
    assert adjusted_rand_score(cut(tree, 7), hierarchy.fcluster(expected, 7, "maxclust")) == 1


def test_the_lectures_pairs_make_its_sets(sh):
    pairs = (
        "dolar ytl 939,avro euro 459,kanun yasa 350,avro dolar 344,dolar lira 251,dolar euro 249,"
        "milyar milyon 241,meclis tbmm 219,avro ytl 182,lira ytl 173,haziran nisan 161"
    )
    table = "word1 word2 count," + pairs + ","
    result = sh("sem-cluster --sets --resolution 0.5", table.replace(" ", "\t").replace(",", "\n"))
    expected = "dolar ytl avro euro lira,kanun yasa,milyar milyon,meclis tbmm,haziran nisan"
    assert sets(result) == {frozenset(words.split()) for words in expected.split(",")}


def test_frames_default_to_communities_and_every_word_gets_a_row(sh):
    lines = [[f"p{t}", f"q{n}", w, "r", "s"] for t in (0, 1) for n in range(4) for w in TOPICS[t]]
    sh("sem-cooc --context frame > frames.npz", as_lines(lines))
    groups = sets(sh("sem-cluster frames.npz --sets"))
    assert {group for group in groups if len(group) > 1} == set(map(frozenset, TOPICS[:2]))
    assert sum(map(len, groups)) == 20
    assert max(found(sh("sem-cluster frames.npz -k 3"))) == 3


@pytest.mark.parametrize("stage", ["cat", "sem-embed -d 3"])
def test_senses(sh, stage):
    rng = np.random.default_rng(0)
    lines = [[*rng.choice(TOPICS[n % 3], 4), *["yüz"] * (n % 3 < 2)] for n in range(300)]
    sh(f"sem-cooc --lang tr | {stage} > table", as_lines(lines))
    result = sh("sem-cluster table --senses YÜZ --neighbours 12 --sets")
    assert sets(result) == set(map(frozenset, TOPICS[:2]))
    assert "try yüz" in sh.fails("sem-cluster table --senses yüzz")


@pytest.mark.parametrize("method", METHODS)
def test_same_bytes_and_odd_tables(sh, method):
    sh.write("t.tsv", as_table(blobs(5, [300], width=5)[0]))
    command = f"sem-cluster --method {method}"
    assert sh(f"{command} t.tsv --seed 3").raw == sh(f"{command} t.tsv --seed 3").raw
    for points in (np.zeros((5, 3)), np.eye(2), 1e150 * np.eye(4), 1e-150 * np.eye(4)):
        result = sh(command + " -q", as_table(points))
        assert len(result.rows) == len(points) and not result.notes


def test_fewer_distinct_rows_than_clusters(sh):
    result = sh("sem-cluster -k 3", as_table(np.array([[0, 0], [1, 1]] * 3)))
    assert found(result) == [1, 2] * 3 and "only 2 clusters" in result.err


@pytest.mark.parametrize(
    ("options", "table", "status", "said"),
    [
        ("", "", 1, "empty"),
        ("", "word\tx\ty\na\t1\t2\n", 1, "only one row"),
        ("", SIX + "g\tnan\t1\n", 1, "finite"),
        ("-k 7", SIX, 1, "lower -k"),
        ("--score", SIX, 1, "--labels"),
        ("--score --sets", SIX, 2, "--sets"),
        ("--method communities -k 2", SIX, 2, "--clusters"),
        ("--linkage single", SIX, 2, "--method hierarchical"),
        ("--neighbours 5", SIX, 2, "--senses"),
        ("--method communities --resolution nan", SIX, 2, "above 0"),
    ],
)
def test_refusals(sh, options, table, status, said):
    assert said in sh.fails(f"sem-cluster {options}", table, status)


def test_a_hierarchy_too_large_is_refused(sh):
    sh.write("t.tsv", as_table(np.arange(80_000).reshape(-1, 2)))
    command = "ulimit -d 4000000; sem-cluster t.tsv -k 2 --method hierarchical --linkage average"
    line = sh.fails(command)
    assert "11.9 GB" in line and "--linkage ward" in line


def test_frames_of_real_news(sh, data):
    result = sh(f"sem-cooc --stem lemma --context frame {data}/tr/news.txt | sem-cluster --sets")
    groups = sets(result)
    months = "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık"
    for words in ("dolar lira tl euro avro", months, "kanun yasa", "meclis tbmm", "milyon milyar"):
        wanted = set(words.split())
        [group] = [group for group in groups if wanted <= group]
        # Derived words, such as dolarlık, belong there.
        assert sum(not word.startswith(tuple(wanted)) for word in group) <= 4, group
    assert max(map(len, groups)) < 100


def test_real_news_falls_into_its_topics(sh, data):
    news = f"--encoding cp1254 {data}/tr/1150haber/train"
    sh(f"sem-cooc --stem prefix --columns documents {news} | sem-embed -d 20 > space.npz")
    result = sh(f"sem-embed -s space.npz {news} | sem-cluster --score")
    assert float(result.records[0]["accuracy"]) > 75


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_a_few_words_counted_elsewhere_are_near_if_they_meet(sh, method):
    pairs = "vulture bear 20\nvulture owl 1\nbear owl 33\nbear car 4\ncar limousine 38\n"
    rows = sh(f"sem-cluster -k 2 --method {method} --sets", pairs).rows
    assert sorted(sorted(row[2].split()) for row in rows) == [
        ["bear", "owl", "vulture"],
        ["car", "limousine"],
    ]


def test_blank_lines_take_no_part_in_clusters_or_maps(sh):
    sh.write("space.txt", "cat 1 0 0 0\ndog 0.9 0.1 0 0\napple 0.8 0 0.5 0\npear 0.7 0 0.5 0\n")
    sh.write("docs.txt", "cat\n\ndog\n\napple\nzzz\npear\n")
    sh("sem-embed -s space.txt docs.txt -o docs.npz")
    found = sh("sem-cluster -k 2 docs.npz")
    assert [row[1] for row in found.rows] == list("1313232")
    assert "3 documents with no known word, set apart as cluster 3" in found.err
    drawn = sh("sem-plot docs.npz --kind dendrogram")
    assert set("1234567") & {line.split()[-1] for line in drawn.out.splitlines()} == set("1357")
    assert len(sh("sem-plot docs.npz --tsv").rows) == 7
