"""sem-classify"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import typer

from semtools.cli.classify_input import Examples, Opener
from semtools.cli.options import MinCount, Seed, SpacePath, choice, refuse_unless
from semtools.cli.output import Output
from semtools.cli.table_input import LabelledSelection
from semtools.cli.text_input import TextOptions
from semtools.errors import SemError, UsageError
from semtools.formats.models import read_model, write_model
from semtools.formats.sinks import check_writable, open_sink
from semtools.formats.sources import STANDARD_INPUT, Source
from semtools.learning.classification import validation
from semtools.learning.classification.classifiers import CLASSIFIERS, Tuning
from semtools.learning.classification.evidence import COUNTS
from semtools.learning.classification.features import FEATURE_SETS, Limits
from semtools.learning.classification.model import Model, Plan, train
from semtools.learning.classification.reports import REPORTS, Report, marking_features
from semtools.learning.classification.terms import FAMILIES
from semtools.progress import note

_FOLDS = 10
_MARKS = 10


def _names(option: str, given: list[str] | None, known: list[str]) -> list[str]:
    names = [name for value in given or [] for name in value.replace("+", ",").split(",")]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"{option} has no '{unknown[0]}'; choose from {', '.join(known)}")
    return list(dict.fromkeys(names))


def _several(flag: str, names: list[str], help_text: str) -> object:
    more = f"One or more, with commas between, of: {', '.join(names)}."
    return typer.Option(
        flag, metavar="NAMES", help=f"{help_text} {more}", autocompletion=lambda: names
    )


@dataclass(frozen=True)
class Learning:
    classifier: Annotated[
        list[str] | None, _several("--classifier", [*CLASSIFIERS, "all"], "svm if unset.")
    ] = None
    features: Annotated[
        list[str] | None,
        _several("--features", list(FEATURE_SETS), "Unset: chars,shapes,prefixes,pairs."),
    ] = None
    space: SpacePath = None
    neighbours: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many vote in knn; 1 if unset.")
    ] = None
    cost: Annotated[
        float | None,
        typer.Option(
            min=1e-6, max=1e6, metavar="C", help="Of an error: 3 for svm, 30 for logistic."
        ),
    ] = None
    min_count: MinCount = None
    folds: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="10 if unset; 0 to --save without validating."),
    ] = None
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save a model trained on all the input.")
    ] = None

    @property
    def classifiers(self) -> list[str]:
        names = _names("--classifier", self.classifier, [*CLASSIFIERS, "all"])
        return list(CLASSIFIERS) if "all" in names else names or ["svm"]

    def check(self, test: str | None, report: str) -> None:
        for option in ("cost", "neighbours"):
            users = [name for name, known in CLASSIFIERS.items() if known.option == option]
            is_used = not set(users).isdisjoint(self.classifiers)
            refuse_unless(is_used, f"to {' and '.join(users)}", **{option: getattr(self, option)})
        detail = None if report == "summary" else report
        refuse_unless(
            len(self.classifiers) == 1, "to one classifier", save=self.save, report=detail
        )
        refuse_unless(not test, "without --test", folds=self.folds)
        refuse_unless(report != "features", "to other reports", test=test, folds=self.folds)
        if self.folds == 1 or (self.folds == 0 and (detail or not self.save)):
            raise UsageError("--folds must be 2 or more, or 0 to do nothing but --save")
        if self.cost != self.cost:
            raise UsageError("--cost must be a number; try 1")
        if self.save == STANDARD_INPUT and self.folds != 0:
            raise UsageError("--save - would mix the model with the report; add --folds 0")
        check_writable(self.save)


def main(
    *,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...", help="Documents or one table; standard input for none or -."
        ),
    ] = None,
    learning: Learning,
    test: Annotated[
        str | None, typer.Option(metavar="INPUT", help="Score on this instead of on folds.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="FILE", help="Predict with this saved model.")
    ] = None,
    report: Annotated[
        str | None, choice("--report", [*REPORTS, "features"], "summary if unset.")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Features a class in that report; 10 if unset."),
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
    refuse_unless(report == "features", "to --report features", top=top)
    opener, sources = Opener(text_options, selection), inputs or [STANDARD_INPUT]
    reads = [*([] if model and test else sources), test, model, learning.space]
    if [*reads, selection.labels, selection.vocab].count(STANDARD_INPUT) > 1:
        raise UsageError("standard input can be read only once; name a file for the others")
    if model:
        limits = {"max_words": selection.max_words, "vocab": selection.vocab, "seed": seed or None}
        refuse_unless(False, "to training, not with --model", **vars(learning), **limits)
        if inputs and test:
            raise UsageError("with --model, give either input to predict or --test; drop one")
        if report == "features":
            raise UsageError("--report features needs the training input; drop --model")
        with Source(model) as source:
            saved = read_model(source)
        _apply(saved, opener, [test] if test else sources, report or (test and "summary"), output)
        return
    learning.check(test, report or "summary")
    sets = _names("--features", learning.features, list(FEATURE_SETS))
    examples = opener.examples(sources, learning.classifiers, sets, learning.space)
    has_terms = not FAMILIES.keys().isdisjoint(examples.schema.columns)
    needs = "to features that count terms"
    refuse_unless(
        has_terms or COUNTS in examples.schema.columns, needs, min_count=learning.min_count
    )
    max_terms = None if examples.schema.is_for_tables else selection.max_words
    refuse_unless(has_terms, needs, max_words=max_terms)
    limits_ = Limits(1 if has_terms and selection.vocab else learning.min_count, max_terms)
    plan = Plan(examples.blocks, limits_, Tuning(learning.cost, learning.neighbours or 1, seed))
    _learn(examples, plan, learning, opener, test, report or "summary", top or _MARKS, output)


def _apply(
    model: Model, opener: Opener, inputs: list[str], report: str | None, output: Output
) -> None:
    blocks = opener.matching(inputs, model.schema, "the model")
    if report:
        _write(output, REPORTS[report](validation.tested([model], blocks)))
        return
    names = np.array(model.classes, object)
    found = ((b.documents.ids, *model.predict(b, np.arange(len(b)))) for b in blocks)
    rows = ([ids, names[winners], scores] for ids, winners, scores in found)
    output.report(["id", "predicted", "score"], rows)


def _learn(
    examples: Examples,
    plan: Plan,
    learning: Learning,
    opener: Opener,
    test: str | None,
    report: str,
    top: int,
    output: Output,
) -> None:
    schema, evidence = examples.schema, examples.evidence
    rows, labels = validation.labelled_rows(evidence)
    tests = opener.matching([test], schema, "the training set") if test else None
    needs_whole = tests or learning.save or report == "features"
    models = list(train(plan, schema, evidence, rows, labels)) if needs_whole else []
    result = None
    if report == "features":
        marks = models[0].marks(evidence, rows, np.unique(labels, return_inverse=True)[1])
        result = marking_features(models[0], marks, top)
    elif tests:
        result = REPORTS[report](validation.tested(models, tests))
    elif learning.folds != 0:
        try:
            folds = learning.folds or _FOLDS
            outcome = validation.cross_validated(plan, schema, evidence, rows, labels, folds)
            result = REPORTS[report](outcome)
        except validation.TooFewToValidate as problem:
            if not learning.save:
                raise SemError(f"{problem}; give more, or use --test") from None
            note(f"{problem}; saving the model without scores")
    if learning.save:
        with open_sink(learning.save) as sink:
            write_model(sink, models[0])
    if result:
        _write(output, result)


def _write(output: Output, report: Report) -> None:
    output.report([name for name, _ in report], [[column for _, column in report]])
