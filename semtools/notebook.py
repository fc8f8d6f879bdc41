"""What tables and reports share in a notebook."""

from typing import Any

from semtools.errors import SemError


def import_pandas() -> Any:
    try:
        import pandas
    except ImportError:
        raise SemError("pandas is not installed; run: pip install pandas") from None
    return pandas


def cell_text(cell: object) -> str:
    return f"{cell:.4g}" if isinstance(cell, float) else f"{cell!s:.60}"


def html_table(caption: str, rows: list[list[str]]) -> str:
    """The first row is the header. Users' words stay text."""
    from html import escape

    tags = ["th", *["td"] * (len(rows) - 1)]
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(tags, rows, strict=True)
    )
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table><caption>{escape(caption)}</caption>{body}</table>"
