"""Figures for print: size, letters, colours and names."""

import io
import logging
import re
import warnings
from itertools import pairwise
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from pictures import random_points, table_of, texts_of
from PIL import Image

import semtools
from semtools.plots.palette import key_for

KEYWORDS = "label\tword\tcount\tother_count\tscore\na\tkedi\t9\t0\t12.5\nb\tdolar\t7\t1\t8\n"
SAMPLES = "id\tpredicted\tscore\tdocument\tstart\tend\nx#1\ta\t1\tx\t0\t10\nx#2\tb\t1\tx\t10\t20\n"
TABLE = table_of(random_points(9, 3), labels=list("aaabbbccc"))
PICTURES = {
    "map": TABLE,
    "dendrogram": TABLE,
    "heatmap": TABLE,
    "bars": KEYWORDS,
    "rolling": SAMPLES,
}


def drawn(sh, table, form, **keywords):
    return semtools.plot(sh.write("t.tsv", table), **keywords).render(form)


@pytest.mark.parametrize("kind", PICTURES)
def test_a_picture_fills_its_size_and_nothing_is_cut_off(sh, kind):
    title = "A title that is far too long to stand on one line of so narrow a picture"
    keywords = {"kind": kind, "size": "100x75mm", "dpi": 127, "font_size": 7, "title": title}
    picture = Image.open(io.BytesIO(drawn(sh, PICTURES[kind], "png", **keywords)))
    assert picture.size == (500, 375) and picture.info["dpi"][0] == pytest.approx(127, abs=0.1)
    down, across = np.nonzero(np.array(picture.convert("L")) < 255)
    assert 0 < across.min() < 25 and 475 < across.max() < 499
    assert 0 < down.min() < 25 and 350 < down.max() < 374


def test_vector_formats_keep_the_size_and_the_letters(sh):
    svg = ElementTree.fromstring(sh("sem-plot --format svg --size 4x3 --font-size 7", TABLE).raw)
    assert [float(svg.get(side)[:-2]) for side in ("width", "height")] == pytest.approx([288, 216])
    assert all("7px" in t.get("style") for t in svg.findall(".//{*}text") if t.text[0] == "w")
    box = re.search(rb"/MediaBox \[ 0 0 (\S+) ", drawn(sh, TABLE, "pdf", size="12,7 cm"))
    assert float(box[1]) == pytest.approx(360)


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ("--size big -o a.png", 2, "17x12cm"),
        ("--size 1600x1200 -o a.png", 2, "give a unit"),
        ("--size 4x3", 2, "PNG, SVG and PDF"),
        ("--dpi 0 -o a.png", 2, "30 to 2,400"),
        ("--font-size nan -o a.png", 2, "3 to 72"),
        ("--size 8x8 --dpi 2400 -o a.png", 1, "million pixels"),
        ("--kind dendrogram --size 4x1 -o a.png", 1, "lower --font-size"),
    ],
)
def test_refusals(sh, options, status, said):
    assert said in sh.fails(f"sem-plot {options}", TABLE, status)
    assert not list(sh.folder.iterdir())


@pytest.mark.parametrize("count", [11, 20, 21, 60])
def test_neighbours_in_a_list_never_share_a_colour(count):
    labels = [str(n) for n in np.random.default_rng(count).integers(count, size=3 * count)]
    styles = key_for(labels, np.arange(len(labels))).styles
    assert all(one == other or one.colour != other.colour for one, other in pairwise(styles))


def test_neighbours_on_a_map_never_share_a_colour():
    centres = np.argwhere(np.ones((6, 10)))
    points = np.repeat(centres, 50, axis=0) + random_points(3000, 2) / 10
    colours = [
        style.colour for style in key_for([str(n // 50) for n in range(3000)], points).styles
    ]
    for one, other in np.argwhere(np.abs(centres[:, None] - centres).max(axis=2) == 1):
        assert colours[50 * one] != colours[50 * other]


def test_names_lose_their_extensions_unless_they_would_clash(sh):
    table = table_of(random_points(4, 2), ["a.txt", "b.TXT.gz", "c.txt#2", "vol.2"])
    assert {"a", "b", "c#2", "vol.2"} <= set(texts_of(drawn(sh, table, "svg")))
    assert sh("sem-plot --tsv", table).rows[0][0] == "a.txt"
    assert "a.html" in sh("sem-plot", table_of(random_points(2, 2), ["a.txt", "a.html"])).out


def test_drawing_leaves_matplotlib_as_it_was(sh):
    logger = logging.getLogger("matplotlib")
    with matplotlib.rc_context({"font.size": 31, "interactive": True, "timezone": "Asia/Tokyo"}):
        before = dict(matplotlib.rcParams.copy()), logger.level, list(warnings.filters)
        drawn(sh, TABLE, "svg")
        assert (dict(matplotlib.rcParams.copy()), logger.level, warnings.filters) == before


def test_a_map_is_the_same_on_any_number_of_threads(sh):
    sh.write("t.tsv", table_of(random_points(1500, 60).round(3)))
    assert sh("sem-plot t.tsv --tsv -j 1").raw == sh.fresh("sem-plot t.tsv --tsv -j 3").raw
