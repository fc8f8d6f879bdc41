"""Trees, maps and clusters of a table of word frequencies."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pictures import texts_of
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from scipy.stats import zscore

import semtools
from semtools.clustering.consensus import branch_support
from semtools.plots.composition import Subject, compose_dendrogram
from semtools.table import Table


def frequencies(authors=4, habit=0.25, names="{author}_{text}.txt"):
    """Three texts an author. Common words vary most in absolute terms, and tell nothing more."""
    rng = np.random.default_rng(0)
    habits = np.repeat(rng.normal(0, habit, (authors, 100)), 3, axis=0)
    values = np.exp(habits + rng.normal(0, 0.2, habits.shape)) / np.arange(1, 101) ** 2
    rows = [names.format(author=chr(65 + n // 3), text=n % 3) for n in range(len(values))]
    words = [f"w{number}" for number in range(100)]
    return Table("features", values, rows, words, {"lang": "en"}, feature_kind="frequencies")


def groups_of(tree):
    return {frozenset(node.pre_order()) for node in hierarchy.to_tree(tree, rd=True)[1]}


@pytest.mark.parametrize("linkage", ["ward", "average", "complete"])
def test_the_tree_and_its_support_equal_a_naive_reference(linkage):
    table, power = frequencies(habit=0.1), 2 if linkage == "ward" else 1

    def reference(words):
        deltas = pdist(zscore(table.values[:, :words]), "cosine")
        return hierarchy.linkage(deltas ** (1 / power), linkage)

    scene = compose_dendrogram(Subject(table, np.arange(12), linkage=linkage))
    np.testing.assert_allclose(scene.tree[:, 2], reference(100)[:, 2] ** power)
    others = [groups_of(reference(words)) for words in range(10, 101, 10)]
    expected = {
        node.id: np.mean([frozenset(node.pre_order()) in groups for groups in others])
        for node in hierarchy.to_tree(reference(100), rd=True)[1][12:-1]
    }
    assert scene.support == pytest.approx(expected) and len(set(expected.values())) > 2


def test_support_by_hand():
    ab_cd = np.array([[0, 1, 1, 2], [2, 3, 1, 2], [4, 5, 2, 4]])
    ab_c_d = np.array([[0, 1, 1, 2], [2, 4, 2, 3], [3, 5, 3, 4]])
    assert branch_support(ab_cd, [ab_cd, ab_c_d]) == {4: 1, 5: 0.5}


def test_branches_show_their_support(sh):
    semtools.save(frequencies(), sh.folder / "t.npz")
    picture = sh("sem-plot t.npz --kind dendrogram").out
    assert "".join(re.findall(r" ([A-D])_\d$", picture, re.M)).count("AAA") == 1
    assert re.search("100[┬┤]", picture) and "on 10 to 100 words" in picture
    texts = texts_of(sh("sem-plot t.npz --kind dendrogram --max-words 50 --format svg").raw)
    assert sum(text.isdecimal() for text in texts) == 10 and "D_2" in texts
    assert "Cosine Delta on 50 words (ward linkage)" in texts


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_authors_are_found_without_names_or_their_number(method):
    found = semtools.cluster(frequencies(14, names="{author}{text}"), method=method)
    assert found["cluster"].tolist() == np.repeat(np.arange(1, 15), 3).tolist()


def test_on_a_map_each_text_is_nearest_one_by_its_author():
    found = semtools.plot(frequencies(6), format="tsv")
    places = found["x"] + 1j * found["y"]
    nearest = np.abs(places[:, None] - places).argsort(axis=1)[:, 1]
    assert found["label"][nearest].tolist() == [name[0] for name in found["id"]]


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("my_dir/a_1 a_2 b_1 disputed", ["a", "a", "b", ""]),
        ("doc_1 doc_2 doc_3 doc_4", None),
        ("war_and_peace anna_karenina moby_dick emma", None),
    ],
)
def test_authors_are_read_from_names_only_where_that_is_the_custom(names, labels):
    table = replace(frequencies().take(np.arange(4)), rows=names.split())
    found = semtools.plot(table, format="tsv")
    assert (found["label"].tolist() if "label" in found.columns else None) == labels


def test_novels_fall_to_their_authors(sh, data):
    sh(f"sem-freq --table {data}/en/novels > table.npz")
    [scored] = sh("sem-cluster table.npz --method hierarchical --score").records
    assert float(scored["accuracy"]) >= 90 and scored["rows"] == "51"
    picture = sh("sem-plot table.npz --kind dendrogram").out
    authors = re.findall(r" ([A-Z][a-z]+)_\w+$", picture, re.M)
    assert len(authors) == 51 and sum(a != b for a, b in pairwise(authors)) <= 20
