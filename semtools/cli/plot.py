"""sem-plot"""

import os
import shutil
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import typer

from semtools.arrays import Array
from semtools.cli import options
from semtools.cli.cluster import Linkage, Scale
from semtools.cli.output import Output
from semtools.cli.row_choice import Choice, choose_rows
from semtools.cli.table_input import LabelledSelection, open_space
from semtools.cli.text_input import TextOptions
from semtools.errors import SemError, UsageError
from semtools.formats.streams.sinks import is_terminal, output_suffix
from semtools.formats.streams.sources import STANDARD_INPUT, has_piped_input
from semtools.plots.canvas import render
from semtools.plots.composition import KINDS, Subject, compose_paths, holds_documents
from semtools.plots.palette import printable
from semtools.plots.projection import PROJECTIONS
from semtools.plots.terminal import Screen
from semtools.runtime.progress import counted, note, some
from semtools.table import Table

_PICTURES = ("png", "svg", "pdf")
_BY_SUFFIX = {f".{form}": form for form in _PICTURES} | {
    ".txt": "text",
    ".tsv": "tsv",
    ".csv": "tsv",
}
_OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".eps", ".ps", ".html")
_TEXTS, _STEPS = 6, 50
_CELLS_A_NAME = 36


def main(
    *,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="A table; with --space, documents. Standard input for none or -.",
        ),
    ] = None,
    kind: Annotated[str, options.choice("--kind", KINDS, "The picture.")] = "map",
    form: Annotated[
        str | None,
        options.choice("--format", (*_PICTURES, "text"), "By the file's extension if unset."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Write this above.")] = None,
    projection: Annotated[
        str | None,
        options.choice("--projection", PROJECTIONS, "Down to a map's plane; auto if unset."),
    ] = None,
    linkage: Linkage = None,
    scale: Scale = None,
    selection: LabelledSelection,
    space: options.SpacePath = None,
    texts: Annotated[
        int | None,
        typer.Option(min=1, max=60, metavar="N", help=f"Paths to draw; {_TEXTS} if unset."),
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"Words of each path; {_STEPS} if unset.")
    ] = None,
    seed: options.Seed = 0,
    text_options: TextOptions,
    output: Output,
) -> None:
    """Draw a table as a map, a dendrogram or a heat map, or texts as paths through a space.

    The picture is PNG, SVG or PDF by the extension of the output file, and is drawn in characters
    when there is none. Colours follow the table's labels or --labels, which also takes the output
    of sem-cluster. Of a long table the most frequent words are shown; --max-words says how many.

    Columns, for a map with --tsv:
      id     the row's name
      label  its class, if rows have labels
      x      its place across the map
      y      its place up the map

    Examples:
      sem-plot space.npz --labels words.tsv -o map.png
      sem-cluster space.npz -k 8 > clusters.tsv; sem-plot space.npz --labels clusters.tsv
      sem-plot space.npz --kind dendrogram --vocab list.txt -o tree.svg
      sem-plot counts.npz --kind heatmap --max-words 30 -o counts.pdf
      sem-plot -s space.npz new.txt -o path.png
    """
    form = _form(form, output)
    has_texts = bool(space and (inputs or has_piped_input(wait=True)))
    options.refuse_unless(kind == "map", "to --kind map", projection=projection, tsv=form == "tsv")
    options.refuse_unless(kind == "dendrogram", "to --kind dendrogram", linkage=linkage)
    options.refuse_unless(form != "tsv", "to pictures", title=title)
    changed = {k: v for k, v in vars(text_options).items() if v != getattr(TextOptions, k)}
    options.refuse_unless(
        has_texts, "to --space with documents", texts=texts, steps=steps, **changed
    )
    screen = _screen(output)
    tuning: dict[str, Any] = {"seed": seed, "scale": scale, "projection": projection}
    if space and has_texts:
        is_other = kind != "map"
        options.refuse_unless(False, "to tables, not paths", kind=is_other, labels=selection.labels)
        table = selection.select(open_space(space, selection.max_words))
        paths = _paths(table, inputs, text_options, texts or _TEXTS, steps or _STEPS)
        rows = np.unique(np.concatenate([words for _, words in paths]))
        chosen = Choice(table, rows, None)
        scene: Any = compose_paths(Subject(table, rows, **tuning), paths)
    else:
        if inputs and len(inputs) > 1:
            raise UsageError(
                "only one table can be drawn; choose words with --vocab, or for texts add --space"
            )
        chosen = choose_rows(space or (inputs or [STANDARD_INPUT])[0], selection)
        if form != "tsv":
            chosen = _shown(chosen, kind, selection, screen if form == "text" else None)
        subject = Subject(chosen.table, chosen.rows, chosen.labels, **tuning)
        scene = KINDS[kind].compose(replace(subject, linkage=linkage or subject.linkage))
    if form == "tsv":
        labels = [chosen.labels] if chosen.labels else []
        header = ["id", *["label"] * len(labels), "x", "y"]
        output.report(header, [[chosen.names, *labels, *scene.points.T]])
        return
    if form == "text":
        lines = [printable(title, 200)] if title else []
        content = "\n".join([*lines, *KINDS[kind].write(scene, screen), ""]).encode(
            errors="replace"
        )
    else:
        content = render(lambda: KINDS[kind].draw(scene), title, form)
    with output.sink() as sink:
        sink.write(content)


def _form(given: str | None, output: Output) -> str:
    options.refuse_unless(not output.tsv, "without --tsv", format=given)
    if given in _PICTURES and is_terminal(output.path):
        raise UsageError(f"a terminal cannot show {given}; name a file with -o, or pipe it on")
    suffix = output_suffix(output.path)
    if given or output.tsv or suffix in _BY_SUFFIX:
        return "tsv" if output.tsv else given or _BY_SUFFIX[suffix]
    if suffix in _OTHER_PICTURES or (suffix and output.path):
        raise UsageError(f"cannot write {suffix} files; name a .png, .svg, .pdf or .txt file")
    return "text"


def _screen(output: Output) -> Screen:
    if not is_terminal(output.path):
        return Screen(100, 40, has_colour=False)
    width, height = shutil.get_terminal_size()
    has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(max(width, 24), height, has_colour)


def _shown(
    chosen: Choice, name: str, selection: LabelledSelection, screen: Screen | None
) -> Choice:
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
    space: Table, inputs: list[str] | None, text_options: TextOptions, most: int, steps: int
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
