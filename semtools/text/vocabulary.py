"""Reading a corpus once, and choosing the words worth counting."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semtools.arrays import Array, grown
from semtools.corpus import FIRST_WORD, Documents, TextBatch
from semtools.errors import SemError
from semtools.runtime.progress import counted, note
from semtools.runtime.spilling import MemoryBudget, SpillArray
from semtools.runtime.threads import background
from semtools.settings import Settings, as_list
from semtools.sparse.tally import tally
from semtools.text.lexicon import Lexicon, spans_of
from semtools.text.lookup import NOT_FOUND, report_missing
from semtools.text.rules import WordRules
from semtools.text.tokenizer import TokenBatch


@dataclass(frozen=True)
class EncodedCorpus:
    """A whole corpus as token ids."""

    tokens: SpillArray
    lexicon: Lexicon
    # By token id; zero for the reserved ids.
    frequencies: Array
    # For each piece of `tokens`, if asked for, who its documents are.
    document_names: SpillArray

    def batches(self) -> Iterator[TokenBatch]:
        for tokens, described in zip(
            self.tokens.pieces(), self.document_names.pieces(), strict=True
        ):
            is_cut, *names = json.loads(described.tobytes())
            source = TextBatch(b"" if is_cut else b"\n", Documents(*names))
            yield TokenBatch(tokens, self.lexicon, source)

    @cached_property
    def documents(self) -> Documents:
        documents = Documents([], [], [])
        for batch in self.batches():
            documents.extend(batch.finished)
        return documents


def encode(
    batches: Iterable[TokenBatch], budget: MemoryBudget, keep_documents: bool = False
) -> EncodedCorpus:
    tokens, document_names = budget.spill_array(np.int32), budget.spill_array(np.uint8)
    frequencies, lexicon = np.zeros(0, np.int64), Lexicon()
    for batch in background(batches):
        lexicon = batch.lexicon
        frequencies = grown(frequencies, len(lexicon))
        tally(batch.tokens, frequencies)
        tokens.append(batch.tokens)
        if keep_documents and len(batch.tokens):
            described = [batch.source.is_cut, *vars(batch.source.documents).values()]
            document_names.append(np.frombuffer(json.dumps(described).encode(), np.uint8))
    frequencies[:FIRST_WORD] = 0
    return EncodedCorpus(tokens, lexicon, frequencies[: len(lexicon)], document_names)


def default_min_count(tokens: int) -> int:
    """1 on a few lines, rising to 5 at a million words."""
    return 1 + sum(tokens >= step for step in (2_000, 30_000, 200_000, 1_000_000))


def reported_min_count(frequencies: Array, least: int = 1) -> int:
    tokens = int(frequencies.sum())
    # A default must not leave nothing.
    min_count = max(min(default_min_count(tokens), int(frequencies.max())), least)
    note(f"using --min-count {min_count} for {counted(tokens, 'token')}")
    return min_count


@dataclass(frozen=True)
class Vocabulary:
    """The words to count, the most frequent first and ties in code-point order."""

    ids: Array
    words: list[str]
    settings: dict[str, str]
    # Whether some word of the text was left out.
    is_pruned: bool


@dataclass(frozen=True)
class Pruning:
    """Which words to keep. Listed terms override the threshold."""

    min_count: int | None = None
    max_words: int | None = None
    terms: list[str] | None = None

    def choose(self, lexicon: Lexicon, frequencies: Array, text: Settings) -> Vocabulary:
        settings = {}
        if self.terms:
            ids, absent = _listed_ids(self.terms, lexicon, frequencies, WordRules(text))
            settings = {"absent": as_list(absent)} if absent else {}
        else:
            min_count = self.min_count or reported_min_count(frequencies)
            ids, settings = np.flatnonzero(frequencies >= min_count), {"min-count": str(min_count)}
            if not len(ids):
                raise SemError(f"no word occurs {min_count} times; lower --min-count")
        if self.max_words and self.max_words < len(ids):
            # Spelling and sorting are dear, so only the words that can be kept get that far.
            least = np.partition(frequencies[ids], -self.max_words)[-self.max_words]
            ids = ids[frequencies[ids] >= least]
        words = lexicon.words(ids)
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
        order = order[np.argsort(-frequencies[ids[order]], kind="stable")][: self.max_words]
        words = lexicon.words(ids[order])
        return Vocabulary(
            ids[order], words, settings, len(order) < int(np.count_nonzero(frequencies))
        )


def _listed_ids(
    terms: list[str], lexicon: Lexicon, frequencies: Array, rules: WordRules
) -> tuple[Array, list[str]]:
    """The ids of the terms that occur, and the spellings that were sought in vain."""
    spellings = [list(dict.fromkeys(rules.spellings(term))) for term in terms]
    flat = [spelling for choices in spellings for spelling in choices]
    ids = lexicon.find(spans_of(flat))
    id_of = {s: i for s, i in zip(flat, ids.tolist(), strict=True) if i >= 0 and frequencies[i]}
    found = np.array(
        [next((id_of[s] for s in each if s in id_of), NOT_FOUND) for each in spellings]
    )
    report_missing(terms, found, "the list")
    absent = [s for each, i in zip(spellings, found, strict=True) if i == NOT_FOUND for s in each]
    return np.unique(found[found != NOT_FOUND]), absent
