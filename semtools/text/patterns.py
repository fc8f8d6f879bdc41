"""What a concordance looks for: words in a row, each a token, a spelling or a pattern."""

import re
from collections.abc import Sequence

import numpy as np

from semtools.arrays import Array
from semtools.corpus import DROPPED, END, PUNCTUATION, RESERVED, SENTENCE, corpus_of
from semtools.errors import UsageError
from semtools.runtime.progress import note
from semtools.text.forms import cuts_words, forms_of
from semtools.text.rules import JOINER, WordRules
from semtools.text.spellings import PerSpelling
from semtools.text.tokenizer import Text

# Each token gets a mask of bits: these three, and then one for each word of the queries.
IS_END, IS_MARK, IS_WORD = 1, 2, 4
_MOST_TERMS = 60
# A letter that no language spells with. It stands for `*`, which the scanner takes for punctuation.
_WILD = "\u02ac"
_EITHER = {vowel: f"[{pair}]" for pair in ("aâ", "iî", "uû") for vowel in pair}
_VOWEL = re.compile(f"[{''.join(_EITHER)}]")


class Matcher:
    """Tells which words of the queries each token of a text matches."""

    def __init__(self, text: Text) -> None:
        self._settings = text.settings
        self._rules = WordRules(text.remaining_settings())
        # The distinct words of the queries, as patterns for whole lines.
        self._terms: dict[tuple[str, str], int] = {}

    def readings(self, query: str) -> list[list[int]]:
        """For each way to match the query, the bits that tokens in a row must have."""
        return [bits for part in _alternatives(query) for bits in self._readings_of_phrase(part)]

    def any_word(self, query: str) -> int:
        """The bits of a query whose alternatives are one word each; 0 if one is longer."""
        words = [self._readings_of_phrase(part)[0] for part in _alternatives(query)]
        return sum({bits[0] for bits in words}) if max(map(len, words)) == 1 else 0

    def _readings_of_phrase(self, query: str) -> list[list[int]]:
        """A phrase may be joined in the text, or not."""
        words = query.replace("*", _WILD).split()
        spaced = " ".join(words).replace(JOINER, " ")
        ways = dict.fromkeys([" ".join(words), spaced, JOINER.join(words)])
        readings = [bits for way in ways if (bits := self._bits(way))]
        if not readings or not self._bits(spaced):
            raise UsageError(f"the query '{query:.60}' holds no word; give letters, digits or *")
        return readings

    def masker(self) -> PerSpelling:
        """Gives the mask of each span, for the queries read so far."""
        reserved = np.zeros(len(RESERVED), np.min_scalar_type(IS_WORD << len(self._terms)))
        reserved[[END, SENTENCE, PUNCTUATION, DROPPED]] = IS_END, IS_MARK, IS_MARK, IS_WORD
        return PerSpelling(self._masks_of, reserved)

    def _bits(self, query: str) -> list[int]:
        [(_, spans)] = Text(corpus_of([query]), self._settings).scanned()
        pieces = (spans.text[a:b].tobytes() for a, b in zip(spans.starts, spans.stops, strict=True))
        bits = [IS_MARK if raw in RESERVED else self._bit(raw) for raw in map(bytes.decode, pieces)]
        words = [place for place, bit in enumerate(bits) if bit != IS_MARK]
        return bits[words[0] : words[-1] + 1] if words else []

    def _bit(self, raw: str) -> int:
        """A word matches by its token, so stems find every form, or else as it is spelled."""
        rules = WordRules(self._settings)
        form = forms_of(raw, rules)
        if _WILD in raw:
            # Atomic groups keep many stars from backtracking without end.
            first, *middle, last = map(re.escape, form.split(_WILD))
            token = form = "".join([first, *(f"(?>.*?{part})" for part in middle), f".*{last}"])
        else:
            # A suffix after an apostrophe is asked for by typing it.
            stems = {form} if "'" in form else {form, rules.tokens(raw + "\n")[:-1]}
            token, form = "|".join(map(re.escape, sorted(stems))), re.escape(form)
        if (token, form) not in self._terms and len(self._terms) == _MOST_TERMS:
            raise UsageError(f"a query can have {_MOST_TERMS} different words; shorten it")
        return self._terms.setdefault((token, form), IS_WORD << 1 + len(self._terms))

    def _masks_of(self, lines: str) -> Array:
        masks = np.full(lines.count("\n"), IS_WORD, np.int64)
        tokens = self._rules.tokens(lines)
        may_differ = cuts_words(self._rules) or any("'" in form for _, form in self._terms)
        forms = forms_of(lines, self._rules) if may_differ else ""
        for (token, form), bit in self._terms.items():
            masks[_matching_lines(token, tokens)] |= bit
            masks[_matching_lines(form, forms)] |= bit
        if self._rules.lang == "tr":
            self._note_circumflexes(tokens, masks)
        return masks

    def _note_circumflexes(self, tokens: str, masks: Array) -> None:
        """Turkish writers use the circumflex or leave it out, though it tells a few words apart."""
        words = "|".join(token for token, _ in self._terms if ".*" not in token)
        loose = _VOWEL.sub(lambda vowel: _EITHER[vowel[0]], words)
        lines = _matching_lines(loose, tokens) if loose != words else []
        if missed := [line for line in lines if masks[line] == IS_WORD]:
            other = tokens.split("\n")[missed[0]]
            note(f"the text also has '{other}', which is not sought; add it after a |")


def _alternatives(query: str) -> list[str]:
    return [part for part in query.split("|") if part.strip()] or [query]


def _matching_lines(pattern: str, lines: str) -> Sequence[int]:
    numbers, number, before = [], 0, 0
    # Led by a line feed, a pattern is sought much faster than after `^`.
    for match in re.finditer(f"\n(?:{pattern})(?=\n)", "\n" + lines):
        number += lines.count("\n", before, before := match.start())
        numbers.append(number)
    return numbers
