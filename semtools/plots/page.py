"""The size, resolution and letter size of a picture."""

import re
from dataclasses import dataclass

from semtools.errors import UsageError

FONT_SIZE = 9
DPI = 144
_INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4}
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_SIZE = re.compile(rf"{_NUMBER}(in|cm|mm)?(?:[x×]{_NUMBER}(in|cm|mm)?)?")
_LONGEST_SIDE = 50


@dataclass(frozen=True)
class Page:
    """Lengths are in inches. One that is None follows from what is drawn."""

    width: float | None = None
    height: float | None = None
    dpi: int = DPI
    font_size: float = FONT_SIZE

    @classmethod
    def of(cls, size: str | None, dpi: int | None, font_size: float | None) -> "Page":
        """`size` is a width, or a width and a height: 17cm, 170x120mm, 6x4."""
        width, height = (None, None) if size is None else _lengths(size)
        return cls(width, height, dpi or DPI, font_size or FONT_SIZE)


def _lengths(size: str) -> tuple[float, float | None]:
    found = _SIZE.fullmatch(size.lower().replace(" ", ""))
    if not found:
        raise UsageError(f"--size cannot be '{size}'; write it as 17x12cm, 170mm or 6x4in")
    numbers, units = found.group(1, 3), (found[2] or found[4], found[4] or found[2])
    width, *height = (
        float(number.replace(",", ".")) * _INCHES[unit or "in"]
        for number, unit in zip(numbers, units, strict=True)
        if number
    )
    if not all(1 <= length <= _LONGEST_SIDE for length in (width, *height)):
        raise UsageError(
            f"--size must be from 1 to {_LONGEST_SIDE} inches a side; give a unit, as in 17x12cm"
        )
    return width, height[0] if height else None
