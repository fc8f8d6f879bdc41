"""Telling a text's language. Plain Turkish and English never wait for the model of all the rest."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import chain
from typing import Any

import numpy as np

from semtools.corpus import Corpus, TextBatch
from semtools.runtime.caching import cached
from semtools.runtime.progress import note
from semtools.text.languages import language_name, stop_list
from semtools.text.turkish.spelling import is_suffix

# The language is told from this many excerpts of about this length, spread over the text.
EXCERPTS = 40
EXCERPT_BYTES = 500

_OPENING_BYTES = 1 << 18
_WATCHED_EVERY_BYTES = 1 << 16
# Of running text, about 30% of Turkish words have one of these letters, and 45% of English words
# are function words.
_TURKISH_LETTER = re.compile("[ığşİĞŞ]")
_PLAINLY_TURKISH, _PLAINLY_ENGLISH = 0.1, 0.25
_FOREIGN_LETTER = re.compile("[^a-zA-ZçğıöşüâîûÇĞİÖŞÜÂÎÛ]")
_MOST_FOREIGN = 0.05
_NOT_TURKISH = re.compile("[qwx]|^[^aeiouçşöüıİ]{2}|[cpt]h|ck|e[ae]|o[ou]|[bcdg]$|[^aeiouöüı]y$")
_TURKISH_ENDING = re.compile(
    "..(l[ae]r[iae]|[aou].{0,2}lar|[ei].{0,2}[^l]ler|[iu]yor|m[ae]k$|[ae]c[ae]k|[iu](nd[ae]n?|d[ae]n)$"
    "|[dt][iu][mk]?$|[aou].{0,2}[dt]an?$|s?[iu]n[iu]n?$|l[iu]k$|s[iu]z$|[^e]s[iu]$)"
)
_AFTER_APOSTROPHE = re.compile(r"(?<=\w{3}['’])\w{2,}")
# Fewer words than this, all in ASCII, say too little to the model.
_FEWEST_WORDS = 6
_LEAST_PROBABILITY = 0.6
# With this many, a text that the model is unsure of is in no language that it knows.
_PLENTY_OF_WORDS = 100
UNDETERMINED = "und"
_NOTABLE_SHARE = 0.1
# Runs of letters, but not those in links, addresses, tags or codes.
_WORD = re.compile(r"(?<![\w/.@&#<'’])[^\W\d_]++(?![\w/@=>]|\.\w|:/)")


@cache
def _function_words(lang: str) -> frozenset[str]:
    return frozenset(stop_list(lang))


def turkish_or_english(text: str) -> str:
    """`tr` if more of the words look Turkish than look like anything else; otherwise `en`.

    Where letters and function words say nothing, as in `kediler geldi`, sounds and endings decide.
    """
    turkish, english = _function_words("tr"), _function_words("en")
    balance, words = 0, _words(text)
    for word in words:
        if word.lower() in english or _FOREIGN_LETTER.search(word):
            balance -= 1
        elif word.lower() in turkish or not word.isascii():
            balance += 1
    if not balance:
        balance = sum(map(is_suffix, _AFTER_APOSTROPHE.findall(text)))
        for word in map(str.lower, words):
            balance += -1 if _NOT_TURKISH.search(word) else bool(_TURKISH_ENDING.search(word))
    return "tr" if balance > 0 else "en"


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text))


def _plain_language(words: list[str]) -> str | None:
    accented = [word for word in words if not word.isascii()]
    if sum(bool(_FOREIGN_LETTER.search(word)) for word in accented) > _MOST_FOREIGN * len(words):
        return None
    english = _function_words("en")
    shares = {
        "tr": sum(bool(_TURKISH_LETTER.search(word)) for word in accented) / _PLAINLY_TURKISH,
        "en": sum(word.lower() in english for word in words) / _PLAINLY_ENGLISH,
    }
    lang = max(shares, key=shares.__getitem__)
    return lang if shares[lang] >= len(words) else None


@cache
def _model() -> Any:
    """py3langid's identifier, from a copy that is read in a quarter of the time of its own file."""
    from py3langid import __version__
    from py3langid.langid import LanguageIdentifier

    file = BytesIO(cached(f"languages-{__version__}", _unpacked_model, "the model of languages"))
    weights, priors, labels, moves, outputs, rows = (
        np.load(file, allow_pickle=False) for _ in range(6)
    )
    return LanguageIdentifier(
        weights,
        priors,
        labels.tolist(),
        moves.data,
        outputs.data,
        norm_probs=True,
        tk_row=rows.data,
    )


def _unpacked_model() -> bytes:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model, file = LanguageIdentifier.from_model_file(MODEL_FILE), BytesIO()
    # The rest are dialects and close kin of these, with no stemmer or stop list of their own.
    model.set_languages([lang for lang in model.labels if len(lang) == 2])
    for name in ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row"):
        np.save(file, getattr(model, name), allow_pickle=False)
    return file.getvalue()


def _modelled_language(text: str) -> str:
    words = _words(text)
    bare, distinct = " ".join(words), {word for word in words if len(word) > 1}
    if bare.isascii() and len(distinct) < _FEWEST_WORDS:
        return turkish_or_english(text)
    lang, probability = _model().classify(bare)
    if probability >= _LEAST_PROBABILITY or not re.search("[a-zA-Z]", bare):
        return lang
    return UNDETERMINED if len(distinct) >= _PLENTY_OF_WORDS else turkish_or_english(text)


def language_shares(excerpts: Sequence[str]) -> list[tuple[str, float]]:
    """The languages of these excerpts, each with its share of them, the commonest first."""
    found = [(_plain_language(words), text) for text in excerpts if (words := _words(text))]
    votes = Counter(lang for lang, _ in found if lang)
    others = [text for lang, text in found if not lang]
    if not found or len(others) > max(votes.values(), default=0):
        votes[_modelled_language(" ".join(others))] += len(others) or 1
    return [(lang, count / max(len(found), 1)) for lang, count in votes.most_common()]


def excerpts_of(text: bytes, count: int) -> list[str]:
    """Evenly spaced excerpts; fewer than `count` if the text is short."""
    step = max(len(text) // count, EXCERPT_BYTES)
    starts = range(0, len(text), step)[:count]
    return [text[start : start + EXCERPT_BYTES].decode(errors="ignore") for start in starts]


def with_language(corpus: Corpus) -> tuple[Corpus, str]:
    """The same corpus, and its main language: by its excerpts, or else by its opening."""
    opening: list[TextBatch] = []
    size = 0
    while size < _OPENING_BYTES and (batch := next(corpus.batches, None)):
        opening.append(batch)
        size += len(batch.text)
    spread = corpus.excerpts() if size >= _OPENING_BYTES else []
    shares = language_shares(spread or excerpts_of(b"".join(b.text for b in opening), EXCERPTS))
    lang = shares[0][0]
    if len(shares) > 1 and shares[1][1] >= _NOTABLE_SHARE and size > EXCERPTS * EXCERPT_BYTES // 4:
        note(
            f"reading the text as {language_name(lang)}, though about {shares[1][1]:.0%} of it is "
            f"{language_name(shares[1][0])}; --lang sets the language"
        )
    elif lang == UNDETERMINED:
        note("cannot tell the text's language; check its encoding, or give --lang")
    elif lang not in ("tr", "en"):
        note(f"reading the text as {language_name(lang)}; --lang sets the language")
    rest = corpus.batches if spread else _watched(corpus.batches, lang)
    return replace(corpus, batches=chain(opening, rest)), lang


def _watched(batches: Iterator[TextBatch], lang: str) -> Iterator[TextBatch]:
    """The batches after the opening, and then a note if they were in another language."""
    excerpts: list[str] = []
    spacing, unsampled = _WATCHED_EVERY_BYTES, 0
    for batch in batches:
        count, unsampled = divmod(unsampled + len(batch.text), spacing)
        excerpts += excerpts_of(batch.text, count) if count else []
        while len(excerpts) > EXCERPTS:
            excerpts, spacing = excerpts[::2], 2 * spacing
        yield batch
    if excerpts and (other := language_shares(excerpts)[0][0]) not in (lang, UNDETERMINED):
        note(
            f"the text was read as {language_name(lang)}, like its opening, but most of the rest "
            f"is {language_name(other)}; give --lang {other} if that is its language"
        )
