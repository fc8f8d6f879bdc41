"""Draw a table, a report such as keywords, or texts as paths through a space.

The picture is PNG, SVG or PDF by the extension of the output file, and is drawn in characters
when there is none. Colours follow the table's labels or --labels, which also takes the output
of sem-cluster. Of a long table the most frequent words are shown; --max-words says how many.

Kinds:
  map         rows as points, near each other if they are alike; the default for a table
  dendrogram  the tree of merges; for sem-freq --table by Cosine Delta, with branch support
  heatmap     the table's cells
  bars        keywords, frequencies, phrases or neighbours, with a panel for each label or query
  rolling     who wrote which part, from the predictions of sem-classify --sample

Columns, for a map with --tsv:
  id     the row's name
  label  its class, if rows have labels
  x      its place across the map
  y      its place up the map

Examples:
  sem-plot space.npz --labels words.tsv -o map.png
  sem-cluster space.npz -k 8 > clusters.tsv; sem-plot space.npz --labels clusters.tsv
  sem-plot space.npz --kind dendrogram --vocab list.txt -o tree.svg
  sem-plot counts.npz --kind heatmap --max-words 30 --size 17cm --font-size 8 -o counts.pdf
  sem-freq --keywords news/ | sem-plot -o keywords.png
  sem-freq --table columns/ | sem-plot --kind dendrogram
  sem-plot -s space.npz new.txt -o path.png
"""

import shutil
from typing import Any

from semtools.api.calling import streamed
from semtools.api.keywords import refuse_unless
from semtools.api.plot import STEPS, TEXTS, plot
from semtools.cli.options import Argument, Option
from semtools.cli.output import Output
from semtools.cli.terminal import wants_colour
from semtools.errors import UsageError
from semtools.formats.streams.sinks import is_terminal
from semtools.plots.canvas import load_matplotlib
from semtools.plots.page import DPI, FONT_SIZE
from semtools.plots.terminal import Screen

FUNCTION = plot
OPTIONS = {
    "inputs": Argument(
        "A table; with --space, documents. Standard input for none or -.", "[INPUT]..."
    ),
    "kind": Option("The picture; by the input if unset."),
    "format": Option("By the file's extension if unset."),
    "title": Option("Write this above.", "TEXT"),
    "size": Option("The picture's width, or width and height: 17cm, 170x120mm, 6x4in.", "SIZE"),
    "dpi": Option(f"A PNG's pixels an inch; {DPI} if unset, and 300 suits print."),
    "font_size": Option(f"Of the names, in points; {FONT_SIZE} if unset."),
    "projection": Option("Down to a map's plane; auto if unset."),
    "texts": Option(f"Paths to draw; {TEXTS} if unset."),
    "steps": Option(f"Words of each path; {STEPS} if unset."),
}


def main(keywords: dict[str, Any], output: Output) -> None:
    asked, is_shown = keywords["format"], is_terminal(output.destination.path)
    refuse_unless(not output.destination.to, "without --tsv", format=asked)
    if is_shown and asked in ("png", "svg", "pdf"):
        raise UsageError(f"a terminal cannot show {asked}; name a file with -o, or pipe it on")
    form, output.destination = output.destination.for_picture(asked or output.destination.to)
    keywords["format"] = form
    if is_shown:
        width, height = shutil.get_terminal_size()
        keywords["screen"] = Screen(max(width, 24), height, wants_colour())
    if form in ("png", "svg", "pdf") and not keywords["inputs"] and not keywords["space"]:
        load_matplotlib()
    output.write(streamed(plot, keywords))
