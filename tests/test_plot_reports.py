"""Bar charts, rolling attribution, and the reports that have no picture."""

import io
import re

import numpy as np
import pytest
from pictures import texts_of
from PIL import Image

import semtools
from semtools.formats.streams.header import FAILURE_MARK
from semtools.plots.palette import nth_style
from semtools.report import Report

KEYWORDS = """\
label word count other_count score log_ratio
hayvan kedi 9 0 20.0 4.2
hayvan $x^2$ 5 0 10.0 3.1
para dolar 7 1 8.5 2.0
para <b> 0 4 -8.5 -3.0
""".replace(" ", "\t")
SAMPLES = """\
id predicted score probability document start end p:ali p:can p:_ece
k.txt#1 ali 1 1 k.txt 0 200 1 0 0
k.txt#2 ali 1 0.75 k.txt 100 300 0.75 0.1 0.15
k.txt#3 _ece 1 0.5 k.txt 200 400 0.5 0 0.5
k.txt#3 ali 1 0.5 k.txt 200 400 0.5 0 0.5
k.txt#4 ? 1 0.1 k.txt 300 500 0 0.1 0
""".replace(" ", "\t")


def pixels_of(png, number):
    picture = np.array(Image.open(io.BytesIO(png)).convert("RGB"))
    return (picture == nth_style(number).channels).all(axis=2)


def test_keywords_in_characters(sh):
    lines = [line.split() for line in sh("sem-plot", KEYWORDS).out.splitlines()]
    assert lines[:3] == [
        ["hayvan", "para"],
        ["kedi", "▇" * 25, "20", "dolar", "▇" * 10, "8.50"],
        ["$x^2$", "▇" * 12, "10", "<b>", "▇" * 11, "-8.50"],
    ]
    dwarfed = sh("sem-plot", KEYWORDS.replace("20.0", "2000")).out
    assert f"dolar {' ' * 18}{'▇' * 18}" in dwarfed and "its own scale" in dwarfed


def test_a_confusion_matrix_is_a_heat_map(sh):
    columns = [["a", "b"], np.array([9, 0]), np.array([2, 7])]
    picture = semtools.plot(Report(["label", "a", "b"], [columns]), format="text")
    assert repr(picture) == sh("sem-plot", "label\ta\tb\na\t9\t2\nb\t0\t7\n").out
    assert repr(picture).splitlines()[:2] == ["██░░ a", "  ▓▓ b"]


def test_a_bar_is_as_long_as_its_score(sh):
    picture = semtools.plot(sh.write("k.tsv", KEYWORDS))
    lengths = pixels_of(picture.render("png"), 0).sum(axis=1)
    longer, shorter = sorted(np.argsort(-np.bincount(lengths[lengths > 60]))[:2], reverse=True)
    assert longer == pytest.approx(2 * shorter, abs=3)
    assert {"hayvan", "para", "kedi", "$x^2$", "<b>"} <= set(texts_of(picture.render("svg")))


def test_a_report_saved_by_a_spreadsheet_gives_the_same_chart(sh):
    saved = "\ufeff" + KEYWORDS.replace("\t", ";").replace(".", ",").replace("\n", "\r\n")
    rows = (line.split("\t") for line in KEYWORDS.replace("other_", "Other ").splitlines())
    rearranged = "My keywords\n\n" + "".join("\t".join(row[::-1]) + "\n" for row in rows)
    assert (
        sh("sem-plot", saved).out == sh("sem-plot", rearranged).out == sh("sem-plot", KEYWORDS).out
    )


def test_long_lists_are_cut_with_a_note(sh):
    words = "word\tcount\tper_million\n" + "".join(f"w{n}\t{200 - n}\t1\n" for n in range(200))
    result = sh("sem-plot", words)
    assert "w29 " in result.out and "w30 " not in result.out and "first 30 of 200" in result.err
    assert sh("sem-plot --max-words 3", words).out.count(" 19") == 2
    assert "at most 100" in sh.fails("sem-plot --max-words 150", words)


def test_neighbours_are_drawn_from_the_library_as_from_a_pipe(sh):
    space = sh.write("space.vec", "3 2\nkedi 1 0\nköpek 0.8 0.6\ndolar 0 1\n")
    picture = semtools.plot(semtools.sim(space, "kedi", top=2), format="text")
    assert repr(picture) == sh("sem-sim -s space.vec kedi -k 2 | sem-plot").out
    assert "köpek" in repr(picture) and "0.80" in repr(picture)


def test_rolling_attribution_in_characters(sh):
    assert sh("sem-plot", SAMPLES).out.splitlines() == [
        "k",
        f"                │{'■' * 41}{'●' * 16}{'·' * 25}│",
        f"■ ali           │{'█' * 25}{'▆' * 16}{'▄' * 16}{' ' * 25}│",
        f"● _ece          │{' ' * 25}{'▁' * 16}{'▄' * 16}{' ' * 25}│",
        f"                0{'500':>83}",
        "  0 to 250  ■ ali",
        "250 to 350  ● _ece",
        "350 to 500  · none of these",
        "",
        "words from the start, in samples of 200",
    ]


def test_the_band_is_divided_as_the_text_is(sh):
    picture = semtools.plot(sh.write("p.tsv", SAMPLES))
    ece, ali = (pixels_of(picture.render("png"), number).sum(axis=1) for number in (0, 1))
    assert (ali / np.maximum(ece, 1))[(ali * ece).argmax()] == pytest.approx(2.5, abs=0.1)
    texts = set(texts_of(picture.render("svg")))
    assert {"k", "ali", "_ece", "none of these"} <= texts and "can" not in texts


def test_a_spliced_text_is_divided_at_its_seam(sh):
    rng, habits = np.random.default_rng(0), {"ali": list("abcdef"), "ece": list("defghi")}
    for author, words in habits.items():
        for number in range(6):
            sh.write(f"known/{author}_{number}.txt", " ".join(rng.choice(words, 100)))
    sh.write(
        "book.txt", " ".join([*rng.choice(habits["ali"], 600), *rng.choice(habits["ece"], 400)])
    )
    sh("sem-classify known --save m.npz")
    picture = sh("sem-classify --model m.npz --sample 100 --step 20 book.txt | sem-plot").out
    [(_, seam, first), (_, end, second)] = re.findall(r"(\S+) to +(\S+)  . (\w+)", picture)
    assert (first, second, end) == ("ali", "ece", "1,000") and abs(int(seam) - 600) <= 40


@pytest.mark.parametrize(
    ("options", "report", "status", "said"),
    [
        ("", "id\tpredicted\tscore\na\tx\t1\nb\ty\t2\n", 1, "--sample 2000"),
        ("", "id\tcluster\na\t1\nb\t2\n", 1, "as --labels"),
        ("", "id\tlabel\tleft\tmatch\tright\n1\t\ta\tb\tc\n", 1, "concordance"),
        ("", "classifier\taccuracy\tmacro_f1\nsvm\t90\t80\n", 1, "draw --report confusion"),
        ("", "set\ttask\tscore\tcovered\ttotal\na\tb\t1\t2\t3\n", 1, "no picture of scores"),
        ("", KEYWORDS.partition("\n")[0] + "\n", 1, "no rows"),
        ("", KEYWORDS.replace("20.0", "nan"), 1, "column 'score'"),
        ("", KEYWORDS[:-12], 1, "cut off"),
        ("", KEYWORDS.encode() + FAILURE_MARK, 1, "wrote it failed"),
        ("", SAMPLES.replace("300\t500", "500\t300"), 1, "end after its start"),
        ("--kind dendrogram", KEYWORDS, 2, "drawn as bars"),
        ("--tsv", SAMPLES, 2, "not reports"),
        ("--kind bars", "word\tx\na\t1\n", 2, "not a table"),
    ],
)
def test_refusals(sh, options, report, status, said):
    assert said in sh.fails(f"sem-plot {options}", report, status)


@pytest.mark.parametrize(
    ("command", "report", "name"),
    [
        ("sem-cluster", KEYWORDS, "keywords"),
        ("sem-classify", KEYWORDS, "keywords"),
        ("sem-embed", SAMPLES, "predictions"),
        ("sem-cluster", "query,word,score,frequency\na,b,0.9,3\nb,a,0.9,5\n", "neighbours"),
        ("sem-sim a", "word\tcount\tper_million\na\t3\t6\nb\t2\t4\n", "a frequency list"),
    ],
)
def test_a_report_is_not_taken_for_a_table(sh, command, report, name):
    assert f"this is a report ({name}), not a table" in sh.fails(command, report)


def test_a_table_of_words_that_head_reports_is_a_table(sh):
    texts = "label feature weight weight\nlabel label feature\nweight feature label\n"
    assert len(sh("sem-freq --table --tsv | sem-cluster -k 2", texts).rows) == 3


def test_keywords_against_other_texts_show_both_ends(sh):
    rows = "".join(f"a\tw{n}\t1\t1\t{20 - n}\t0\n" for n in range(41))
    result = sh("sem-plot --max-words 4", KEYWORDS.partition("\n")[0] + "\n" + rows)
    assert re.findall(r"w\d+", result.out) == ["w0", "w1", "w39", "w40"]


def test_a_text_that_no_candidate_wrote_is_drawn(sh):
    header = SAMPLES.partition("\n")[0]
    picture = semtools.plot(sh.write("p.tsv", f"{header}\nk#1\t?\t1\t1\tk\t0\t9\t0\t0\t0\n"))
    assert "none of these" in texts_of(picture.render("svg"))


def test_a_narrow_figure_has_its_legend_below(sh):
    def band_share(size):
        picture = semtools.plot(sh.write("p.tsv", SAMPLES), size=size, font_size=7)
        ali = pixels_of(picture.render("png"), 1)
        return ali.sum(axis=1).max() / ali.shape[1]

    # Half of the text is ali's. Beside a legend the band would have under a third of the width.
    assert band_share("8cm") > 0.38
