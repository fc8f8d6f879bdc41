"""`evaluate`"""

import os
from collections.abc import Iterable
from typing import Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Count, File, RunKeywords, Seed, refuse_unless
from semtools.api.table_input import TableInput, find_space, open_space
from semtools.api.text_input import listed
from semtools.errors import SemError
from semtools.evaluation import Analogies, Evaluator, Gold
from semtools.formats.gold import read_gold
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.report import Report
from semtools.runtime.progress import note, track

_ANALOGY_WORDS = 30_000


@public
def evaluate(
    inputs: File | Iterable[File] | None,
    *,
    space: TableInput = None,
    max_words: Count = None,
    infer: bool = False,
    seed: Seed = 0,
    **_: Unpack[RunKeywords],
) -> Streamed[Report]:
    """The scores of a space against gold files of similarities, analogies or word classes."""
    paths = list(map(os.fspath, listed(inputs)))
    vectors = open_space(find_space(space, may_be_piped=STANDARD_INPUT not in paths), max_words)
    tests = [test for path in paths for test in _tests(path)]
    can_infer = not all(isinstance(test, Analogies) for _name, test in tests)
    refuse_unless(can_infer, "to similarities and classes", infer=infer)
    evaluator = Evaluator(vectors, max_words or _ANALOGY_WORDS, infer, seed)
    results = [(name, *test.score(evaluator)) for name, test in track(tests, "scoring", len(tests))]
    names, tasks, scores, covered, totals = zip(*results, strict=True)
    if not any(covered):
        raise SemError("the space covers nothing in the gold files; check their language")
    for name, task, score, *_counts in results:
        if np.isnan(score):
            note(f"{name}: too few differing items are covered to score {task}")
    columns = names, tasks, np.round(scores, 4), np.array(covered), np.array(totals)
    return Report(("set", "task", "score", "covered", "total"), [columns])


def _tests(path: str) -> list[tuple[str, Gold]]:
    with Source(path) as source:
        return [(os.path.basename(source.name), test) for test in read_gold(source)]
