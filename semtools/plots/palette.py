"""A colour and a mark for each class, and names made safe to draw."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.clustering.kmeans import normalised
from semtools.geometry import squared_distances
from semtools.runtime.progress import note

# The first ten are Okabe and Ito's and Paul Tol's, chosen for colour-blind readers.
_COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
    "#332288", "#56b4e9", "#882255", "#999933", "#222222",
    "#aa44cc", "#117733", "#ee2266", "#8c510a", "#66cc33",
    "#7777ff", "#11c2b0", "#bb1111", "#778899", "#ff8877",
)  # fmt: skip
# Their number has no factor in common with that of the colours, so no pairing comes twice.
_MARKERS = "osD^vPX"
_SIGNS = "●■◆▲▼+×○□◇△▽*#%&@§¤¶ABCDEFGHJKLMNPQRSTUVWXYZ23456789=~?!$£¥€"
_MOST_CLASSES = 60
_MOST_IN_ORDER = 10
_FEW_UNLABELLED = 12
_ROWS_COMPARED = 2000
# Colours this far apart in red, green and blue look unlike.
_UNLIKE = 90
_LONGEST_NAME = 60
_EXTENSION = re.compile(
    r"(?i)(?<=[^/])\.(txt|text|md|x?html?|xml|tei|vrt|conllu|srt|docx)(\.(gz|bz2|xz|zst))?(?=(#\d+)?$)"
)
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
OTHER = Style("#aaaaaa", ".", "·")
# A few rows without a label, such as a disputed text, are what the reader looks for.
UNLABELLED = Style("#000000", "*", "★")


class Key(NamedTuple):
    """Each row's style, and what the legend says of each style."""

    styles: list[Style]
    legend: dict[Style, str]

    def is_evident_from(self, names: Sequence[str]) -> bool:
        """Whether each name starts with its label, as Doyle_Hound does. It then needs no legend."""
        starts = {style: (f"{label}_", f"{label}/") for style, label in self.legend.items()}
        return all(
            style == UNLABELLED or name.startswith(starts.get(style, ()))
            for name, style in zip(names, self.styles, strict=True)
        )


def nth_style(number: int) -> Style:
    cycles = (_COLOURS, _MARKERS, _SIGNS)
    return Style(*(cycle[number % len(cycle)] for cycle in cycles))


def key_for(labels: Sequence[str] | None, places: Array) -> Key:
    """`places` says where each row is drawn, so that classes near each other look unlike."""
    if not labels:
        return Key([PLAIN] * len(places), {})
    sizes = Counter(filter(None, labels))
    if len(sizes) > _MOST_CLASSES:
        note(f"of {len(sizes):,} classes, all but the {_MOST_CLASSES} largest are grey")
    classes = sorted((name for name, _ in sizes.most_common(_MOST_CLASSES)), key=natural_order)
    if len(classes) <= _MOST_IN_ORDER:
        style_of = {name: nth_style(number) for number, name in enumerate(classes)}
    else:
        style_of = dict(zip(classes, _styles_apart(_gaps(labels, classes, places)), strict=True))
    if 0 < len(labels) - sizes.total() <= min(_FEW_UNLABELLED, len(labels) // 2):
        style_of[""] = UNLABELLED
    styles = [style_of.get(label, OTHER) for label in labels]
    legend = {style: printable(name) or "(no label)" for name, style in style_of.items()}
    return Key(styles, legend | ({OTHER: "(other)"} if OTHER in styles else {}))


def _gaps(labels: Sequence[str], classes: list[str], places: Array) -> Array:
    """The squared distance between the nearest rows of each two classes."""
    names, every = np.array(labels, object), -(-len(labels) // _ROWS_COMPARED)
    members = [np.flatnonzero(names == name)[::every] for name in classes]
    points = places[np.concatenate(members)].reshape(sum(map(len, members)), -1)
    distances = squared_distances(normalised(points.astype(np.float64)).astype(np.float64))
    starts = running_sum(np.array(list(map(len, members))))[:-1]
    return np.minimum.reduceat(np.minimum.reduceat(distances, starts), starts, axis=1)


def _styles_apart(gaps: Array) -> list[Style]:
    """A colour comes again only when all are taken, and then as far from its twin as can be."""
    nearness = 1 / (gaps + 1e-12)
    np.fill_diagonal(nearness, 0)
    channels = np.array([nth_style(number).channels for number in range(len(_COLOURS))], float)
    likeness = np.exp(-squared_distances(channels) / _UNLIKE**2)
    # For each class and colour: how near it the colour is used, and how near a like colour is.
    same, alike = np.zeros((2, len(gaps), len(_COLOURS)))
    uses, styles = np.zeros(len(_COLOURS), int), {}
    # The most crowded class chooses first.
    for number in np.argsort(-nearness.sum(axis=1), kind="stable"):
        colour = np.lexsort((alike[number], same[number], uses == len(_MARKERS)))[0]
        marker = _MARKERS[(colour + uses[colour]) % len(_MARKERS)]
        styles[number] = Style(_COLOURS[colour], marker, _SIGNS[number])
        uses[colour] += 1
        same[:, colour] = np.maximum(same[:, colour], nearness[number])
        alike += np.outer(nearness[number], likeness[colour])
    return [styles[number] for number in range(len(gaps))]


def short_names(names: Sequence[str]) -> list[str]:
    """Printable. Files lose the folder that all share, and extensions that tell none apart."""
    if len(names) > 1 and all(map(_EXTENSION.search, names)):
        while "/" in names[0] and len({name.partition("/")[:2] for name in names}) == 1:
            names = [name.partition("/")[2] for name in names]
    shortened = [_EXTENSION.sub("", name) for name in names]
    return list(map(printable, shortened if len(set(shortened)) == len(set(names)) else names))


def natural_order(name: str) -> list[str]:
    """Puts cluster 2 before cluster 10, and ş beside s."""
    name = unicodedata.normalize("NFD", name.casefold()) + "\0" + name
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def printable(name: str, longest: int = _LONGEST_NAME) -> str:
    """As typed, but on one line, and without the middle of a name too long for any picture."""
    name = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], name)
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"
