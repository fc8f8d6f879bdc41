"""sem-eval"""

import os
from typing import Annotated

import numpy as np
import typer

from semtools.cli import options
from semtools.cli.output import Output
from semtools.cli.table_input import open_space, space_path
from semtools.errors import SemError, UsageError
from semtools.evaluation import Analogies, Evaluator, Gold
from semtools.formats.gold import read_gold
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.runtime.progress import note, track

_ANALOGY_WORDS = 30_000


def main(
    *,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GOLD]...", help="Gold files; standard input for none or -."),
    ] = None,
    space: options.SpacePath = None,
    max_words: options.MaxWords = None,
    infer: Annotated[
        bool, typer.Option("--infer", help="Give unknown words a vector from their spelling.")
    ] = False,
    seed: options.Seed = 0,
    output: Output,
) -> None:
    """Score a space against gold files of similarities, analogies or word classes.

    A file's columns tell what it tests. Its words are normalised as the corpus was, and an item
    with a word that has no vector is left out, so compare scores only at like coverage. Analogies
    use the 30,000 most frequent words unless --max-words says otherwise, and are never inferred.

    Tasks:
      similarity  word1 word2 score rows: Spearman's correlation with the cosines
      analogy     a b c d rows: the share in which d is the nearest word to b - a + c
      classes     word class rows: the purity of k-means clusters, a mean of ten runs

    Columns:
      set      the file's name
      task     as above; in a file with several scores, the name of each one's column
      score    1 is best; empty if too little is covered
      covered  the items scored
      total    the items in the file

    Examples:
      sem-eval -s space.npz gold.tsv words.tsv
      sem-cooc corpus.txt | sem-embed -d 10 | sem-eval --infer gold.tsv
    """
    paths = inputs or [STANDARD_INPUT]
    if STANDARD_INPUT in paths and (space or os.environ.get("SEM_SPACE", "-")) == STANDARD_INPUT:
        raise UsageError("give gold files and a space, as in sem-eval -s space.npz gold.tsv")
    space = space_path(space, may_be_piped=STANDARD_INPUT not in paths)
    tests = [test for path in paths for test in _tests(path)]
    can_infer = not all(isinstance(test, Analogies) for _, test in tests)
    options.refuse_unless(can_infer, "to similarities and classes", infer=infer)
    evaluator = Evaluator(open_space(space, max_words), max_words or _ANALOGY_WORDS, infer, seed)
    results = [(name, *test.score(evaluator)) for name, test in track(tests, "scoring", len(tests))]
    names, tasks, scores, covered, totals = zip(*results, strict=True)
    if not any(covered):
        raise SemError("the space covers nothing in the gold files; check their language")
    for name, task, score, *_ in results:
        if np.isnan(score):
            note(f"{name}: too few differing items are covered to score {task}")
    columns = names, tasks, np.round(scores, 4), np.array(covered), np.array(totals)
    output.report(("set", "task", "score", "covered", "total"), [columns])


def _tests(path: str) -> list[tuple[str, Gold]]:
    with Source(path) as source:
        return [(os.path.basename(source.name), test) for test in read_gold(source)]
