"""Turkish lemmas that cut inflection only.

simplemma's dictionary gives a form's root: `suç` for `suçsuzların`. The lemma is the shortest stem,
from that root on, after which the word holds nothing but inflection: `suçsuz`.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from marisa_trie import Trie

from semtools.text.turkish import word_lists
from semtools.text.turkish.spelling import without_suffixes
from semtools.text.turkish.suffixes import (
    DECLENSION,
    ENDS_LIKE_DERIVED_VERB,
    MY_OR_YOUR,
    NOUN,
    VERB,
    derivations,
    inflects,
    is_harmonic,
    suffixed,
)

if TYPE_CHECKING:
    from semtools.text.dictionary import Dictionary

# The dictionary was drawn from a corpus, so a lemma's number of forms tells how common it is.
_ESTABLISHED_FORMS = 20
_COMMON_FORMS = 60
# A word that the dictionary lacks may well be a name, so it loses only a long ending.
_SHORTEST_GUESSED_ENDING = 3
_SHORTEST_GUESSED_WORD = 7
_SHORTEST_UNKNOWN_STEM = 4
_PREFIXES_TRIED = 2
_LONGEST_WORD = 70

_SOFTENED = {"p": "b", "ç": "c", "t": "d", "k": "ğ"}
_MAY_END_INFLECTION = re.compile("[cçdğklmnrstyzş][aeıiuü]|[aeıiuü][kmnprzş]|or")
_SURELY_A_VERB = re.compile("l[ae](ş|şt[ıi]r|nd[ıi]r)$")
# After a voiced sound an ending has d, so `belirten` is a form of `belirt` and not of `belir`.
_CAUSATIVE = re.compile("[aeıioöuülr]t")
_CIRCUMFLEX, _PLAIN_VOWELS = re.compile("[âîû]"), str.maketrans("âîû", "aiu")
_PLURAL = re.compile("l[ae]r(?=.)")


class Nouns:
    """Listed nouns, each of which gathers its declined forms."""

    def __init__(self, noun_of_stem: Mapping[str, str]) -> None:
        self._noun_of = noun_of_stem
        self._stems = Trie(noun_of_stem)

    @classmethod
    def of(cls, nouns: Iterable[str]) -> "Nouns":
        return cls({stem: noun for noun in nouns for stem in (_softened(noun), noun)})

    def declined_as(self, word: str) -> str | None:
        """The longest noun of which this word is a form."""
        for stem in reversed(self._stems.prefixes(word)):
            # `yüzden` is not "your percent".
            if DECLENSION.fullmatch(word, len(stem)) and word != stem + "n":
                return self._noun_of[stem]
        return None


class TurkishLemmas:
    def __init__(self, dictionary: "Dictionary", version: int) -> None:
        self._dictionary, self._version = dictionary, version
        nouns, compounds = word_lists.NOUNS.split(), word_lists.COMPOUNDS.split()
        oblique_stems, self._irregular = word_lists.OBLIQUE_STEMS, word_lists.IRREGULAR
        if version >= 4:
            nouns += word_lists.MORE_NOUNS.split()
            compounds += word_lists.MORE_COMPOUNDS.split()
            oblique_stems = oblique_stems | word_lists.MORE_OBLIQUE_STEMS
            self._irregular = self._irregular | word_lists.MORE_IRREGULAR
        self._nouns = Nouns(
            {noun: noun for noun in nouns}
            | {stem: noun for noun in compounds for stem in _compound_stems(noun)}
            | oblique_stems
        )
        self._inflected = frozenset(word_lists.INFLECTED.split())
        self._size = cache(dictionary.size)
        self._is_verb = cache(self._is_conjugated)

    def lemma(self, word: str) -> str:
        lemma = self._lemma(word)
        # Bare `de` is the clitic, "too", so the verb goes by its infinitive.
        is_verb = lemma == "de" and word != "de"
        return "demek" if is_verb and self._version >= 4 else lemma

    def _lemma(self, word: str) -> str:
        if not word.isalpha():
            if self._version >= 4 and word.replace("'", "", 1).isalpha():
                return self._as_without_apostrophe(word)
            head, hyphen, last = word.rpartition("-")
            return head + hyphen + self.lemma(last) if hyphen else word
        if lemma := self._irregular.get(word) or self._nouns.declined_as(word):
            return lemma
        root = self._dictionary.get(word)
        if root is None and self._version >= 4 and _CIRCUMFLEX.search(word):
            return self._as_without_accents(word)
        if root == word:
            return word
        if word.startswith(word_lists.VERBS):
            verb = next(verb for verb in word_lists.VERBS if word.startswith(verb))
            root = verb if len(root or "") < len(verb) and self._stem(word, verb) else root
        stem = (self._stem(word, root) if root else self._guess(word)) or word
        if stem in word_lists.PASSIVES and inflects(word[len(stem) - 1 :]) == VERB:
            return word_lists.PASSIVES[stem]
        if stem in self._inflected and stem != word and self._is_verb(stem):
            # `dile` is a form of `dil`, so the verb goes by its infinitive.
            return suffixed(stem, "mAk")
        could_be_own = 0 < len(word) - len(stem) <= len("dır") and word not in self._inflected
        return word if could_be_own and self._stands_alone(word, stem) else stem

    def _as_without_apostrophe(self, word: str) -> str:
        """`mü'minler` declines as `müminler`. But `kur'an` is no form of `kur`."""
        head, _, tail = word.partition("'")
        lemma = self.lemma(head + tail)
        rest = lemma.removeprefix(head)
        spelled = f"{head}'{rest}"
        # A lemma must read as itself again, and `chp'l` would lose its end.
        is_whole = rest and rest != lemma and without_suffixes(spelled, 3) == spelled
        return spelled if is_whole else word

    def _as_without_accents(self, word: str) -> str:
        """The dictionary has `hikayesi` but not `hikâyesi`. The lemma keeps the word's accents."""
        plain = word.translate(_PLAIN_VOWELS)
        lemma = self.lemma(plain)
        # An ending has no accent: `fikrî` is not a form of `fikir`.
        if len(lemma) > len(word) or _CIRCUMFLEX.search(word, len(lemma)) or word[-1] == "î":
            return word
        letters = zip(word, plain, lemma, strict=False)
        return "".join(own if bare == new else new for own, bare, new in letters)

    def _stands_alone(self, word: str, stem: str) -> bool:
        """Whether a word that could be a form of this stem is better read as one of its own."""
        if self._dictionary.size(word) >= _ESTABLISHED_FORMS:
            return True
        if ENDS_LIKE_DERIVED_VERB.search(word, len(stem)):
            return self._is_conjugated(word)
        # `Helin` is likelier a name than "your heli".
        return bool(MY_OR_YOUR.fullmatch(word, len(stem))) and 0 < self._size(stem) < _COMMON_FORMS

    def _is_conjugated(self, stem: str) -> bool:
        """Whether the dictionary holds two of the commonest forms that such a verb would have."""
        forms = (suffixed(stem, ending) for ending in ("mAk", "mAyA", "DIğI"))
        return sum(self._dictionary.get(form) is not None for form in forms) >= 2

    def _stem(self, word: str, root: str, only_known_verbs: bool = False) -> str | None:
        """The root or a word derived from it, of which this is a form; None if there is none."""
        for tail in _tails(word, root):
            kind = None if self._version >= 4 and _CAUSATIVE.match(tail) else inflects(tail)
            if kind == NOUN or (kind and (not only_known_verbs or self._is_verb(root))):
                return root
            rare_verb = None
            for letters, kind in derivations(tail):
                stem, ending = word[: len(word) - letters], word[len(word) - letters :]
                if kind == NOUN:
                    return stem[:-1] + "k" if stem[-1] == "ğ" else stem
                if ending.startswith("yor"):
                    stem = suffixed(stem[:-1], "A")
                if self._is_verb(stem):
                    return stem
                rare_verb = stem
            if rare_verb and (not only_known_verbs or _SURELY_A_VERB.search(rare_verb)):
                return rare_verb
        return None

    def _guess(self, word: str) -> str | None:
        """The lemma of a word that the dictionary lacks, if its ending leaves little doubt."""
        if not _SHORTEST_GUESSED_WORD <= len(word) <= _LONGEST_WORD:
            return None
        if not _MAY_END_INFLECTION.match(word, len(word) - 2):
            return None
        for known in self._dictionary.prefixes(word)[: -_PREFIXES_TRIED - 1 : -1]:
            root = self._dictionary.get(known)
            stem = root and self._stem(word, root, only_known_verbs=True)
            if stem and (
                len(stem) >= _SHORTEST_GUESSED_WORD
                or self._size(stem) >= _ESTABLISHED_FORMS
                or stem != root
            ):
                is_long = len(word) - len(stem) >= _SHORTEST_GUESSED_ENDING
                return stem if is_long and is_harmonic(word, len(stem)) else None
        for plural in _PLURAL.finditer(word, _SHORTEST_UNKNOWN_STEM):
            if inflects(word[plural.start() - 1 :]) == NOUN and is_harmonic(word, plural.start()):
                return word[: plural.start()]
        return None


def _softened(stem: str) -> str:
    return stem[:-1] + _SOFTENED.get(stem[-1], stem[-1])


def _compound_stems(compound: str) -> set[str]:
    """`işbirliğ` and `işbirlik` for `işbirliği`."""
    stem = compound[:-1]
    return {stem, re.sub("ğ$", "k", stem)}


def _tails(word: str, root: str) -> tuple[str, ...]:
    """What may follow the root in the word, from its last letter on."""
    size = len(root)
    # That letter may change, as in kitabı and başlıyor, or double, as in hakkı.
    if size > 1 and word.startswith(root[:-1]):
        tail = word[size - 1 :]
        return (tail, tail[1:]) if tail[:1] == tail[1:2] else (tail,)
    # The vowel before it may drop: ağız, ağzı.
    return (word[size - 2 :],) if size > 3 and word.startswith(root[:-2]) else ()
