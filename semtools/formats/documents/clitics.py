"""Joining the clitics that a tagger split off, so that its corpus reads as it was written."""

import re

_APOSTROPHES = (b"'", "’".encode())
# Each pattern begins with the apostrophe, which is rare and so quickly found.
_ENCLITICS = {
    mark: re.compile(rb"%s(?i:(?<=\sn%s)(t)|(?<=\s%s)(?:s|re|ve|ll|d|m))(?=\s)" % ((mark,) * 3))
    for mark in _APOSTROPHES
}
# French and Italian `c'`, `qu'` and `dell'`, before a vowel or h.
_ELISIONS = {
    mark: re.compile(
        rb"%s(?i:(?<=\s[cdjlmnst]%s)|(?<=(?:qu|ll|un)%s))(\s+)(?=[aeiouyhAEIOUYH\xc3\xc5])"
        % ((mark,) * 3)
    )
    for mark in _APOSTROPHES
}


def with_clitics_joined(text: bytes, spaces: bytes) -> bytes:
    """`do n't` as `don't` and `c' est` as `c'est`, where only these `spaces` part them."""
    for mark in _APOSTROPHES:
        if mark not in text:
            continue
        parts, done = [], 0
        for found in _ENCLITICS[mark].finditer(text):
            start = found.start() - bool(found[1])
            parts.append(text[done:start].rstrip(spaces))
            done = start
        text = b"".join([*parts, text[done:]])
        text = _ELISIONS[mark].sub(lambda gap: gap[0].rstrip(spaces), text)
    return text
