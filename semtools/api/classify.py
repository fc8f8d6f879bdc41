"""`classify`"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Any, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.classify_input import Opener
from semtools.api.keywords import (
    Between,
    Count,
    File,
    Labels,
    OneOf,
    Seed,
    Words,
    names_in,
    refuse_unheeded,
    refuse_unless,
)
from semtools.api.saving import Destination
from semtools.api.table_input import Selection, TableInput
from semtools.api.text_input import TextKeywords, TextOptions, Texts, listed
from semtools.classification import reports, validation
from semtools.classification.classifiers import CLASSIFIERS, Hyperparameters
from semtools.classification.dataset import Dataset
from semtools.classification.explaining import top_features
from semtools.classification.features import FEATURE_SETS, Limits
from semtools.classification.model import NONE_OF_THESE, Model
from semtools.classification.preparing import Choices, Examples
from semtools.classification.recipes import RECIPE_NAMES
from semtools.classification.training import train
from semtools.classification.tuning import tuned
from semtools.classification.verification import with_thresholds
from semtools.errors import SemError, UsageError
from semtools.formats.models import read_model
from semtools.formats.streams.sinks import STANDARD_OUTPUT
from semtools.formats.streams.sources import Source
from semtools.report import Report
from semtools.runtime.memory import return_large_blocks, reuse_large_blocks
from semtools.runtime.progress import note
from semtools.table import Table
from semtools.text.sampling import Sampling, sampling_of

_FEATURES_A_CLASS = 10
# With no more classes than this, each gets a column of probabilities beside a sample's verdict.
_MOST_CLASS_COLUMNS = 50
_NAMED_IN_A_NOTE = 8


@public
def classify(
    inputs: Table | Texts = None,
    *,
    classifier: Annotated[
        str | Iterable[str] | None, OneOf((*CLASSIFIERS, "all"), several=True)
    ] = None,
    features: Annotated[
        str | Iterable[str] | None, OneOf((*RECIPE_NAMES, *FEATURE_SETS), several=True)
    ] = None,
    space: TableInput = None,
    neighbours: Count = None,
    cost: Annotated[float | None, Between(1e-6, 1e6)] = None,
    min_count: Count = None,
    unlabelled: Table | Texts = None,
    open: bool = False,
    folds: Annotated[int | None, Between(0)] = None,
    save: File | None = None,
    test: Table | Texts = None,
    report: Annotated[str | None, OneOf((*reports.REPORTS, "features"))] = None,
    top: Count = None,
    model: Model | File | None = None,
    sample: Count = None,
    step: Count = None,
    seed: Seed = 0,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Report]:
    """The scores of classifiers on documents or features; with `model`, its predictions."""
    sampling = sampling_of(sample, step)
    opener = Opener(TextOptions(keywords), Selection(max_words, vocab, labels), sampling)
    tests, others = ([] if given is None else listed(given) for given in (test, unlabelled))
    needs_no_input = model and (tests or report == "features")
    items = [] if needs_no_input and inputs is None else listed(inputs)
    refuse_unless(report != "features", "to other reports", test=test)
    refuse_unless(report not in ("classes", "confusion"), "to other reports", top=top)
    destination = Destination.of(save, types=[Model]) if save else None
    asked = _Asked(tests, report, top, folds, destination, sampling)
    if model:
        training = {"classifier": classifier, "features": features, "space": space}
        tuning = {"neighbours": neighbours, "cost": cost, "min_count": min_count, "folds": folds}
        rest = {"save": save, "max_words": max_words, "vocab": vocab, "seed": seed or None}
        needs = "to training, not with --model"
        refuse_unless(False, needs, **training, **tuning, **rest, unlabelled=unlabelled, open=open)
        return _apply(model, opener, items, asked)
    chosen = list(CLASSIFIERS) if "all" in names_in(classifier) else names_in(classifier) or ["svm"]
    refuse_unheeded("--classifier", CLASSIFIERS, chosen, cost=cost, neighbours=neighbours)
    refuse_unless("svm" in chosen, "to --classifier svm", unlabelled=unlabelled)
    asked.check(chosen)
    limits, hyperparameters = (
        Limits(min_count, max_words),
        Hyperparameters(cost, neighbours or 1, seed),
    )
    choices = Choices(chosen, names_in(features), limits, hyperparameters, sampling, open)
    if choices.recipe_name and len(choices.feature_sets) > 1:
        raise UsageError(f"--features {choices.recipe_name} is a whole recipe; give it alone")
    reuse_large_blocks()
    return _learn(opener.examples(items, choices, space, others), opener, asked, open)


@dataclass(frozen=True)
class _Asked:
    """What is wanted of a classifier."""

    tests: list[Any]
    report: str | None
    top: int | None
    folds: int | None
    save: Destination | None
    sampling: Sampling | None

    def check(self, classifiers: list[str]) -> None:
        detail = None if self.report == "summary" else self.report
        refuse_unless(len(classifiers) == 1, "to one classifier", save=self.save, report=detail)
        refuse_unless(not self.tests, "without --test", folds=self.folds)
        refuse_unless(detail != "features", "to other reports", folds=self.folds)
        refuse_unless(self.folds != 0, "to reports and predictions", top=self.top)
        if self.folds == 1 or (self.folds == 0 and (self.report or not self.save)):
            raise UsageError("too few --folds; give 2 or more, or 0 to do nothing but --save")
        if self.save and self.save.path == STANDARD_OUTPUT and self.folds != 0:
            raise UsageError("--save - would mix the model with the report; add --folds 0")

    def ranks(self, class_count: int, kind: str) -> int:
        """How many of each row's best classes the report needs."""
        has_class_columns = self.sampling and kind == "rows" and class_count <= _MOST_CLASS_COLUMNS
        return class_count if has_class_columns else min(self.top or 1, class_count)

    def columns(
        self, outcome: validation.Outcome, kind: str, classes: list[str], with_labels: bool = True
    ) -> reports.Report:
        if kind != "rows":
            return reports.REPORTS[kind](outcome)
        ranks = min(self.top or 1, len(classes))
        columns = reports.by_row(reports.first_ranks(outcome, ranks), with_labels)
        if self.sampling:
            columns += reports.sample_columns(outcome, self.sampling, ranks, classes)
        return columns


def _apply(stored: Model | File, opener: Opener, inputs: list[Any], asked: _Asked) -> Report:
    if inputs and asked.tests:
        raise UsageError("with --model, give either input to predict or --test; drop one")
    if inputs and asked.report == "features":
        raise UsageError("--report features reads nothing but the model; drop the input")
    if isinstance(stored, Model):
        model = stored
    else:
        with Source(os.fspath(stored)) as source:
            model = read_model(source)
    if asked.report == "features":
        return Report.of(top_features(model, asked.top or _FEATURES_A_CLASS))
    return_large_blocks()
    blocks = opener.matching(inputs or asked.tests, model.schema, "the model")
    if asked.tests or asked.report:
        kind, blocks = _report_on(blocks, asked, 1)
        outcome = validation.tested([model], blocks, asked.ranks(len(model.verdicts), kind))
        return Report.of(asked.columns(outcome, kind, model.verdicts))
    first = next(parts := _predictions(model, blocks, asked))
    rows = ([column for _, column in part] for part in chain([first], parts))
    return Report([name for name, _ in first], rows)


def _predictions(
    model: Model, blocks: Iterable[Dataset], asked: _Asked
) -> Iterator[reports.Report]:
    named: list[str] = []
    unfamiliar, ranks = 0, asked.ranks(len(model.verdicts), "rows")
    for block in blocks:
        outcome = validation.predictions([model], block, np.arange(len(block)), ranks, scored=False)
        named += outcome.ids[outcome.is_unfamiliar][: _NAMED_IN_A_NOTE - len(named)].tolist()
        unfamiliar += int(outcome.is_unfamiliar.sum())
        yield asked.columns(outcome, "rows", model.verdicts, with_labels=False)
    validation.note_unfamiliar(named, unfamiliar)


def _report_on(
    blocks: Iterator[Dataset], asked: _Asked, classifiers: int
) -> tuple[str, Iterator[Dataset]]:
    """The report that suits a test set, and its blocks again."""
    if asked.report or classifiers > 1:
        return asked.report or "summary", blocks
    opening = []
    for block in blocks:
        opening.append(block)
        if any(block.documents.labels):
            return "summary", chain(opening, blocks)
    # Unsigned texts cannot be scored, so what is wanted of them is a verdict.
    return "rows", iter(opening)


def _learn(examples: Examples, opener: Opener, asked: _Asked, is_open: bool) -> Report:
    """Saves the model, if asked to, only once nothing else can fail."""
    schema, dataset = examples.schema, examples.dataset
    rows, labels = examples.rows, examples.labels
    names, classes = np.unique(labels, return_inverse=True)
    kind, tests, columns = asked.report or "summary", None, []
    if asked.tests:
        tests = opener.matching(asked.tests, schema, "the training set")
        kind, tests = _report_on(tests, asked, len(examples.options.blocks))
    options = tuned(examples.options, dataset, rows, classes, bool(asked.save) or kind == "rows")
    if is_open:
        options = with_thresholds(options, dataset, rows, labels)
        names = np.append(names, NONE_OF_THESE)
    needs_all_rows = tests or asked.save or kind == "features"
    models = list(train(options, schema, dataset, rows, labels, True)) if needs_all_rows else []
    ranks = asked.ranks(len(names), kind)
    if kind == "features":
        columns = top_features(models[0], asked.top or _FEATURES_A_CLASS)
    elif tests:
        outcome = validation.tested(models, tests, ranks)
        columns = asked.columns(outcome, kind, names.tolist())
    elif asked.folds != 0:
        try:
            outcome = validation.cross_validated(
                options, schema, dataset, rows, labels, asked.folds, ranks
            )
            columns = asked.columns(outcome, kind, names.tolist())
        except validation.TooFewToValidate as problem:
            if not asked.save:
                raise SemError(f"{problem}; give more, or use --test") from None
            note(f"{problem}; saving the model without scores")
    if asked.save:
        asked.save.write(models[0])
    return Report.of(columns) if columns else Report([], [])
