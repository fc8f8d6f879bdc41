"""Every example in the help and in the docs runs, on the sample."""

import re
import shutil

import pytest
from support import ROOT

from semtools.cli.launch import COMMANDS


@pytest.fixture
def in_sample(sh, sample):
    shutil.copytree(sample, sh.folder, dirs_exist_ok=True)
    return sh


def run(sh, script):
    # A reader like `head` closes its pipe early, which is no failure.
    sh("set -e; head() { sed -n 1,10p; }\n" + script)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_examples(in_sample, command):
    text = in_sample(f"sem-{command} --help").out
    run(in_sample, re.search(r"(?s)Examples:\n(.*?)\n\n", text)[1])


PAGES = {
    path.name: path.read_text()
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```sh\n" in text])
def test_doc_examples(in_sample, page):
    run(in_sample, "\n".join(re.findall(r"(?s)```sh\n(.*?)```", PAGES[page])))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])
    assert [target for target in targets if not (folder / target).exists()] == []


@pytest.mark.skipif(not shutil.which("man"), reason="needs man")
@pytest.mark.parametrize("command", COMMANDS)
def test_man_pages_render_with_every_option(sh, command):
    page = sh(
        f"man --warnings -l {ROOT}/man/man1/sem-{command}.1", LC_ALL="C.UTF-8", MANWIDTH="120"
    )
    options = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", sh(f"sem-{command} --help").out)
    assert page.err == "" and options and all(option in page.out for option in options)
