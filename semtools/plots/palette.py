"""A colour and a mark for each class, and names made safe to draw."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from semtools.runtime.progress import note

# Okabe and Ito's colours, then Paul Tol's: both sets were chosen for colour-blind readers.
_COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
    "#332288", "#56b4e9", "#882255", "#999933", "#222222",
)  # fmt: skip
# Their number has no factor in common with that of the colours, so no pairing comes twice.
_MARKERS = "osD^vPX"
_SIGNS = "●■◆▲▼+×○□◇△▽*#%&@§¤¶ABCDEFGHJKLMNPQRSTUVWXYZ23456789=~?!$£¥€"
_MOST_CLASSES = 60
_LONGEST_NAME = 60
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Style(NamedTuple):
    colour: str
    # For matplotlib, and for a terminal.
    marker: str
    sign: str

    @property
    def channels(self) -> tuple[int, ...]:
        return tuple(bytes.fromhex(self.colour[1:]))

    @property
    def ink(self) -> str:
        """A darker shade, in which small letters can be read."""
        return "#" + bytes(round(channel * 0.78) for channel in self.channels).hex()


PLAIN = Style("#3d4f63", "o", "")
_OTHER = Style("#aaaaaa", ".", "·")


class Key(NamedTuple):
    """Each row's style, and what the legend says of each style."""

    styles: list[Style]
    legend: dict[Style, str]


def nth_style(number: int) -> Style:
    cycles = (_COLOURS, _MARKERS, _SIGNS)
    return Style(*(cycle[number % len(cycle)] for cycle in cycles))


def key_for(labels: Sequence[str] | None, count: int) -> Key:
    if not labels:
        return Key([PLAIN] * count, {})
    sizes = Counter(filter(None, labels))
    if len(sizes) > _MOST_CLASSES:
        note(f"of {len(sizes):,} classes, all but the {_MOST_CLASSES} largest are grey")
    classes = sorted((name for name, _ in sizes.most_common(_MOST_CLASSES)), key=natural_order)
    style_of = {name: nth_style(number) for number, name in enumerate(classes)}
    styles = [style_of.get(label, _OTHER) for label in labels]
    legend = {style: printable(name) for name, style in style_of.items()}
    return Key(styles, legend | ({_OTHER: "(other)"} if _OTHER in styles else {}))


def natural_order(name: str) -> list[str]:
    """Puts cluster 2 before cluster 10, and ş beside s."""
    name = unicodedata.normalize("NFD", name.casefold()) + "\0" + name
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def printable(name: str, longest: int = _LONGEST_NAME) -> str:
    """As typed, but on one line, and without the middle of a name too long for any picture."""
    name = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], name)
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"
