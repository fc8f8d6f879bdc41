"""Finding the files that hold documents, and the labels that their places give them."""

import os
import re
import shlex
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semtools.errors import SemError
from semtools.formats.documents.plain import Origin
from semtools.formats.streams.claims import check_input, is_input
from semtools.formats.streams.sources import STANDARD_INPUT, printable

_SYSTEM_FILE = re.compile(
    r"\..*|~\$.*|.*~|Icon\r|__MACOSX|Thumbs\.db|desktop\.ini"
    r"|\$RECYCLE\.BIN|System Volume Information",
    re.IGNORECASE | re.DOTALL,
)
_AUTHOR_TITLE = re.compile(r"([^_/]+)_[^/]+")
_TRAINING = ("train", "training", "egitim", "eğitim")
_HELD_OUT = ("test", "testing", "dev", "val", "valid", "validation", "eval")


class DocumentFile(NamedTuple):
    path: str
    origin: Origin
    in_folder: bool


def document_files(inputs: Sequence[str]) -> list[DocumentFile]:
    files = []
    for path in inputs:
        shown = _shown(path)
        if path == STANDARD_INPUT or not os.path.isdir(path):
            if path != STANDARD_INPUT:
                check_input(shown, os.stat(path))
            prefix = f"{shown}:" if len(inputs) > 1 else ""
            files.append(DocumentFile(path, Origin(shown, prefix), False))
            continue
        found = sorted((_shown(inner), inner) for inner in _walk(path, "", set()))
        if not found:
            raise SemError(f"{shown} holds no files; name a folder of texts")
        names = [name for name, _ in found]
        is_flat = not any("/" in name for name in names)
        labels = (is_flat and authors_in(names)) or [name.partition("/")[0] for name in names]
        for (name, inner), label in zip(found, labels, strict=True):
            full = os.path.join(shown, name) if len(inputs) > 1 else name
            origin = Origin(full, f"{full}:", label if label != name else "", full)
            files.append(DocumentFile(os.path.join(path, inner), origin, True))
    return files


def labelled_by_input(inputs: Sequence[str]) -> list[DocumentFile]:
    """The files, of which each without a label takes the name that was given for it."""

    def labelled(file: DocumentFile) -> DocumentFile:
        # A file in a subfolder has a label already.
        given = os.path.dirname(file.path) if file.in_folder else file.path
        label = file.origin.label or os.path.normpath(_shown(given))
        return file._replace(origin=file.origin._replace(label=label))

    return list(map(labelled, document_files(inputs)))


def as_classes(files: Sequence[DocumentFile]) -> list[DocumentFile]:
    """Files that have no labels, as books by the authors in their names, or else a class each."""
    names = [file.origin.name for file in files]
    authors = authors_in(names)
    if authors and 1 < len(set(authors)) < len(names):
        return [
            DocumentFile(file.path, Origin(name, f"{name}:", author, name), True)
            for file, name, author in zip(files, names, authors, strict=True)
        ]
    stems = [os.path.splitext(os.path.basename(name))[0] for name in names]
    labels = stems if len(set(stems)) == len(names) else names
    return [
        file._replace(origin=Origin(name, f"{name}:", label))
        for file, name, label in zip(files, names, labels, strict=True)
    ]


def authors_in(names: list[str]) -> list[str] | None:
    """The author in each name, or "", if most are of stylo's form Author_Title."""
    matches = [_AUTHOR_TITLE.fullmatch(name.rpartition("/")[2]) for name in names]
    authors = [match[1] if match else "" for match in matches]
    # `1790_washington` and `001_title` begin with a date or a serial number.
    numbers = {author for author in authors if author[:1].isdecimal()}
    is_numbered = 2 * len(numbers) > len(names)
    return authors if 2 * authors.count("") < len(names) and not is_numbered else None


def refuse_splits_as_classes(files: Sequence[DocumentFile]) -> None:
    """In `corpus/train/CLASS/` the first level of folders is not the class."""
    labels = {file.origin.label for file in files} - {""}
    # Such as C50train and 20news-bydate-test.
    training = [label for label in sorted(labels) if label.lower().endswith(_TRAINING)]
    held_out = [label for end in _HELD_OUT for label in labels if label.lower().endswith(end)]
    if not training or not held_out or not labels <= {*training, *held_out}:
        return
    file = next(file for file in files if file.origin.label == training[0])
    root = printable(file.path).rpartition(f"/{training[0]}/")[0]
    train, test = (shlex.quote(f"{root}/{label}") for label in (training[0], held_out[0]))
    raise SemError(
        f"the folders {training[0]} and {held_out[0]} are parts of a corpus, not classes; "
        f"run sem-classify {train} --test {test}"
    )


def _shown(path: str) -> str:
    # macOS stores names decomposed.
    return unicodedata.normalize("NFC", printable(path))


def _walk(root: str, inner: str, above: set[str]) -> Iterator[str]:
    folder = os.path.join(root, inner)
    if (real := os.path.realpath(folder)) in above:
        raise SemError(f"{printable(folder)} links back to a folder that holds it; remove the link")
    for entry in list(os.scandir(folder)):
        if _SYSTEM_FILE.fullmatch(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(root, f"{inner}{entry.name}/", above | {real})
        elif entry.is_file():
            if is_input(entry):
                yield inner + entry.name
        else:
            raise SemError(f"{printable(entry.path)} is a broken link or not a file; move it away")
