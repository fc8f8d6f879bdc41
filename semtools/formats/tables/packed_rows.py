"""What is known of a sparse table's rows, as one setting: its TSV has no line for a row.

The setting is JSON, deflated and in base 32. Capitals keep `grep` from finding words in it.
"""

import json
import zlib
from base64 import b32decode, b32encode
from dataclasses import replace
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.formats.streams.sources import Source
from semtools.runtime.progress import note
from semtools.table import Table

_NO_HEADER = -15
_MOST_BYTES = 1 << 28


def packed_rows(table: Table) -> str | None:
    """The rows' frequencies, labels and groups; None if they have none."""
    known: dict[str, Any] = {"labels": table.labels, "groups": table.groups}
    if (frequencies := table.row_statistics.get("frequency")) is not None:
        # Rows go by frequency, so most have that of the row before.
        starts = np.flatnonzero(np.diff(frequencies, prepend=-1))
        known["runs"] = np.diff(starts, append=len(frequencies)).tolist()
        known["falls"] = (-np.diff(frequencies[starts], append=0)).tolist()
    if not (known := {key: value for key, value in known.items() if value}):
        return None
    text = json.dumps({"crc": _checksum(table), **known}, ensure_ascii=False, separators=(",", ":"))
    return b32encode(zlib.compress(text.encode(), 9, _NO_HEADER)).decode().rstrip("=")


def with_packed_rows(source: Source, table: Table, packed: str, has_grown: bool) -> Table:
    """The table with what `packed_rows` knew, if it still has the same rows in the same order.

    Frequencies are no longer true of counts to which lines were added.
    """
    try:
        deflated = b32decode(packed + "=" * (-len(packed) % 8), casefold=True)
        known = json.loads(zlib.decompressobj(_NO_HEADER).decompress(deflated, _MOST_BYTES))
        if known["crc"] != _checksum(table):
            if "labels" in known:
                note(f"{source.name} has lost or moved rows, and so its labels; give --labels")
            return table
        names = {key: list(map(str, known[key])) for key in ("labels", "groups") if key in known}
        lengths = [*map(len, names.values()), sum(known.get("runs", [len(table.rows)]))]
        if set(lengths) != {len(table.rows)}:
            raise ValueError
        is_true = "runs" in known and not has_grown
        statistics = {"frequency": _frequencies(known["runs"], known["falls"])} if is_true else {}
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError, zlib.error):
        raise source.error("the setting `packed` in its header is damaged; delete that") from None
    labels, groups = names.get("labels"), names.get("groups")
    return replace(table, labels=labels, groups=groups, row_statistics=statistics)


def _frequencies(runs: list[int], falls: list[int]) -> Array:
    return np.repeat(np.cumsum(np.array(falls[::-1], np.int64))[::-1], runs)


def _checksum(table: Table) -> int:
    return zlib.crc32("\n".join(table.rows).encode())
