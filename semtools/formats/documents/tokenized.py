"""The stream that sem-tokenize writes: `id label tokens[settings]`, a row a document."""

import re
from collections.abc import Iterable, Iterator

from semtools.corpus import Documents, TextBatch
from semtools.formats.documents.plain import cut_after_words
from semtools.formats.streams.header import split_settings, with_settings
from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.settings import TEXT_KEYS, Settings, differences

_HEADER = re.compile(r"\ufeff?id\tlabel\t(group\t)?(tokens\[.*\])")
# So that a row is one line with a fixed number of tabs, whatever a file is called.
_ONE_CELL = str.maketrans("\t\n\r", "   ")


def tokenized_settings(source: Source) -> dict[str, str] | None:
    """The settings, if sem-tokenize wrote this."""
    is_candidate = "tokens[" in source.opening[:40]
    return _header_settings(source.opening.partition("\n")[0]) if is_candidate else None


def _header_settings(line: str) -> dict[str, str] | None:
    """The settings, if this line is a header."""
    match = _HEADER.fullmatch(line)
    settings = split_settings(match[2])[1] if match else {}
    return settings if "lang" in settings else None


def write_tokenized(sink: Sink, batches: Iterable[TextBatch], settings: Settings) -> None:
    has_groups: bool | None = None
    resumes = False
    for batch in batches:
        documents = batch.documents
        texts = batch.text.removesuffix(b"\n").split(b"\n")
        if resumes:
            sink.write(texts.pop(0) + (b"\n" if texts or not batch.is_cut else b""))
            documents = documents[1:]
        resumes = batch.is_cut
        if not texts:
            continue
        if has_groups is None or (any(documents.groups) and not has_groups):
            has_groups = any(documents.groups)
            names = ["id", "label", *["group"] * has_groups, with_settings("tokens", settings)]
            sink.write("\t".join(names).encode() + b"\n")
        columns = [documents.ids, documents.labels, documents.groups][: 2 + has_groups]
        rows = map(b"\t".join, zip(*map(_cells, columns), texts, strict=True))
        sink.write(b"\n".join(rows) + (b"" if batch.is_cut else b"\n"))


def _cells(names: list[str]) -> Iterator[bytes]:
    if not "".join(names).isprintable():
        names = [name.translate(_ONE_CELL) for name in names]
    return map(str.encode, names)


def tokenized_batches(source: Source, settings: Settings) -> Iterator[TextBatch]:
    width, line, resumes = 3, 0, False
    last = Documents([], [], [])
    for piece in _uncut_headings(cut_after_words(source.text())):
        rows = piece.removesuffix(b"\n").split(b"\n")
        texts = [rows.pop(0)] if resumes else []
        documents = last[-1:] if resumes else Documents([], [], [])
        for row in rows:
            line += 1
            cells = row.split(b"\t", width - 1)
            if b"tokens[" in row and (other := _header_settings(row.decode())):
                if difference := differences(settings, other, TEXT_KEYS):
                    problem = "text tokenised with {} goes on with {}; tokenise it all one way"
                    raise source.error(problem.format(*difference), line)
                width = row.count(b"\t") + 1
            elif len(cells) == width:
                documents.ids.append(cells[0].decode())
                documents.labels.append(cells[1].decode())
                documents.groups.append(cells[2].decode() if width == 4 else "")
                texts.append(cells[-1])
            elif row.strip() or not piece.endswith(b"\n"):
                raise source.error("the row is incomplete, so the stream seems cut off", line)
        resumes, last = not piece.endswith(b"\n"), documents
        if texts:
            yield TextBatch(b"\n".join(texts if resumes else [*texts, b""]), documents)
    if resumes:
        raise source.error(
            "it stops in mid-line, so it seems cut off; if whole, end the line", line
        )


def _uncut_headings(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Undo any cut that is too near the start of a row to be surely past its id and label."""
    held = b""
    for piece in pieces:
        held += piece
        if held.endswith(b"\n") or len(held) - held.rfind(b"\n") > 1 << 16:
            yield held
            held = b""
    if held:
        yield held
