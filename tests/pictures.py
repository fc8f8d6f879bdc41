"""Tables to draw, and reading pictures back."""

from xml.etree import ElementTree

import numpy as np


def table_of(points, names=None, labels=None):
    names = names or [f"w{number}" for number in range(len(points))]
    header = ["word", *["label"] * bool(labels), *(f"x{n}" for n in range(points.shape[1]))]
    rows = [
        [name, *(labels or [])[number : number + 1], *map(str, points[number])]
        for number, name in enumerate(names)
    ]
    return "".join("\t".join(row) + "\n" for row in [header, *rows])


def random_points(size, width, seed=0):
    return np.random.default_rng(seed).normal(size=(size, width))


def texts_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def square_table(names, values):
    rows = [
        ["", *names],
        *([name, *map(str, row)] for name, row in zip(names, values, strict=True)),
    ]
    return "".join("\t".join(row) + "\n" for row in rows)
