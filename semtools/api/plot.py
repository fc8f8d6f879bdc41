"""`plot`"""

from dataclasses import replace
from typing import Annotated, Any, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.cluster import Linkage, Scale
from semtools.api.keywords import Between, Count, Labels, OneOf, Seed, Words, refuse_unless
from semtools.api.results import Picture
from semtools.api.saving import PICTURE_FORMATS
from semtools.api.table_input import Choice, Selection, TableInput, open_space
from semtools.api.text_input import TextKeywords, TextOptions, Texts, listed
from semtools.arrays import Array
from semtools.errors import SemError, UsageError
from semtools.formats.streams.sources import has_piped_input
from semtools.plots.canvas import render
from semtools.plots.composition import KINDS, Subject, compose_paths, holds_documents
from semtools.plots.palette import printable
from semtools.plots.projection import PROJECTIONS
from semtools.plots.terminal import Screen
from semtools.report import Report
from semtools.runtime.progress import counted, note, some
from semtools.table import Table

TEXTS, STEPS = 6, 50
_CELLS_A_NAME = 36
_PAGE = Screen(100, 40, has_colour=False)


@public
def plot(
    inputs: Table | Texts,
    *,
    kind: Annotated[str, OneOf(KINDS)] = "map",
    format: Annotated[str | None, OneOf((*PICTURE_FORMATS, "tsv"))] = None,
    title: str | None = None,
    projection: Annotated[str | None, OneOf(PROJECTIONS)] = None,
    linkage: Linkage = None,
    scale: Scale = None,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    space: TableInput = None,
    texts: Annotated[int | None, Between(1, 60)] = None,
    steps: Count = None,
    seed: Seed = 0,
    screen: Screen = _PAGE,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Picture | Report]:
    """A picture of a table, or of texts' paths through `space`; as `tsv`, a map's coordinates.

    `screen` is the room for a picture in characters.
    """
    selection, text_options = Selection(max_words, vocab, labels), TextOptions(keywords)
    has_texts = bool(space and (inputs is not None or has_piped_input(wait=True)))
    refuse_unless(kind == "map", "to --kind map", projection=projection, tsv=format == "tsv")
    refuse_unless(kind == "dendrogram", "to --kind dendrogram", linkage=linkage)
    refuse_unless(format != "tsv", "to pictures", title=title)
    needs = "to --space with documents"
    refuse_unless(has_texts, needs, texts=texts, steps=steps, **text_options.given)
    tuning: dict[str, Any] = {"seed": seed, "scale": scale, "projection": projection}
    if space and has_texts:
        refuse_unless(False, "to tables, not paths", kind=kind != "map", labels=labels)
        table = selection.select(open_space(space, max_words))
        paths = _paths(table, inputs, text_options, texts or TEXTS, steps or STEPS)
        rows = np.unique(np.concatenate([words for _, words in paths]))
        chosen = Choice(table, rows, None)
        scene: Any = compose_paths(Subject(table, rows, **tuning), paths)
    else:
        if len(tables := listed(inputs)) != 1:
            raise UsageError(
                "only one table can be drawn; choose words with --vocab, or for texts add --space"
            )
        chosen = selection.choose(space or tables[0])
        if format != "tsv":
            chosen = _shown(chosen, kind, selection, screen if format == "text" else None)
        subject = Subject(chosen.table, chosen.rows, chosen.labels, **tuning)
        scene = KINDS[kind].compose(replace(subject, linkage=linkage or subject.linkage))
    if format == "tsv":
        classes = [chosen.labels] if chosen.labels else []
        header = ["id", *["label"] * len(classes), "x", "y"]
        return Report(header, [[chosen.names, *classes, *scene.points.T]])

    def content(form: str) -> bytes:
        if form != "text":
            return render(lambda: KINDS[kind].draw(scene), title, form)
        lines = [printable(title, 200)] if title else []
        return "\n".join([*lines, *KINDS[kind].write(scene, screen), ""]).encode(errors="replace")

    return Picture(content, format or "png")


def _shown(chosen: Choice, name: str, selection: Selection, screen: Screen | None) -> Choice:
    kind, size = KINDS[name], len(chosen.rows)
    whole, part = kind.whole, kind.part
    is_documents = holds_documents(chosen.table)
    if name == "map" and screen:
        part = max(screen.width * (screen.height - 5) // _CELLS_A_NAME, 20)
        whole = 2 * part
    if selection.max_words and size > kind.most:
        raise SemError(f"a {name} holds at most {kind.most:,} rows; lower --max-words")
    if selection.max_words or size <= whole or (is_documents and name == "map"):
        return chosen
    if is_documents:
        note(f"showing {part} of {size:,} rows, evenly spaced; choose others with --vocab")
        return chosen.at(np.arange(part) * size // part)
    which = f"first {part}" if chosen.table.is_foreign else f"{part} most frequent"
    note(f"showing the {which} of {size:,} words; choose with --max-words, --vocab or --labels")
    return chosen.at(np.arange(part))


def _paths(
    space: Table, inputs: Any, text_options: TextOptions, most: int, steps: int
) -> list[tuple[str, Array]]:
    """The name and opening words of the first texts that have any in the space."""
    from semtools.text.translation import known_words

    paths: list[tuple[str, Array]] = []
    carried, total = np.empty(0, np.int32), 0
    for rows, ends, finished, _ in known_words(*text_options.open_for(space, inputs)):
        *whole, rest = np.split(np.concatenate([carried, rows]), ends + len(carried))
        named = [
            (name, w[: steps + 1]) for name, w in zip(finished.ids, whole, strict=True) if len(w)
        ]
        paths += named[: most - len(paths)]
        carried, total = rest[: steps + 1], total + len(named)
    if not paths:
        raise SemError("no word of the text is in the space; check its language and the space")
    if total > most:
        note(f"drawing the first {most} of {counted(total, 'text')}; --texts says how many")
    if long := [name for name, words in paths if len(words) > steps]:
        note(f"drawing the first {steps} words of document {some(long)}; --steps says how many")
    return [(name, words[:steps]) for name, words in paths]
