"""`plot`"""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.cluster import Distance, Linkage, Scale, choose_rows
from semtools.api.keywords import Between, Count, Labels, OneOf, Seed, Words, given, refuse_unless
from semtools.api.results import Picture
from semtools.api.saving import PICTURE_FORMATS
from semtools.api.table_input import Choice, Selection, TableInput, open_space, read_input
from semtools.api.text_input import TextKeywords, TextOptions, Texts, listed
from semtools.arrays import Array
from semtools.clustering.clusters import blank_documents
from semtools.errors import SemError, UsageError
from semtools.formats.reports import read_report
from semtools.formats.streams.sources import Source, has_piped_input
from semtools.formats.tables.reader import read_table
from semtools.plots.canvas import render
from semtools.plots.composition import Subject, compose_paths, holds_documents
from semtools.plots.kinds import KINDS, REPORT_KINDS, Kind
from semtools.plots.page import Page
from semtools.plots.palette import printable
from semtools.plots.projection import PROJECTIONS
from semtools.plots.reports import CONFUSION, confusion_table, kind_of_report
from semtools.plots.terminal import Screen
from semtools.report import Report
from semtools.runtime.progress import counted, note, some
from semtools.table import Table
from semtools.text.lookup import RowFinder

TEXTS, STEPS = 6, 50
_CELLS_A_NAME = 36
_PLAIN_SCREEN = Screen(100, 40, has_colour=False)
_REPORTS_OF = {"bars": "keywords and other rankings", "rolling": "predictions for samples"}


@public
def plot(
    inputs: Table | Report | Texts,
    *,
    kind: Annotated[str | None, OneOf([*KINDS, *REPORT_KINDS])] = None,
    format: Annotated[str | None, OneOf((*PICTURE_FORMATS, "tsv"))] = None,
    title: str | None = None,
    size: str | None = None,
    dpi: Annotated[int | None, Between(30, 2400)] = None,
    font_size: Annotated[float | None, Between(3.0, 72)] = None,
    projection: Annotated[str | None, OneOf(PROJECTIONS)] = None,
    linkage: Linkage = None,
    scale: Scale = None,
    distance: Distance = None,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    space: TableInput = None,
    texts: Annotated[int | None, Between(1, 60)] = None,
    steps: Count = None,
    seed: Seed = 0,
    screen: Screen = _PLAIN_SCREEN,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Picture | Report]:
    """A picture of a table, a report, or texts' paths through `space`; as `tsv`, coordinates.

    `size` is as in "17x12cm". `screen` is the room for a picture in characters.
    """
    selection, text_options = Selection(max_words, vocab, labels), TextOptions(keywords)
    has_texts = bool(space and (inputs is not None or has_piped_input(wait=True)))
    is_map = kind in (None, "map")
    refuse_unless(is_map, "to --kind map", projection=projection, tsv=format == "tsv")
    refuse_unless(kind == "dendrogram", "to --kind dendrogram", linkage=linkage)
    refuse_unless(kind != "heatmap", "to maps and dendrograms", distance=distance)
    refuse_unless(format != "tsv", "to pictures", title=title)
    is_drawn = format not in ("text", "tsv")
    refuse_unless(is_drawn, "to PNG, SVG and PDF", size=size, dpi=dpi, font_size=font_size)
    needs = "to --space with documents"
    refuse_unless(has_texts, needs, texts=texts, steps=steps, **text_options.given)
    page = Page.of(size, dpi, font_size)
    comparing = given(
        {"scale": scale, "distance": distance, "linkage": linkage, "projection": projection}
    )
    if space and has_texts:
        refuse_unless(False, "to tables, not paths", kind=not is_map, labels=labels)
        table = selection.select(open_space(space, max_words))
        paths = _paths(table, inputs, text_options, texts or TEXTS, steps or STEPS)
        rows = np.unique(np.concatenate([words for _, words in paths]))
        chosen = Choice(table, rows, None)
        scene: Any = compose_paths(Subject(table, rows, seed=seed, **comparing), paths)
    else:
        found = _table_or_report(space or inputs, max_words)
        if isinstance(found, Report):
            name = kind_of_report(found.columns)
            if kind not in (None, name):
                raise UsageError(f"this report is drawn as {name}; drop --kind")
            unheeded = {"vocab": vocab, "labels": labels, "tsv": format == "tsv", **comparing}
            refuse_unless(False, "to tables, not reports", **unheeded)
            refuse_unless(name == "bars", "to tables and bars", max_words=max_words)
            drawn = REPORT_KINDS[name]
            return _picture(drawn, drawn.compose(found, max_words), title, format, page, screen)
        if kind in REPORT_KINDS:
            raise UsageError(f"--kind {kind} draws {_REPORTS_OF[kind]}, not a table; drop it")
        if found.settings == CONFUSION and not kind and format != "tsv" and not projection:
            kind = "heatmap"
        chosen = choose_rows(found, selection, scale)
        if format != "tsv":
            chosen = _shown(chosen, kind or "map", selection, screen if format == "text" else None)
        subject = Subject(chosen.table, chosen.rows, chosen.labels, seed, **comparing)
        scene = KINDS[kind or "map"].compose(subject)
    if format == "tsv":
        classes = [chosen.labels] if chosen.labels else []
        header = ["id", *["label"] * len(classes), "x", "y"]
        return Report(header, [[chosen.names, *classes, *scene.points.T]])
    return _picture(KINDS[kind or "map"], scene, title, format, page, screen)


def _table_or_report(inputs: Any, max_words: int | None) -> Table | Report:
    if isinstance(inputs, Report):
        return confusion_table(inputs) or inputs
    if len(tables := listed(inputs)) != 1:
        raise UsageError(
            "only one table can be drawn; choose words with --vocab, or for texts add --space"
        )

    def read(source: Source, limit: int | None) -> Any:
        if (report := read_report(source, kind_of_report)) is not None:
            return report
        table = read_table(source, limit)
        is_confusion = table.is_square and source.opening.startswith(("label\t", "label,"))
        return replace(table, settings=CONFUSION) if is_confusion else table

    return read_input(tables[0], max_words, read)


def _picture(
    kind: Kind, scene: Any, title: str | None, format: str | None, page: Page, screen: Screen
) -> Picture:
    def content(form: str) -> bytes:
        if form != "text":
            return render(partial(kind.draw, scene), title, form, page)
        lines = [printable(title, 200)] if title else []
        return "\n".join([*lines, *kind.write(scene, screen), ""]).encode(errors="replace")

    return Picture(content, format or "png")


def _shown(chosen: Choice, name: str, selection: Selection, screen: Screen | None) -> Choice:
    if (is_blank := blank_documents(chosen.table, chosen.rows)).any():
        note(f"leaving out {counted(int(is_blank.sum()), 'document')} with no known word")
        chosen = chosen.at(np.flatnonzero(~is_blank))
    kind, size = KINDS[name], len(chosen.rows)
    whole, part = kind.whole, kind.part
    is_documents = holds_documents(chosen.table)
    if name == "map" and screen:
        part = max(screen.width * (screen.height - 5) // _CELLS_A_NAME, 20)
        whole = 2 * part
    is_frequencies = chosen.table.feature_kind == "frequencies"
    # There --max-words counts columns, so it cannot ask for more texts.
    whole = int(min(kind.most, size)) if is_frequencies else whole
    is_asked_for = selection.max_words and not is_frequencies
    if is_asked_for and size > kind.most:
        raise SemError(f"a {name} holds at most {kind.most:,} rows; lower --max-words")
    if is_asked_for or size <= whole or (is_documents and name == "map"):
        return chosen
    if is_documents:
        note(f"showing {part} of {size:,} rows, evenly spaced; choose others with --vocab")
        return chosen.at(np.arange(part) * size // part)
    which = f"first {part}" if chosen.table.is_foreign else f"{part} most frequent"
    places, aside = np.arange(size), ""
    if not selection.has_lists:
        # They would fill the picture, and are much the same in any corpus.
        major = places[~np.isin(chosen.rows, RowFinder(chosen.table).function_rows)]
        if len(major) >= part and major[part - 1] >= part:
            places, aside = major, ", function words aside"
    way_out = "choose with --max-words, --vocab or --labels"
    note(f"showing the {which} of {size:,} words{aside}; {way_out}")
    return chosen.at(places[:part])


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
