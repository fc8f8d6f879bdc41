"""sem-classify"""

import os
from typing import Annotated

import numpy as np
import typer

from semtools.classification import validation
from semtools.classification.classifiers import Tuning
from semtools.classification.dataset import COUNTS
from semtools.classification.features import Limits
from semtools.classification.model import Plan, train
from semtools.classification.reports import REPORTS, Report, marking_features
from semtools.classification.terms import FAMILIES
from semtools.cli.classify_input import Examples, Opener
from semtools.cli.classify_options import ReportOptions, TrainOptions
from semtools.cli.options import Seed, refuse_unless
from semtools.cli.output import Output
from semtools.cli.table_input import LabelledSelection
from semtools.cli.text_input import TextOptions
from semtools.errors import SemError, UsageError
from semtools.formats.models import read_model, write_model
from semtools.formats.streams.sinks import open_sink
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.runtime.memory import return_large_blocks
from semtools.runtime.progress import note

_FOLDS = 10
_MARKS = 10


def main(
    *,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...", help="Documents or one table; standard input for none or -."
        ),
    ] = None,
    learning: TrainOptions,
    reporting: ReportOptions,
    model: Annotated[
        str | None, typer.Option(metavar="FILE", help="Predict with this saved model.")
    ] = None,
    seed: Seed = 0,
    selection: LabelledSelection,
    text_options: TextOptions,
    output: Output,
) -> None:
    """Train, validate and apply classifiers, on documents or on any table of features.

    Scores come from ten stratified folds, or from --test. Groups and duplicates stay in one
    fold, and vocabulary, weights and scaling are fitted inside each. The baseline majority always
    names the largest class, and length goes by the number of words alone. --report gives scores
    by class, the confusion matrix, each row's prediction, or the features that mark each class.

    Columns:
      classifier  a classifier or a baseline
      accuracy    the percentage classified correctly
      macro_f1    the mean of the classes' F1 scores, in percent
      spread      accuracy's standard deviation over the folds; with --test, its standard error
      total       the number of documents or rows scored
      id          with --model: the document or row
      predicted   its class
      score       that class's margin, probability, share of votes or likeness; higher is surer

    Examples:
      sem-classify news/ --report confusion
      sem-classify train/ --test test/ --save model.npz
      sem-classify --model model.npz new.txt
      sem-traj -s space.npz columns/ | sem-classify --classifier all
      sem-classify space.npz --labels words.tsv --classifier knn
    """
    opener, test = Opener(text_options, selection), reporting.test
    inputs = inputs or ([] if model and test else [STANDARD_INPUT])
    paths = [*inputs, test, model, learning.space, selection.labels, selection.vocab]
    if paths.count(STANDARD_INPUT) > 1:
        raise UsageError("standard input can be read only once; name a file for the others")
    is_ranking = reporting.report == "features" or (model and not test and not reporting.report)
    refuse_unless(is_ranking, "to --report features and to predictions", top=reporting.top)
    if model:
        others = {"max_words": selection.max_words, "vocab": selection.vocab, "seed": seed or None}
        refuse_unless(False, "to training, not with --model", **vars(learning), **others)
        _predict(model, opener, inputs, reporting, output)
        return
    learning.check(reporting)
    if learning.save and os.path.realpath(learning.save) == os.path.realpath(output.path or ""):
        raise UsageError("--save and -o name the same file; give the report another")
    examples = opener.examples(inputs, learning.classifiers, learning.feature_sets, learning.space)
    limits = _limits(examples, learning, selection)
    plan = Plan(examples.blocks, limits, Tuning(learning.cost, learning.neighbours or 1, seed))
    if report := _learn(examples, plan, opener, learning, reporting):
        _write(output, report)


def _predict(
    path: str, opener: Opener, inputs: list[str], reporting: ReportOptions, output: Output
) -> None:
    if inputs and reporting.test:
        raise UsageError("with --model, give either input to predict or --test; drop one")
    if reporting.report == "features":
        raise UsageError("--report features needs the training input; drop --model")
    with Source(path) as source:
        model = read_model(source)
    return_large_blocks()
    blocks = opener.matching(inputs or [str(reporting.test)], model.schema, "the model")
    if reporting.test or reporting.report:
        _write(output, REPORTS[reporting.report or "summary"](validation.tested([model], blocks)))
        return
    names, count = np.array(model.classes, object), min(reporting.top or 1, len(model.classes))
    found = ((b.documents.ids, *model.predict(b, np.arange(len(b)), count)) for b in blocks)
    rows = (
        (np.repeat(np.array(ids, object), count), names[best], scores)
        for ids, best, scores in found
    )
    output.report(["id", "predicted", "score"], rows)


def _limits(examples: Examples, learning: TrainOptions, selection: LabelledSelection) -> Limits:
    """Of a table, --max-words and --vocab have already selected the rows."""
    sources = examples.schema.columns.keys()
    has_terms, needs = not sources.isdisjoint(FAMILIES), "to features that count terms"
    refuse_unless(has_terms or COUNTS in sources, needs, min_count=learning.min_count)
    if examples.schema.is_for_tables:
        return Limits(learning.min_count)
    refuse_unless(has_terms or examples.schema.space, needs, max_words=selection.max_words)
    return Limits(1 if selection.vocab else learning.min_count, selection.max_words)


def _learn(
    examples: Examples, plan: Plan, opener: Opener, learning: TrainOptions, reporting: ReportOptions
) -> Report:
    """Saves the model, if asked to, only once nothing else can fail."""
    schema, dataset, test = examples.schema, examples.dataset, reporting.test
    rows, labels = validation.labelled_rows(dataset)
    tests = opener.matching([test], schema, "the training set") if test else None
    kind, report = reporting.report or "summary", Report()
    needs_all_rows = test or learning.save or kind == "features"
    models = list(train(plan, schema, dataset, rows, labels)) if needs_all_rows else []
    if kind == "features":
        marks = models[0].marks(dataset, rows, labels)
        report = marking_features(models[0], marks, reporting.top or _MARKS)
    elif tests:
        outcome = validation.tested(models, tests)
        # Unsigned texts cannot be scored, so what is wanted of them is a verdict.
        wants_verdicts = not reporting.report and len(models) == 1 and not any(outcome.labels)
        report = REPORTS["rows" if wants_verdicts else kind](outcome)
    elif learning.folds != 0:
        try:
            folds = learning.folds or _FOLDS
            outcome = validation.cross_validated(plan, schema, dataset, rows, labels, folds)
            report = REPORTS[kind](outcome)
        except validation.TooFewToValidate as problem:
            if not learning.save:
                raise SemError(f"{problem}; give more, or use --test") from None
            note(f"{problem}; saving the model without scores")
    if learning.save:
        with open_sink(learning.save) as sink:
            write_model(sink, models[0])
    return report


def _write(output: Output, report: Report) -> None:
    output.report([name for name, _ in report], [[column for _, column in report]])
