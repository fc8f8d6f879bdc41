"""sem-classify's own options, and which of them go together."""

import math
from dataclasses import dataclass
from typing import Annotated

import typer

from semtools.classification.classifiers import CLASSIFIERS
from semtools.classification.features import FEATURE_SETS, FOR_RAW_TEXT
from semtools.classification.reports import REPORTS
from semtools.cli.options import MinCount, SpacePath, choice, refuse_unless
from semtools.errors import UsageError
from semtools.formats.streams.sinks import STANDARD_OUTPUT, check_writable

_CLASSIFIER_NAMES = [*CLASSIFIERS, "all"]


def _several(flag: str, names: list[str], default: str) -> object:
    help_text = f"One or more, with commas between, of: {', '.join(names)}. If unset, {default}."
    return typer.Option(flag, metavar="NAMES", help=help_text, autocompletion=lambda: names)


def _listed(flag: str, given: list[str] | None, known: list[str]) -> list[str]:
    names = [name.strip() for value in given or [] for name in value.split(",")]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"{flag} has no '{unknown[0]}'; choose from {', '.join(known)}")
    return list(dict.fromkeys(names))


@dataclass(frozen=True)
class ReportOptions:
    test: Annotated[
        str | None, typer.Option(metavar="INPUT", help="Score on this instead of on folds.")
    ] = None
    report: Annotated[
        str | None, choice("--report", [*REPORTS, "features"], "summary if unset.")
    ] = None
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="With --model, classes for each text; with --report features, 10 if unset.",
        ),
    ] = None

    def __post_init__(self) -> None:
        refuse_unless(self.report != "features", "to other reports", test=self.test)


@dataclass(frozen=True)
class TrainOptions:
    classifier: Annotated[list[str] | None, _several("--classifier", _CLASSIFIER_NAMES, "svm")] = (
        None
    )
    features: Annotated[
        list[str] | None, _several("--features", list(FEATURE_SETS), ",".join(FOR_RAW_TEXT))
    ] = None
    space: SpacePath = None
    neighbours: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many vote in knn; 1 if unset.")
    ] = None
    cost: Annotated[
        float | None,
        typer.Option(
            min=1e-6,
            max=1e6,
            metavar="C",
            help="Of an error. For svm, 10 on terms and 1 on other features; "
            "ten times that for logistic.",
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
        names = _listed("--classifier", self.classifier, _CLASSIFIER_NAMES)
        return list(CLASSIFIERS) if "all" in names else names or ["svm"]

    @property
    def feature_sets(self) -> list[str]:
        return _listed("--features", self.features, list(FEATURE_SETS))

    def check(self, reporting: ReportOptions) -> None:
        chosen = self.classifiers
        for option in ("cost", "neighbours"):
            users = [name for name, known in CLASSIFIERS.items() if known.option == option]
            is_used = not set(users).isdisjoint(chosen)
            refuse_unless(is_used, f"to {' and '.join(users)}", **{option: getattr(self, option)})
        detail = None if reporting.report == "summary" else reporting.report
        refuse_unless(len(chosen) == 1, "to one classifier", save=self.save, report=detail)
        refuse_unless(not reporting.test, "without --test", folds=self.folds)
        refuse_unless(detail != "features", "to other reports", folds=self.folds)
        if self.folds == 1 or (self.folds == 0 and (reporting.report or not self.save)):
            raise UsageError("too few --folds; give 2 or more, or 0 to do nothing but --save")
        if math.isnan(self.cost or 0):
            raise UsageError("--cost must be a number; try 1")
        if self.save == STANDARD_OUTPUT and self.folds != 0:
            raise UsageError("--save - would mix the model with the report; add --folds 0")
        check_writable(self.save)
