"""Show each place where a word or phrase occurs, with the words around it: a concordance.

The query is normalised as the text is, so case does not matter, and with --stem lemma, or the
settings of a file named by -s, it finds every form of a word. It may be several words in quotes,
* stands for any letters, and | separates alternatives. If nothing matches, the exit status is 1.

Columns:
  id     the document
  label  its label, if it has one
  left   the words before the match, as they are written
  match  the words that matched
  right  the words after it

Examples:
  sem-kwic kedi corpus.txt
  sem-kwic --stem lemma --sort right kedi news/
  sem-kwic -s space.npz --near süt -w 8 kedi corpus.txt
  sem-kwic -k 5 "the * cat*" english.txt
"""

import re
from itertools import chain
from typing import Any

from semtools.api.calling import streamed
from semtools.api.kwic import WINDOW, kwic
from semtools.cli.concordance import show_concordance
from semtools.cli.options import Argument, Option
from semtools.cli.output import Output
from semtools.errors import SemError

FUNCTION = kwic
OPTIONS = {
    "query": Argument("A word, or several in quotes.", "QUERY"),
    "width": Option("Words of context on either side."),
    "near": Option("Keep only the matches that have this word close by.", "WORD"),
    "window": Option(f"For --near: places on either side; {WINDOW} if unset.", short="-w"),
    "sort": Option("By the words on this side; in the order of the text if unset."),
    "top": Option("Keep only the first N lines.", short="-k"),
    "space": Option("Normalise as this space, or these counts, were.", "FILE", "-s"),
}


def main(keywords: dict[str, Any], output: Output) -> None:
    report = streamed(kwic, keywords)
    if not (first := next(report.blocks, None)):
        near = f" near '{keywords['near']:.60}'" if keywords["near"] else ""
        is_regex = re.search(r"[][\\^$?{]|\.[*+]", keywords["query"])
        way_out = (
            "only * and | are patterns" if is_regex else "for other forms, add * or --stem lemma"
        )
        raise SemError(f"no match for '{keywords['query']:.60}'{near}; {way_out}")
    report.blocks = chain([first], report.blocks)
    if output.is_for_reading:
        show_concordance(report.blocks)
    else:
        output.write(report)
