import io
import re

import numpy as np
import pytest
from pictures import random_points, table_of, texts_of
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness

from semtools.plots.canvas import Frame, drawing
from semtools.plots.maps import draw_map
from semtools.plots.palette import key_for
from semtools.plots.projection import PROJECTIONS
from semtools.plots.scenes import Map

CORNERS = "word\tx\ty\nığdır\t0\t9\nşişli\t9\t9\nçöl\t0\t0\nİZMİR\t9\t0\n"
ODD = ["<script>", "$x^2$", "_x", "a'b,c", "\\frac{", "[red]&amp;"]
KINDS = ("map", "dendrogram", "heatmap")


def place_of(word, picture):
    lines = picture.splitlines()
    return next((line.index(word), y) for y, line in enumerate(lines) if word in line)


def write_space(sh):
    words = ["kedi", "köpek", "elma", "dolar", "kral"]
    sh.write("space.tsv", table_of(random_points(5, 4), words))


@pytest.mark.parametrize(
    ("form", "opening"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_formats_repeat_byte_for_byte(sh, form, opening):
    sh.write("t.tsv", CORNERS)
    assert not sh(f"sem-plot t.tsv -o a.{form}").notes
    sh.write("matplotlibrc", "font.size: 30\ntext.usetex: True\n")
    sh(f"sem-plot < t.tsv > b.{form}", SOURCE_DATE_EPOCH="5")
    first, second = ((sh.folder / f"{name}.{form}").read_bytes() for name in "ab")
    assert first.startswith(opening) and first == second


@pytest.mark.parametrize("kind", KINDS)
def test_text_stays_text(sh, kind):
    sh.write("t.tsv", table_of(random_points(6, 3), ODD, [f"{word}!" for word in ODD]))
    command = f"sem-plot t.tsv --kind {kind} --title '$a_$'"
    expected = [*ODD, *(f"{word}!" for word in ODD), "$a_$"]
    assert set(expected) <= set(texts_of(sh(f"{command} --format svg").raw))
    assert set(expected) <= set(sh(command).out.split())


def test_control_characters_and_missing_letters(sh):
    sh.write("t.tsv", table_of(random_points(3, 2), ["a\x1b[2J", "漢字", "x" * 10_000]))
    assert "a\\x1b[2J" in texts_of(sh("sem-plot t.tsv --format svg").raw)
    assert "\x1b" not in sh("sem-plot t.tsv").out
    result = sh("sem-plot t.tsv --format png")
    assert len(result.notes) == 1 and "write SVG" in result.err
    assert Image.open(io.BytesIO(result.raw)).width < 2500


@pytest.mark.parametrize(
    "points",
    [
        random_points(300, 2),
        np.zeros((40, 2)),
        np.vstack([random_points(60, 2), [[1000, 0]]]),
        np.c_[np.arange(80), np.zeros(80)],
    ],
    ids=["cloud", "one spot", "outlier", "line"],
)
def test_every_label_is_drawn_and_none_collide(points):
    names = [f"{'ğİş' * (1 + n % 3)}{n}" for n in range(len(points))]
    with drawing() as caught:
        axes = draw_map(Map(points, names, key_for(None, points), ("x", "y")), Frame())
        axes.figure.canvas.draw()
        boxes = [text.get_window_extent() for text in axes.texts]
    assert not caught and [text.get_text() for text in axes.texts] == names
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert not any(box.count_contains(axes.transData.transform(points)) for box in boxes)
    assert all(axes.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_a_piped_map_is_plain_text_with_words_in_their_places(sh):
    picture = sh("sem-plot", CORNERS).out
    (x1, y1), (x2, y2), (x3, y3) = (place_of(word, picture) for word in ("ığdır", "şişli", "çöl"))
    assert x1 == x3 < x2 and y1 == y2 < y3
    assert "\x1b" not in picture and len(set(map(len, picture.splitlines()))) == 1


def test_a_crowded_text_map_keeps_its_words_whole(sh):
    picture = sh("sem-plot", table_of(random_points(150, 2))).out
    assert sorted(re.findall(r"\w+", picture)) == sorted(f"w{n}" for n in range(150))
    assert len(set(map(len, picture.splitlines()))) == 1


def test_a_terminal_gets_colour_and_never_binary(sh):
    sh.write("t.tsv", table_of(random_points(4, 2), labels=list("aabb")))
    on_terminal = "python -c 'import pty, sys; pty.spawn(sys.argv[1:])' sem-plot t.tsv"
    assert "\x1b[38;5;" in sh(on_terminal, TERM="xterm", NO_COLOR="").out
    assert "\x1b[38;5;" not in sh(on_terminal, TERM="xterm", NO_COLOR="1").out
    assert "cannot show png" in sh(f"{on_terminal} --format png").out


def test_clusters_colour_the_map(sh):
    sh.write("t.tsv", CORNERS)
    sh("sem-cluster t.tsv -k 4 > c.tsv")
    result = sh("sem-plot t.tsv --labels c.tsv --tsv")
    assert result.header == ["id", "label", "x", "y"]
    assert result.rows[1] == ["şişli", "2", "9.0", "9.0"]
    pixels = Image.open(io.BytesIO(sh("sem-plot t.tsv --labels c.tsv --format png").raw))
    colours = {colour[:3] for _, colour in pixels.getcolors(1 << 20)}
    assert {style.channels for style in key_for(list("1234"), np.arange(4)).styles} <= colours


def test_sixty_classes_differ_and_come_in_natural_order():
    legend = key_for([str(number) for number in range(60, 0, -1)], np.arange(60)).legend
    assert list(legend.values()) == [str(number) for number in range(1, 61)]
    assert len({style[:2] for style in legend}) == len({style.sign for style in legend}) == 60


@pytest.mark.parametrize("shape", [(30, 5), (5, 30)])
def test_pca_equals_scikit_learn(sh, shape):
    points = random_points(*shape)
    _, plane = sh("sem-plot --projection pca --tsv", table_of(points)).dense
    np.testing.assert_allclose(abs(plane), abs(PCA(2).fit_transform(points)), atol=1e-8)


def test_tsne_keeps_neighbours_as_well_as_scikit_learn():
    points = random_points(150, 20) + np.repeat(random_points(10, 20, seed=1), 15, axis=0)
    theirs = trustworthiness(points, TSNE(random_state=0).fit_transform(points))
    assert trustworthiness(points, PROJECTIONS["auto"](points)[0]) > theirs - 0.01
    assert "variance" in PROJECTIONS["auto"](points * np.r_[50, np.ones(19)])[1][0]


def test_a_table_of_counts_is_laid_out_by_mds(sh):
    sh.write(
        "t.tsv",
        "word\ta\tb\tc\td\na\t0\t20\t1\t2\nb\t20\t0\t1\t1\nc\t1\t1\t0\t38\nd\t2\t1\t38\t0\n",
    )
    _, expected = sh("sem-embed t.tsv --method mds -d 2").dense
    np.testing.assert_allclose(abs(sh("sem-plot t.tsv --tsv").dense[1]), abs(expected), atol=1e-5)


def test_long_tables_show_their_first_words(sh):
    sh.write("t.vec", "1200 2\n" + "".join(f"w{n} {n % 37} {n % 41}\n" for n in range(1200)))
    result = sh("sem-plot t.vec --format svg")
    words = [text for text in texts_of(result.raw) if text.startswith("w")]
    assert words == [f"w{n}" for n in range(200)] and "200 of 1,200" in result.err
    assert len(re.findall(r"w\d+", sh("sem-plot t.vec --max-words 7").out)) == 7
    assert "at most 250" in sh.fails("sem-plot t.vec --kind heatmap --max-words 300")


def test_dendrogram_in_characters(sh):
    lines = sh("sem-plot --kind dendrogram --linkage single", "word\tx\na\t0\nb\t8\nc\t1\n").out
    assert lines.splitlines() == [
        f"╭{'─' * 70} b",
        f"╰{'─' * 59}┬{'─' * 10} a",
        f"{' ' * 60}╰{'─' * 10} c",
    ]


def test_heat_map_keeps_cells_with_their_words(sh):
    table = "word1\tword2\tcount\na\tb\t1\na\tc\t50\nb\td\t70\n"
    texts = texts_of(sh("sem-plot --kind heatmap --format svg", table).raw)
    rows, columns, cells = texts[:4], texts[4:8], np.reshape(texts[8:24], (4, 4))
    shown = {rows[y] + columns[x]: cell for (y, x), cell in np.ndenumerate(cells) if cell != "0"}
    assert shown == {"ab": "1", "ba": "1", "ac": "50", "ca": "50", "bd": "70", "db": "70"}


def test_paths(sh):
    write_space(sh)
    assert re.findall(r"\d \w+", sh("sem-plot -s space.tsv", "Kedi zzz elma kedi\n").out).count(
        "2 elma"
    )
    sh.write("texts/_one.txt", "kedi elma kedi dolar")
    sh.write("texts/none.txt", "zzz")
    sh.write("texts/two.txt", "elma kral")
    result = sh("sem-plot -s space.tsv texts --steps 3 --format svg")
    texts = texts_of(result.raw)
    assert {"kedi", "elma", "kral"} <= set(texts) and not {"dolar", "köpek"} & set(texts)
    assert sum("_one" in text or "two" in text for text in texts) == 2
    assert "none" in result.err and "first 3 words" in result.err
    assert "kral" not in sh("sem-plot -s space.tsv texts --texts 1").out
    assert "no word" in sh.fails("sem-plot -s space.tsv", "zzz\n")


def test_a_path_may_span_batches(sh):
    write_space(sh)
    sh.write("long.txt", "kedi " + "zzz " * 3_000_000 + "elma\nkral dolar\n")
    picture = sh("sem-plot -s space.tsv long.txt").out
    assert all(label in picture for label in ("●1 kedi", "●2 elma", "■1 kral", "■2 dolar"))


@pytest.mark.parametrize("kind", KINDS)
def test_flat_tables(sh, kind):
    for points in (np.zeros((20, 3)), np.arange(3.0)[:, None]):
        sh.write("t.tsv", table_of(points))
        result = sh(f"sem-plot t.tsv --kind {kind} -o a.png && sem-plot t.tsv --kind {kind}")
        assert not result.notes and "w2" in result.out


@pytest.mark.parametrize(
    ("options", "table", "status", "said"),
    [
        ("-o a.png", "", 1, "empty"),
        ("-o a.jpg", CORNERS, 2, ".png"),
        ("--linkage single", CORNERS, 2, "dendrogram"),
        ("--kind heatmap --projection pca", CORNERS, 2, "--kind map"),
        ("--steps 3", CORNERS, 2, "--space"),
        ("--stem lemma", CORNERS, 2, "--space"),
        ("a b", CORNERS, 2, "one table"),
        ("--kind dendrogram --max-words 1 -o a.png", CORNERS, 1, "two rows"),
    ],
)
def test_refusals(sh, options, table, status, said):
    assert said in sh.fails(f"sem-plot {options}", table, status)
    assert not list(sh.folder.iterdir())


def test_a_long_table_is_drawn_without_its_function_words_unless_asked(sh):
    words = ["the", "of", *(f"w{n}" for n in range(600))]
    sh.write("space.txt", "".join(f"{word} {n % 7} {n % 11 + 1}\n" for n, word in enumerate(words)))

    def names(options):
        drawn = sh(f"sem-plot --kind dendrogram space.txt {options}")
        return set(drawn.out.split()) & set(words), drawn.err

    shown, err = names("")
    assert shown == set(words[2:82]) and "function words aside" in err
    assert names("--max-words 80")[0] == set(words[:80])


def test_rows_past_the_limit_of_tsne_go_beside_their_nearest(monkeypatch):
    monkeypatch.setattr("semtools.plots.projection._MOST_LAID_OUT", 100)
    groups = np.arange(600) % 10
    plane, axes = PROJECTIONS["auto"](
        0.3 * random_points(600, 20) + random_points(10, 20, seed=1)[groups]
    )
    distances = np.square(plane[:, None] - plane).sum(axis=2) + 1e9 * np.eye(600)
    assert "t-SNE" in axes[0] and (groups[distances.argmin(axis=1)] == groups).all()
