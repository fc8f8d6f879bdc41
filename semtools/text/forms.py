"""Word forms: spellings in small letters, before any suffix is cut."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from semtools.arrays import Array
from semtools.corpus import FIRST_WORD, RESERVED
from semtools.text.joiner import Joiner
from semtools.text.lexicon import Lexicon, Spans, padded
from semtools.text.normalize import APOSTROPHES
from semtools.text.rules import WordRules
from semtools.text.spellings import PerSpelling
from semtools.text.tokenizer import Text, TokenBatch

_APOSTROPHE = re.compile(f"[{re.escape(APOSTROPHES)}]")
# A line of its own, so that the parts around an apostrophe are folded apart. No word is spelled so.
_BETWEEN_PARTS = "\n\u02ad\n"


def cuts_words(rules: WordRules) -> bool:
    """Whether a stemmer or a list of lemmas is at work."""
    return rules.settings.get("stem", "none") != "none" or "lemmas" in rules.settings


def forms_of(lines: str, rules: WordRules) -> str:
    """The form of each raw word, one a line: `Türkiye’nin` gives `türkiye'nin`."""
    if rules.keeps_spelling:
        return lines
    parts = _APOSTROPHE.sub(_BETWEEN_PARTS, lines).split("\n")
    return "\n".join(rules.fold(parts)).replace(_BETWEEN_PARTS, "'")


def with_forms(text: Text) -> Iterator[tuple[TokenBatch, TokenBatch]]:
    """Each batch of tokens, and beside it the form of each token, in a lexicon of its own."""
    forms = Lexicon(RESERVED)
    rules = WordRules(text.remaining_settings())
    form_ids = PerSpelling.ids_in(forms, lambda lines: forms_of(lines, rules))
    phrases = WordRules(text.settings).with_stems([*rules.entries("phrases"), *text.terms])
    settings = {key: value for key, value in text.settings.items() if key != "phrases"}
    join, waiting = None, np.empty(0, np.int32)
    for batch in Text(text.corpus, settings).tokens():
        assert batch.spans is not None
        ids = form_ids(batch.spans)
        if phrases:
            join = join or Joiner(phrases, batch.lexicon)
            batch = replace(batch, tokens=join(batch.tokens), spans=None)
            ids, waiting = np.split(np.concatenate([waiting, ids]), [join.lengths.sum()])
            ids = _joined(ids, join.lengths, forms)
        yield batch, TokenBatch(ids, forms, batch.source)


def _joined(ids: Array, lengths: Array, forms: Lexicon) -> Array:
    """One id for each run of these lengths. A phrase's form has spaces between its words."""
    joined, is_phrase = ids[lengths.cumsum() - lengths], lengths > 1
    is_spelled = np.repeat(is_phrase, lengths) & (ids >= FIRST_WORD)
    text = forms.spell(ids[is_spelled], ord(" "))
    last_words = is_spelled.cumsum()[lengths.cumsum()[is_phrase] - 1] - 1
    stops = np.flatnonzero(text == ord(" "))[last_words] + 1
    starts = np.concatenate([[0], stops])[:-1]
    joined[is_phrase] = forms.intern(Spans(padded(text.tobytes()), starts, stops - 1))
    return joined
