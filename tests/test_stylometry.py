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
from semtools.plots.canvas import Frame, drawing
from semtools.plots.composition import Subject, compose_dendrogram
from semtools.plots.dendrograms import draw_dendrogram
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


@pytest.mark.parametrize("is_transposed", [False, True])
def test_frequencies_from_a_spreadsheet_are_compared_by_delta(sh, is_transposed):
    table = frequencies()
    words = ["".join(chr(97 + int(digit)) for digit in word[1:]) for word in table.columns]
    cells = np.array([["text", *words], *np.column_stack([table.rows, table.values])])
    sh.write(
        "f.csv", "".join(",".join(row) + "\n" for row in (cells.T if is_transposed else cells))
    )
    result = sh("sem-plot f.csv --kind dendrogram")
    assert result.out == repr(semtools.plot(table, kind="dendrogram", format="text"))
    assert "frequencies" in result.err


def test_our_table_saved_as_plain_csv_is_still_frequencies(sh):
    words = [first + second for first in "bcdfg" for second in "aeiouxyz"]
    text = " ".join(word for rank, word in enumerate(words, 1) for _ in range(80 // rank))
    sh("sem-freq --table | sem-convert --to csv > f.csv", f"{text} ba\n{text} be\n{text} bi\n")
    table = semtools.load(sh.folder / "f.csv")
    assert (table.feature_kind, table.columns) == ("frequencies", words)


def test_measurements_in_falling_order_are_not_frequencies(sh):
    sh.write("f.csv", "name,length,width,depth\na,9,2,1\nb,8,3,1\nc,7,3,0.5\n")
    assert semtools.load(sh.folder / "f.csv").feature_kind is None


def test_a_map_of_many_novels_names_them_and_needs_no_legend():
    table = frequencies(authors=25, names="novels/{author}_{text}.txt")
    texts = texts_of(semtools.plot(table).render("svg"))
    assert {"A_0", "Y_2"} <= set(texts) and "A" not in texts


def test_a_disputed_text_is_starred():
    table = frequencies()
    table = replace(table, rows=[*table.rows[:-1], "disputed.txt"])
    assert "★ disputed" in repr(semtools.plot(table, kind="dendrogram", format="text"))


def test_supports_do_not_overlap():
    scene = compose_dendrogram(Subject(frequencies(authors=20, habit=0), np.arange(60)))
    with drawing():
        axes = draw_dendrogram(scene, Frame(width=0.6, height=7.6))
        boxes = [text.get_window_extent() for text in axes.texts if text.get_text().isdecimal()]
    assert 20 < len(boxes) < len(scene.support)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_a_folder_is_refused_with_the_way_to_its_table(sh):
    sh.write("novels/a.txt", "one")
    assert "sem-freq --table" in sh.fails("sem-plot novels")
