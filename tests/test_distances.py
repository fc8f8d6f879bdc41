"""Square tables from elsewhere, which may hold distances or closeness."""

import numpy as np
import pytest
from pictures import random_points, square_table
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from semtools.embedding.closeness import holds_distances
from semtools.errors import SemError
from semtools.table import Table

NAMES = list("abcdefghi")
GROUPS = [1, 2, 3] * 3
POINTS = random_points(9, 2) + 9 * np.array([[0, 0], [1, 0], [0, 1]] * 3)
DISTANCES = squareform(pdist(POINTS))
TRIANGLE = square_table("abc", squareform([1.5, 4, 3]))


def clusters(result):
    return [int(cluster) for _, cluster in result.rows]


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "communities"])
@pytest.mark.parametrize(
    "values",
    [DISTANCES, (10 * DISTANCES).astype(int), DISTANCES**2, (20 - DISTANCES) * (1 - np.eye(9))],
    ids=["distances", "whole", "squared", "closeness"],
)
def test_near_rows_are_clustered_together(sh, values, method):
    assert clusters(sh(f"sem-cluster --method {method}", square_table(NAMES, values))) == GROUPS


def test_a_map_of_distances_keeps_them(sh):
    _, plane = sh("sem-plot --tsv", square_table(NAMES, DISTANCES)).dense
    np.testing.assert_allclose(pdist(plane), pdist(POINTS), atol=1e-4)


@pytest.mark.parametrize("linkage", ["ward", "average", "single"])
def test_a_hierarchy_uses_the_distances_themselves(sh, linkage):
    distances = pdist(random_points(40, 3), "chebyshev")
    table = square_table([f"n{number}" for number in range(40)], squareform(distances))
    found = clusters(sh(f"sem-cluster --method hierarchical --linkage {linkage} -k 9", table))
    expected = hierarchy.fcluster(hierarchy.linkage(distances, linkage), 9, "maxclust")
    assert adjusted_rand_score(expected, found) == 1


@pytest.mark.parametrize("command", ["sem-cluster", "sem-plot", "sem-plot --kind dendrogram"])
def test_a_table_that_could_be_either_is_refused(sh, command):
    assert "distances or closeness" in sh.fails(command, TRIANGLE)


def test_a_heat_map_calls_no_distance_a_similarity(sh):
    assert "value: 0 " in sh("sem-plot --kind heatmap", TRIANGLE).out
    pairs = "word1\tword2\tdistance\na\tb\t1.5\n"
    assert "distance: 0 " in sh("sem-plot --kind heatmap", pairs).out


def test_the_option_or_the_header_says_which(sh):
    assert clusters(sh("sem-cluster --distance given", TRIANGLE)) == [1, 1, 2]
    assert clusters(sh("sem-cluster --distance inverse", TRIANGLE)) == [1, 2, 1]
    pairs = "word1\tword2\tdistance\na\tb\t1.5\na\tc\t4\nb\tc\t3\n"
    assert clusters(sh("sem-cluster", pairs)) == [1, 1, 2]
    assert "no distance" in sh.fails("sem-cluster", pairs + "c\td\t1\n")
    assert "square table" in sh.fails("sem-cluster --distance given", "word\tx\na\t1\nb\t2\n")


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock"])
def test_random_tables_are_seldom_refused_and_never_misread(metric):
    names, refused = list(map(str, range(15))), 0
    for seed in range(30):
        distances = pdist(random_points(15, 5, seed), metric)
        for values in (distances, 1 / (1 + distances)):
            try:
                found = holds_distances(Table("similarities", squareform(values), names, names))
                assert found == (values is distances)
            except SemError:
                refused += 1
    assert refused <= 3


def test_whole_distances_may_have_a_shortcut(sh):
    points = random_points(21, 2) + 9 * np.array([[0, 0], [1, 0], [0, 1]] * 7)
    distances = (100 * squareform(pdist(points))).astype(int)
    distances[0, 1] = distances[1, 0] = 1
    result = sh("sem-cluster -k 3", square_table([f"n{n}" for n in range(21)], distances))
    assert "as distances" in result.err and clusters(result)[3:] == [1, 2, 3] * 6


@pytest.mark.parametrize(("sign", "unit"), [(1, 1), (1, 0.5), (-1, 1)])
def test_sem_sim_gives_a_tables_own_distances_or_percentages(sh, sign, unit):
    places = dict(zip("abcdefgh", [0, 3, 7, 12, 40, 45, 52, 60], strict=True))
    cell = {1: lambda gap: gap * unit, -1: lambda gap: 100 - gap}[sign]
    rows = (
        [name, *(cell(abs(at - other)) for other in places.values())] for name, at in places.items()
    )
    sh.write("t.csv", "".join(",".join(map(str, row)) + "\n" for row in [["", *places], *rows]))
    found = sh("sem-sim -s t.csv c -k 3")
    assert [(row[1], float(row[2])) for row in found.rows] == [
        ("b", cell(4)),
        ("d", cell(5)),
        ("a", cell(7)),
    ]
    assert ("distances" if sign > 0 else "similarities") in found.err
