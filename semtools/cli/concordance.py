"""Concordance lines on a terminal, with the matches one below another."""

import shutil
from collections.abc import Iterable
from functools import cache

from semtools.cli.terminal import wants_colour
from semtools.errors import escaped
from semtools.formats.streams.sinks import open_sink
from semtools.text.concordance import Lines

_MATCH, _NAME, _PLAIN = "\x1b[1;31m", "\x1b[2m", "\x1b[0m"
# Line numbers grow as the text goes on, and their column must not.
_NAME_WIDTHS = 6, 24


def show_concordance(blocks: Iterable[Lines]) -> None:
    from rich.cells import cell_len

    strong, faint, plain = (_MATCH, _NAME, _PLAIN) if wants_colour() else ("", "", "")
    screen, name_width = max(shutil.get_terminal_size().columns, 40), 0
    with open_sink(None, has_colours=True) as sink:
        for lines in blocks:
            longest = max(map(cell_len, lines.ids))
            name_width = name_width or min(
                max(longest, _NAME_WIDTHS[0]), _NAME_WIDTHS[1], screen // 5
            )
            left_width = (screen - name_width) // 2 - 5
            shown = []
            texts = (escaped("\n".join(column), "\n").split("\n") for column in lines[2:])
            for name, left, match, right in zip(
                map(cache(escaped), lines.ids), *texts, strict=True
            ):
                # Punctuation that follows a word stays with it.
                right = right if right[:1] in ",.;:!?)]’”" else f" {right}"
                room = screen - name_width - left_width - 2
                match = _start(match, room)
                right = _start(right, room - cell_len(match))
                name, left = _end(name, name_width), _end(left, left_width)
                shown.append(f"{faint}{name}{plain} {left} {strong}{match}{plain}{right}\n")
            sink.write("".join(shown).encode())


def _start(text: str, width: int) -> str:
    """As much of the text's start as fits in so many cells."""
    from rich.cells import cell_len, set_cell_size

    return text if cell_len(text) <= width else set_cell_size(text, width).rstrip()


def _end(text: str, width: int) -> str:
    """As much of the text's end as fits in so many cells, padded on the left to fill them."""
    from rich.cells import cell_len

    while (excess := cell_len(text) - width) > 0:
        # No character takes more than two cells.
        text = text[(excess + 1) // 2 :]
    while text and not cell_len(text[0]):
        text = text[1:]
    return " " * (width - cell_len(text)) + text
