"""English lemmas: simplemma's, less what is not inflection. The lists are model-written.

Its dictionary also spells out abbreviations and numbers, and holds spellings of past centuries.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from semtools.text.dictionary import Dictionary

_IRREGULAR = """bacteria:bacterium bade:bid calves:calf deposited:deposit determining:determine
    developed:develop gone:go growing:grow halves:half hanging:hang longed:long lowered:lower
    lowering:lower lowers:lower playing:play singing:sing sitting:sit springing:spring
    swinging:swing thinking:think winged:wing wives:wife worse:bad"""
# Words and names that only look like forms of another word.
_WHOLE = """according ai aids alps bacterium bare bates bayer beings ca cal capita ceres cola dat
    don fleming fuller galen gemini greed hades hippo inning laden lan lds maria mars meaning
    measles meeting na nam opera painting parsons pending propeller quoth reed rhodes sanders
    shilling slang sox spade span staid stocking stranger swank ta tangier tanner tis trousers
    united ur us wales weed wicked"""
_LEMMAS = {entry.split(":")[0]: entry.split(":")[-1] for entry in f"{_IRREGULAR} {_WHOLE}".split()}

# No inflection: an abbreviation, an ordinal, an adverb, an adjective in -al.
_UNINFLECTED = re.compile(r"[^aeiouy]{1,2}|[^aeiouy]*[^aeiouys]|.{3,}(th|ly|al)")
# There is no verb `unpublish`.
_NEGATED_PARTICIPLE = re.compile(
    r"un(?!der|i[ft]|do[in]|veil|lock|fold|leash|load|cover|ravel|pack|tie|ty|wrap|dress|earth)"
    r".+(d|n|ing)"
)
# The ends of `guarde`, `fixe`, `labell` and `fantasie`, and what they are today.
_OLD_ENDINGS = [
    (re.compile(r"((?<=..)x|(?<=..)ss|[flnr]t|[lr]d|rn|[cn]k|ai[mn]|ear|oup)e$"), r"\1"),
    (re.compile(r"(?<=...[aeu])([lrt])\1$"), r"\1"),
    (re.compile(r"(?<=...)ick$"), "ic"),
    (re.compile(r"(?<=....[fs])ie$"), "y"),
]
_TRUE_ENDINGS = (
    "call",
    "fall",
    "pall",
    "stall",
    "thrall",
    "sell",
    "spell",
    "tell",
    "well",
    "horde",
)


def english_lemma(word: str, dictionary: "Dictionary", look_up: Callable[[str], str]) -> str:
    """The lemma of a folded word. `look_up` gives simplemma's."""
    # A contraction is two words, and cutting `isn't` to `be` would lose the negation.
    word = word.removesuffix("'s") or word
    if word in _LEMMAS:
        return _LEMMAS[word]
    is_spelled = word.replace("-", "").isalpha()
    if not is_spelled or _UNINFLECTED.fullmatch(word) or _NEGATED_PARTICIPLE.fullmatch(word):
        return word
    lemma = look_up(word)
    if lemma == word or lemma.endswith(_TRUE_ENDINGS):
        return lemma
    spellings = (old.sub(new, lemma) for old, new in _OLD_ENDINGS)
    return next((each for each in spellings if each != lemma and dictionary.size(each)), lemma)
