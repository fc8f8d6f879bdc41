"""What our text streams say of themselves.

Settings ride in brackets on a column's name, as in `tokens[lang=tr,stem=lemma]`, and a stream
whose writer failed ends with a mark.
"""

import re

from semtools.settings import Settings, abridged

# ASCII's "cancel" comes first: no text has it, so a reader can look for that one byte.
FAILURE_MARK = b"\x18[semtools: the command that wrote this failed here]"

_BRACKETS = re.compile(r"([^\[]*)\[([\w-]+=[^,\[\]]*(?:,[\w-]+=[^,\[\]]*)*)\]")
_TABLE_HEADER = re.compile(r'(?:"?word1"?[\t,;]"?word2"?[\t,;])?"?\w+\[kind=(\w+)')
_UNSAFE = re.compile(r'[%,;=|"\[\]\x00-\x09\x0b-\x20\x7f]')


def with_settings(name: str, settings: Settings) -> str:
    first = [key for key in ("kind", "lang", "stem") if key in settings]
    keys = first + sorted(settings.keys() - first)
    return f"{name}[{','.join(f'{key}={_escaped(settings[key])}' for key in keys)}]"


def split_settings(cell: str) -> tuple[str, dict[str, str]]:
    match = _BRACKETS.fullmatch(cell.strip())
    if not match:
        return cell, {}
    pairs = (pair.split("=", 1) for pair in match[2].split(","))
    return match[1], {key.lower(): _unescaped(value) for key, value in pairs}


def declared_kind(opening: str) -> str | None:
    """The kind of table, if the text starts with the header of one of ours."""
    match = _TABLE_HEADER.match(opening)
    return match[1] if match else None


def _escaped(value: str) -> str:
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", abridged(value)).replace("\n", "|")


def _unescaped(value: str) -> str:
    return re.sub("%([0-7][0-9A-F])", lambda code: chr(int(code[1], 16)), value.replace("|", "\n"))
