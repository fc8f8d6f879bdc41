"""Turkish suffixes as regular expressions, written as grammars write them.

A is a or e; I is ı, i, u or ü; D is d or t; C is c or ç; K is k or ğ. A consonant in angle brackets
appears only after a vowel, and a vowel in them only after a consonant.
"""

import re
from functools import lru_cache

NOUN, VERB = "noun", "verb"
_SHORTEST_BASE, _LONGEST_BASE = 4, 30
_REMEMBERED_TAILS = 1 << 16

VOWELS = "aeıioöuüâîû"
_BACK_VOWELS = "aıouâû"
_SOUNDS = {"A": "[ae]", "I": "[ıiuü]", "D": "[dt]", "C": "[cç]", "K": "[kğ]"}
# -yor, -ken, -ki and -bil never change their vowels.
_DISHARMONY = re.compile(
    rf"[{_BACK_VOWELS}](?!.?(ken|ki|bil))[^{VOWELS}]*[eiöü]|[eiöüî](?!yor)[^{VOWELS}]*[aıou]"
)

_PERSON = "(<y>Im|sIn|<y>Iz|sInIz|lAr)"
_SHORT_PERSON = "(m|n|k|nIz|lAr)"
_COPULA = (
    f"({_PERSON}?(DIr(lAr)?)?"
    f"|(lAr)?<y>(DI{_SHORT_PERSON}?(<y>sA{_SHORT_PERSON}?)?|sA{_SHORT_PERSON}?|ken"
    f"|mIş{_PERSON}?(CAsInA|DIr|sA{_SHORT_PERSON}?)?))"
)
# After a third person's possessive, and after -ki, a case takes an n.
_CASE_WITH_N = "(n(I|A|dA|dAn|In|cA)|ylA)"
_CASE = "(<y>I|<y>A|DA|DAn|<n>In|<y>lA)"
_DECLENSION = (
    f"(lAr(CA)?|(lAr)?(<I>(m|n|mIz|nIz)(CA)?)?{_CASE}?|(lAr)?<s>I{_CASE_WITH_N}?)"
    f"(k[iü]({_CASE_WITH_N}|lAr(I{_CASE_WITH_N}?|{_CASE})?)?)?"
)
_NOUN = _DECLENSION + _COPULA

_PASSIVE = "(<I>n|(?<![aeıioöuül])Il|<I>nIl)?"
_ABILITY = "(<y>A(bil|ver|dur|gel|kal)|<y>Iver)?"
_NEGATIVE = "((<y>A)?m(A|I(?=yor)))?"
_VERB = (
    f"{_PASSIVE}{_ABILITY}{_NEGATIVE}{_ABILITY}("
    f"(DI|sA){_SHORT_PERSON}?{_COPULA}"
    f"|(<I>yor|<A>r|Ir|mAlI|mAktA|<y>A|(?<=m[ae])z){_COPULA}"
    f"|(mIş|<y>AcAK|<y>An|DIK|mA|mAK|<y>AsI|(?<=m[ae])z){_NOUN}"
    "|<y>(Ip|ArAk|IncA(yA)?|AlI|AlIm|In|InIz|Iz)|sIn(lAr)?|sAnA|sAnIzA|DIkCA|mAksIzIn|(?<=m[ae])DAn|m"
    "|(<A>r|Ir|z|mIş)CAsInA|)"
)
# What derives a word from a base that is still near it in meaning. -sIz reverses the meaning.
_DERIVATION = (
    "(lI|lIK|CI|CA|CIK|sAl|<I>msI|sI|DAş|gil|izm|ist|hane"
    "|lA|lAn|lAş|l(?=Iyor)|DIr|<y>Iş|<y>IcI){1,4}"
)


def _compiled(suffixes: str) -> re.Pattern[str]:
    pattern = re.sub("<([AI])>", rf"((?<=[{VOWELS}])|(?<![{VOWELS}])\1)", suffixes)
    pattern = re.sub("<([nsy])>", rf"((?<=[{VOWELS}])\1|(?<![{VOWELS}]))", pattern)
    pattern = re.sub(r"\((?!\?)", "(?:", pattern)
    return re.compile(re.sub("[AIDCK]", lambda sound: _SOUNDS[sound[0]], pattern))


# Match these from the end of a stem, with `pos`: they look back at its last letter.
DECLENSION = _compiled(_DECLENSION)
MY_OR_YOUR = _compiled(f"(?<=[{VOWELS}])(m(I|A|DA|DAn)?|n)")
ENDS_LIKE_DERIVED_VERB = _compiled("(lA|lAş|DIr)$")
_ENDINGS = {NOUN: _compiled(_NOUN), VERB: _compiled(_VERB)}
# These match, with no width, at the end of a suffix that derives a word.
_AFTER_DERIVATION = {
    NOUN: _compiled("(?<=lI|CI|CA|Iş)|(?<=lIK|sIz|CIK|msI|DAş|şAr)|(?<=sAl|gil)(?!I)"),
    VERB: _compiled("(?<=lA|Iş|Ar|Ir)|(?<=lAn|lAş)|(?<=lI)(?=yor)|(?<=[lraeıiuü]t)"),
}
_DERIVED = _compiled(f"{_DERIVATION}({_NOUN}|{_VERB})")


def bases(word: str) -> list[str]:
    """What the word may be derived from, the longest first: `gözlük` for `gözlükçüler`."""
    ends = range(min(len(word) - 1, _LONGEST_BASE), _SHORTEST_BASE - 1, -1)
    return [word[:end] for end in ends if _DERIVED.fullmatch(word, end)]


# A tail is a stem's last letter and all that follows it. Many words share few tails.
@lru_cache(_REMEMBERED_TAILS)
def inflects(tail: str) -> str | None:
    """NOUN or VERB if the tail is nothing but the inflection of one, and NOUN if of either."""
    return next((kind for kind, endings in _ENDINGS.items() if endings.fullmatch(tail, 1)), None)


@lru_cache(_REMEMBERED_TAILS)
def derivations(tail: str) -> list[tuple[int, str]]:
    """Each way to end a derived word in the tail: how many letters inflect it, and its kind.

    The shortest derived word is first.
    """
    ends = sorted(
        (found.end(), kind)
        for kind, after in _AFTER_DERIVATION.items()
        for found in after.finditer(tail, 2)
        if _ENDINGS[kind].fullmatch(tail, found.end())
    )
    return [(len(tail) - end, kind) for end, kind in ends]


def last_vowel(word: str) -> str:
    return next((letter for letter in reversed(word) if letter in VOWELS), "e")


def suffixed(stem: str, suffix: str) -> str:
    """The stem and a suffix whose A, I and D agree with it: `ev` and `DAn` give `evden`."""
    for sound in suffix:
        if sound == "A":
            sound = "a" if last_vowel(stem) in _BACK_VOWELS else "e"
        elif sound == "I":
            sound = "ıiıiuüuüıiu"["aeıioöuüâîû".index(last_vowel(stem))]
        elif sound == "D":
            sound = "t" if stem[-1] in "fstkçşhp" else "d"
        stem += sound
    return stem


def is_harmonic(word: str, start: int) -> bool:
    """Whether the vowels from `start` on agree with the one before, as those of suffixes do."""
    return not _DISHARMONY.search(last_vowel(word[:start]) + word[start:])
