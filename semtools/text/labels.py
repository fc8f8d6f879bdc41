"""Telling which labels are spellings of one class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from semtools.errors import SemError
from semtools.runtime.progress import note, some

_WHOLE_NUMBER = re.compile(r"([-+]?\d+)\.0*")
# The readers give a text with several labels one label, in fastText's spelling.
_ANOTHER_LABEL = " __label__"
# How R, Excel and pandas write a missing value.
_MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>")
_CODE = re.compile("[A-Z]{2}")


def _key(label: str, lang: str) -> str:
    """Equal for labels that differ only in case, spacing or a whole number's `.0`."""
    label = " ".join(unicodedata.normalize("NFC", label).split())
    if number := _WHOLE_NUMBER.fullmatch(label):
        return number[1]
    # Python lowers İ to i and a combining dot.
    return (label.replace("I", "ı") if lang in ("tr", "az") else label).replace("İ", "i").lower()


def _missing(labels: Iterable[str], classes: set[str]) -> list[str]:
    """The labels that stand for none. Beside codes such as EU, NA is North America."""
    names = {*labels, *classes}
    has_codes = any(_CODE.fullmatch(name) for name in names - {"NA"})
    return [n for n in _MISSING if n in names - classes and not (n == "NA" and has_codes)]


def as_classes(labels: list[str], lang: str, classes: Iterable[str] = ()) -> list[str]:
    """Like `unified`, for a classifier, which needs each text to have one label."""
    if several := next((label for label in labels if _ANOTHER_LABEL in label), None):
        names = several.replace("__label__", "").split()
        raise SemError(f"a text has several labels ({some(names)}); keep one for each text")
    return unified(labels, lang, classes)


def unified(labels: list[str], lang: str, classes: Iterable[str] = ()) -> list[str]:
    """The labels in their usual spellings, and "" for those that stand for a missing one."""
    known = set(classes)
    if missing := _missing(labels, known):
        note(f"reading {some(missing)} as no label; if it is a class, rename it")
        labels = ["" if label in missing else label for label in labels]
    usual = usual_spellings(labels, lang, known)
    return [usual[label] for label in labels]


def usual_spellings(labels: list[str], lang: str, known: Collection[str] = ()) -> dict[str, str]:
    """For each label, its spelling among the `known` classes, or else its commonest one."""
    counts = Counter(labels)
    spelling = {"": ""}
    for label in [*sorted(known), *(label for label, _ in counts.most_common())]:
        spelling.setdefault(_key(label, lang), label)
    usual = {label: label if label in known else spelling[_key(label, lang)] for label in counts}
    if changed := [f"'{old}' as '{new}'" for old, new in usual.items() if new and new != old]:
        note(f"reading the label {some(changed)}")
    return usual
