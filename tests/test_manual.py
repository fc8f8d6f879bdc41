"""Every example in the help and in the docs runs, on the sample."""

import doctest
import re
import shutil
from itertools import chain

import pytest
from support import ROOT

from semtools.cli.launch import COMMANDS


@pytest.fixture
def in_sample(sh, sample):
    shutil.copytree(sample, sh.folder, dirs_exist_ok=True)
    return sh


def run(sh, script):
    # A reader like `head` closes its pipe early, which is no failure.
    sh('set -e; head() { command head "$@"; [ -f "${!#}" ] || cat > /dev/null; }\n' + script)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_examples(in_sample, command):
    text = in_sample(f"sem-{command} --help").out
    run(in_sample, re.search(r"(?s)Examples:\n(.*?)\n\n", text)[1])


PAGES = {
    path.name: path.read_text()
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}


def steps_of(page):
    """Each command or script in order, with the lines shown under it, or None for a script."""
    for kind, block in re.findall(r"(?s)```(sh|console)\n(.*?)```", PAGES[page]):
        commands = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block)
        if kind == "sh":
            yield block, None
        # A console block that shows no output is about installing.
        elif any(shown for _, shown in commands):
            yield from ((command, shown.splitlines()) for command, shown in commands)


def is_shown_as(cell, shown):
    """A number may be rounded for the page, and its last digits differ between processors."""
    try:
        decimals = min(len(shown.partition(".")[2]), 4)
        return abs(float(cell) - float(shown)) <= (10**-decimals if decimals else 0) * 1.01
    except ValueError:
        return cell == shown


def may_fail(shown):
    """Only a command that is shown with a message of its own."""
    return " || true" * any(line.startswith("sem-") for line in shown)


def assert_shows(shown, out, err):
    """White space is free, notes may be left out, and a last line of `...` stands for the rest."""
    notes = [line for line in shown if re.match(r"sem-\w+: ", line)]
    assert all(note in err for note in notes), err
    rows = [line.split() for line in shown if line.strip() and line not in notes]
    found = [line.split() for line in out.splitlines() if line.strip()]
    if rows[-1:] == [["..."]]:
        rows, found = rows[:-1], found[: len(rows) - 1]
    assert list(map(len, found)) == list(map(len, rows)), out
    assert all(map(is_shown_as, chain(*found), chain(*rows))), out


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps_of(page))])
def test_doc_examples(in_sample, page):
    steps = list(enumerate(steps_of(page)))
    scripts = [
        script if shown is None else f"{{ {script}\n}} > .{n}.out 2> .{n}.err{may_fail(shown)}"
        for n, (script, shown) in steps
    ]
    run(in_sample, "\n".join(scripts))
    for number, (_, shown) in steps:
        if shown is not None:
            out, err = ((in_sample.folder / f".{number}.{k}").read_text() for k in ("out", "err"))
            assert_shows(shown, out, err)


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```pycon\n" in text])
def test_python_examples(in_sample, page, monkeypatch):
    monkeypatch.chdir(in_sample.folder)
    text = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", PAGES[page]))
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    failed, tried = runner.run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert tried and not failed


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with its Matrix package")
def test_r_recipes_read_what_was_written(in_sample):
    """With `NA` for one of the words, which R would take for a missing value."""
    section = PAGES["cookbook.md"].partition("\n## R\n")[2]
    in_sample.write("recipes.R", "\n".join(re.findall(r"(?s)```r\n(.*?)```", section)) + R_CHECKS)
    run(in_sample, "\n".join(re.findall(r"(?s)```sh\n(.*?)```", section)))
    in_sample("sed -i.old 's/^kedi\\(,.*\\)*$/NA\\1/' vectors.csv counts.words")
    found = in_sample("Rscript recipes.R", LC_ALL="C.UTF-8").out.split()
    words, _, counts = in_sample.load("counts.npz")
    cat, dog = words.index("kedi"), words.index("köpek")
    expected = [counts[cat, dog], counts.sum(), in_sample.load("space.npz")[2][cat, 1], 50, 30]
    assert list(map(float, found)) == pytest.approx(expected, rel=1e-6)


R_CHECKS = """
cat(counts["NA", "köpek"], sum(counts), vectors["NA", 2], ncol(frequencies), nrow(keywords))
"""


def anchors_of(path):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"(?s)```.*?```", "", path.read_text())
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page])
    assert [target for target, _ in links if not (folder / target).exists()] == []
    anchored = [(target or page, anchor) for target, anchor in links if anchor]
    assert [link for link in anchored if link[1] not in anchors_of(folder / link[0])] == []


@pytest.mark.skipif(not shutil.which("man"), reason="needs man")
@pytest.mark.parametrize("command", COMMANDS)
def test_man_pages_render_with_every_option(sh, command):
    page = sh(
        f"man --warnings -l {ROOT}/man/man1/sem-{command}.1", LC_ALL="C.UTF-8", MANWIDTH="120"
    )
    options = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", sh(f"sem-{command} --help").out)
    assert page.err == "" and options and all(option in page.out for option in options)
