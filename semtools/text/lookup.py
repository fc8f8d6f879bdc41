"""Finding a user's words among a table's rows."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.runtime.progress import counted, note, some
from semtools.settings import Settings, text_settings
from semtools.table import Table
from semtools.text.normalize import fold_each
from semtools.text.rules import JOINER, WordRules, builtin_stop_words, guessed_settings

NOT_FOUND = -1
# Marks a stem, as linguists do, so that it is not stemmed again.
_STEM_MARK = "-"
# So many words that are all rows' names were copied from a table, and not thought up.
_LEAST_COPIED_NAMES = 20


def settings_of(table: Table) -> Settings:
    """The text settings of a table; for another tool's, those that suit its first words."""
    return guessed_settings(table.rows) if table.is_foreign else text_settings(table.settings)


class RowFinder:
    """Finds the row in which a word's own tokens were counted, or else the row of that name.

    Another tool's keys are matched only after normalising, and the first row wins.
    """

    def __init__(self, table: Table, settings: Settings | None = None) -> None:
        self.rules = WordRules(settings or settings_of(table))
        self._names = table.rows
        self._is_foreign = table.is_foreign
        self._restems = self.rules.restems and not table.is_foreign
        self._printed: dict[str, str] = {}

    @cached_property
    def keys(self) -> list[str]:
        """Each row's name as the tokenizer would write it."""
        return self.rules.fold(self._names) if self._is_foreign else self._names

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return dict(zip(reversed(self.keys), range(len(self.keys) - 1, -1, -1), strict=True))

    def rows(self, words: Sequence[str]) -> Array:
        """The row of each word, or NOT_FOUND."""
        if self._restems and len(words) >= _LEAST_COPIED_NAMES and self._are_names(words):
            return np.array([self._row_of[word] for word in words], np.int64)
        rows = np.array([self._row(word) for word in words], np.int64)
        # Only the scanner can tell what the likes of `#maç` and `"Çalıkuşu"nun` were counted as.
        missing = np.flatnonzero(rows == NOT_FOUND).tolist()
        marked = [at for at in missing if not words[at].isalnum()]
        if marked and not self._is_foreign:
            from semtools.text.tokenizer import as_words

            phrases = as_words([words[at] for at in marked], self.rules.settings)
            rows[marked] = [self._row(re.sub(" <[.,]>", "", phrase)) for phrase in phrases]
        return rows

    def rows_or_bases(self, words: Sequence[str]) -> Array:
        """Like `rows`; but a derived word with no row gets that of its base, with a note."""
        rows, stand_ins = self.rows(words), {}
        for at in np.flatnonzero(rows == NOT_FOUND).tolist():
            base = next(filter(self._row_of.__contains__, self.rules.bases(words[at])), None)
            # A name does not mean what it is made of: `Bilecik` has nothing of `bile`.
            if base and not (words[at].istitle() or self.is_stop_word(words[at])):
                rows[at], stand_ins[words[at]] = self._row_of[base], f"{base} for {words[at]}"
        if stand_ins:
            pairs = some(list(stand_ins.values()), 5)
            note(
                f"using the base of {counted(len(stand_ins), 'derived word')} with no row: {pairs}"
            )
        return rows

    def printed(self, names: list[str]) -> list[str]:
        """Rows' names as queries that find them: `univers-`, if `univers` would find `univ`."""
        if not self._restems:
            return names
        for name in set(names).difference(self._printed):
            self._printed[name] = name + _STEM_MARK * self._finds_another_row(name)
        return [self._printed[name] for name in names]

    def note_restemmed(self, words: Sequence[str], rows: Array) -> None:
        """Say how to reach a row whose name was typed, and led to another."""
        if self._restems:
            for word, row in zip(words, rows.tolist(), strict=True):
                if self._row_of.get(word, row) != row:
                    note(
                        f"the word '{word}' was counted as '{self._names[row]}'; "
                        f"for the stem '{word}', write '{word}{_STEM_MARK}'"
                    )
                    return

    def _finds_another_row(self, name: str) -> bool:
        # Without a list that stemming needs, no query can be made at all.
        with suppress(SemError):
            if name in self._row_of and (JOINER in name or self.rules.stem([name]) != [name]):
                return self._row(name) != self._row_of[name]
        return False

    def _are_names(self, words: Sequence[str]) -> bool:
        return not self._is_foreign and all(word in self._row_of for word in words)

    def _row(self, word: str) -> int:
        if self._restems and word.endswith(_STEM_MARK) and word[:-1] in self._row_of:
            return self._row_of[word[:-1]]
        typed = self.rules.fold([word])[0] if self._is_foreign else word
        spellings: Iterable[str] = self.rules.spellings(typed)
        if self.rules.restems:
            spellings = reversed(list(spellings))
        elif typed in self._row_of:
            return self._row_of[typed]
        found = (self._row_of.get(spelling) for spelling in spellings)
        row = next((row for row in found if row is not None), NOT_FOUND)
        # `olan` has the stem `ol`, but as a stop word it was counted nowhere.
        is_dropped = row != NOT_FOUND and self.is_stop_word(word)
        return self._row_of.get(typed, NOT_FOUND) if is_dropped else row

    def is_stop_word(self, word: str) -> bool:
        """Whether the word was dropped from the text that the table was made of."""
        return self.rules.drops(word)

    @cached_property
    def function_rows(self) -> Array:
        """The rows of the language's function words, unless it has no list or one was applied."""
        with suppress(SemError):
            if "stopwords" not in self.rules.settings:
                rows = self.rows(builtin_stop_words(self.rules.lang).split("\n"))
                return rows[rows != NOT_FOUND]
        return np.empty(0, np.int64)

    def listed_rows(self, words: Sequence[str], option: str) -> Array:
        """Like `rows`, for a list that a user gave: reports what is missing.

        A list of nothing but row names, as another command writes, names those very rows.
        """
        if self._are_names(words):
            return np.array([self._row_of[word] for word in words], np.int64)
        rows = self.rows(words)
        report_missing(words, rows, option)
        return rows

    def near_spellings(self, word: str, count: int = 3) -> list[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        folded = fold_each([word], self.rules.lang)[0]
        edits = max(2, len(folded) // 3)
        near = process.extract(
            folded, self.keys, scorer=OSA.distance, score_cutoff=edits, limit=count
        )
        rows = [row for _, _, row in near]
        if JOINER in folded:
            rows = [row for row, key in enumerate(self.keys) if folded in key][:count] or rows
        return self.printed([self._names[row] for row in rows])


def report_missing(words: Sequence[str], rows: Array, option: str) -> None:
    missing = [word for word, row in zip(words, rows, strict=True) if row == NOT_FOUND]
    if len(missing) == len(words):
        raise SemError(f"no name in {option} is in the input; check its language and spelling")
    if missing:
        note(f"{counted(len(missing), 'name')} in {option} not found: {some(missing)}")
