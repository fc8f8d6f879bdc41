"""`classify`"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.classify_input import Examples, Opener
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
from semtools.api.text_input import TextKeywords, TextOptions, Texts, is_piped, listed
from semtools.classification import validation
from semtools.classification.classifiers import CLASSIFIERS, Hyperparameters
from semtools.classification.dataset import COUNTS
from semtools.classification.features import FEATURE_SETS, Limits
from semtools.classification.model import Model, TrainOptions, train
from semtools.classification.reports import REPORTS, top_features
from semtools.classification.terms import FAMILIES
from semtools.errors import SemError, UsageError
from semtools.formats.models import read_model
from semtools.formats.streams.sinks import STANDARD_OUTPUT
from semtools.formats.streams.sources import Source
from semtools.report import Report
from semtools.runtime.memory import return_large_blocks
from semtools.runtime.progress import note
from semtools.table import Table

_FOLDS = 10
_MARKS = 10


@public
def classify(
    inputs: Table | Texts = None,
    *,
    classifier: Annotated[
        str | Iterable[str] | None, OneOf((*CLASSIFIERS, "all"), several=True)
    ] = None,
    features: Annotated[str | Iterable[str] | None, OneOf(FEATURE_SETS, several=True)] = None,
    space: TableInput = None,
    neighbours: Count = None,
    cost: Annotated[float | None, Between(1e-6, 1e6)] = None,
    min_count: Count = None,
    folds: Annotated[int | None, Between(0)] = None,
    save: File | None = None,
    test: Table | Texts = None,
    report: Annotated[str | None, OneOf((*REPORTS, "features"))] = None,
    top: Count = None,
    model: Model | File | None = None,
    seed: Seed = 0,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Report]:
    """The scores of classifiers on documents or features; with `model`, its predictions."""
    selection = Selection(max_words, vocab, labels)
    opener, tests = Opener(TextOptions(keywords), selection), [] if test is None else listed(test)
    items = [] if model and tests and inputs is None else listed(inputs)
    if sum(map(is_piped, [*items, *tests, model, space, labels, vocab])) > 1:
        raise UsageError("standard input can be read only once; name a file for the others")
    refuse_unless(report != "features", "to other reports", test=test)
    is_ranking = report == "features" or (model and not tests and not report)
    refuse_unless(is_ranking, "to --report features and to predictions", top=top)
    asked = _Asked(tests, report, top, folds, Destination.of(save) if save else None)
    if model:
        training = {"classifier": classifier, "features": features, "space": space}
        hyperparameters = {
            "neighbours": neighbours,
            "cost": cost,
            "min_count": min_count,
            "folds": folds,
        }
        others = {"save": save, "max_words": max_words, "vocab": vocab, "seed": seed or None}
        refuse_unless(
            False, "to training, not with --model", **training, **hyperparameters, **others
        )
        return _predict(model, opener, items, asked)
    chosen = list(CLASSIFIERS) if "all" in names_in(classifier) else names_in(classifier) or ["svm"]
    refuse_unheeded("--classifier", CLASSIFIERS, chosen, cost=cost, neighbours=neighbours)
    asked.check(chosen)
    examples = opener.examples(items, chosen, names_in(features), space)
    limits = _limits(examples, min_count, selection)
    options = TrainOptions(examples.blocks, limits, Hyperparameters(cost, neighbours or 1, seed))
    return _learn(examples, options, opener, asked)


@dataclass(frozen=True)
class _Asked:
    """What is wanted of a classifier."""

    tests: list[Any]
    report: str | None
    top: int | None
    folds: int | None
    save: Destination | None

    def check(self, classifiers: list[str]) -> None:
        detail = None if self.report == "summary" else self.report
        refuse_unless(len(classifiers) == 1, "to one classifier", save=self.save, report=detail)
        refuse_unless(not self.tests, "without --test", folds=self.folds)
        refuse_unless(detail != "features", "to other reports", folds=self.folds)
        if self.folds == 1 or (self.folds == 0 and (self.report or not self.save)):
            raise UsageError("too few --folds; give 2 or more, or 0 to do nothing but --save")
        if self.save and self.save.path == STANDARD_OUTPUT and self.folds != 0:
            raise UsageError("--save - would mix the model with the report; add --folds 0")


def _predict(stored: Model | File, opener: Opener, inputs: list[Any], asked: _Asked) -> Report:
    if inputs and asked.tests:
        raise UsageError("with --model, give either input to predict or --test; drop one")
    if asked.report == "features":
        raise UsageError("--report features needs the training input; drop --model")
    if isinstance(stored, Model):
        model = stored
    else:
        with Source(os.fspath(stored)) as source:
            model = read_model(source)
    return_large_blocks()
    blocks = opener.matching(inputs or asked.tests, model.schema, "the model")
    if asked.tests or asked.report:
        return Report.of(REPORTS[asked.report or "summary"](validation.tested([model], blocks)))
    names, count = np.array(model.classes, object), min(asked.top or 1, len(model.classes))
    found = ((b.documents.ids, *model.predict(b, np.arange(len(b)), count)) for b in blocks)
    rows = (
        (np.repeat(np.array(ids, object), count), names[best], scores)
        for ids, best, scores in found
    )
    return Report(["id", "predicted", "score"], rows)


def _limits(examples: Examples, min_count: int | None, selection: Selection) -> Limits:
    """Of a table, --max-words and --vocab have already selected the rows."""
    sources = examples.schema.columns.keys()
    has_terms, needs = not sources.isdisjoint(FAMILIES), "to features that count terms"
    refuse_unless(has_terms or COUNTS in sources, needs, min_count=min_count)
    if examples.schema.is_for_tables:
        return Limits(min_count)
    refuse_unless(has_terms or examples.schema.space, needs, max_words=selection.max_words)
    return Limits(min_count if selection.vocab is None else 1, selection.max_words)


def _learn(examples: Examples, options: TrainOptions, opener: Opener, asked: _Asked) -> Report:
    """Saves the model, if asked to, only once nothing else can fail."""
    schema, dataset = examples.schema, examples.dataset
    rows, labels = validation.labelled_rows(dataset)
    tests = opener.matching(asked.tests, schema, "the training set") if asked.tests else None
    kind, columns = asked.report or "summary", []
    needs_all_rows = tests or asked.save or kind == "features"
    models = list(train(options, schema, dataset, rows, labels)) if needs_all_rows else []
    if kind == "features":
        marks = models[0].feature_weights(dataset, rows, labels)
        columns = top_features(models[0], marks, asked.top or _MARKS)
    elif tests:
        outcome = validation.tested(models, tests)
        # Unsigned texts cannot be scored, so what is wanted of them is a verdict.
        wants_verdicts = not asked.report and len(models) == 1 and not any(outcome.labels)
        columns = REPORTS["rows" if wants_verdicts else kind](outcome)
    elif asked.folds != 0:
        try:
            folds = asked.folds or _FOLDS
            outcome = validation.cross_validated(options, schema, dataset, rows, labels, folds)
            columns = REPORTS[kind](outcome)
        except validation.TooFewToValidate as problem:
            if not asked.save:
                raise SemError(f"{problem}; give more, or use --test") from None
            note(f"{problem}; saving the model without scores")
    if asked.save:
        asked.save.write(models[0])
    return Report.of(columns) if columns else Report([], [])
