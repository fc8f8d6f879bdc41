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

# What lemma rules 4 added. The dictionary has these forms as words of their own, or not at all.
_MORE_FORMS = """acting:act asses:ass backing:back beating:beat belonging:belong bent:bend
    bidding:bid bigger:big borrowing:borrow breathing:breathe breeding:breed britons:briton
    broke:break burning:burn buying:buy casting:cast clipping:clip closer:close closing:close
    coping:cope costing:cost crossing:cross cutting:cut danes:dane doubling:double dressing:dress
    drowning:drown elders:elder ending:end feeding:feed felt:feel filing:file filling:fill
    finding:find fitting:fit flooding:flood folding:fold following:follow forging:forge
    freezing:freeze gamers:gamer gathering:gather greeks:greek handling:handle harvesting:harvest
    heading:head healing:heal hunting:hunt iraqis:iraqi israelis:israeli laid:lay laying:lay
    lays:lay lives:life living:live mapping:map midwives:midwife mongols:mongol morals:moral
    piercing:pierce plugins:plugin poles:pole popups:popup proving:prove rejoicing:rejoice
    remains:remain sales:sale sampling:sample scots:scot scraping:scrape serving:serve shook:shake
    smoking:smoke splitting:split striving:strive teeth:tooth testes:testis thieves:thief
    thought:think tracing:trace trading:trade turks:turk won:win writing:write"""
# The dictionary respells or spells out these, or takes them for forms of a rarer word.
_MORE_WHOLE = """annals auspices bellows belongings bespoke brahmin caiman cairns carat centimetre
    cos customs defence dice dont edwards em endings faeces feb findings gamer graffiti hagrid
    handmade hasta hippie indies innings junkie kilometre kudos landlocked makin media messrs
    millimetre mises mohammad muhammed neighborhood nightie oct og orleans outdated outgoing popup
    proceedings sep sept somber sophisticated statistics surroundings thine thyself tidings til
    trivia wifi wo writings"""
# Peoples, agents and measures, whose plurals the dictionary often lacks.
_PLURAL_END = re.compile("([icempt]an|ist|ite|[io]id|ator|hood|ment|(met|lit)re)s$")
_SHORTEST_SUCH_PLURAL = 7


def _pairs(entries: str) -> dict[str, str]:
    return {entry.split(":")[0]: entry.split(":")[-1] for entry in entries.split()}


_LEMMAS = {3: _pairs(f"{_IRREGULAR} {_WHOLE}")}
_LEMMAS[4] = _LEMMAS[3] | _pairs(f"{_MORE_FORMS} {_MORE_WHOLE}")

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


def english_lemma(
    word: str, dictionary: "Dictionary", look_up: Callable[[str], str], version: int
) -> str:
    """The lemma of a folded word. `look_up` gives simplemma's."""
    # A contraction is two words, and cutting `isn't` to `be` would lose the negation.
    word = word.removesuffix("'s") or word
    if listed := _LEMMAS[version].get(word):
        return listed
    is_spelled = word.replace("-", "").isalpha()
    if not is_spelled or _UNINFLECTED.fullmatch(word) or _NEGATED_PARTICIPLE.fullmatch(word):
        return word
    may_be_plural = word[-1] == "s" and len(word) >= _SHORTEST_SUCH_PLURAL
    if may_be_plural and version >= 4 and _PLURAL_END.search(word, len(word) - len("metres")):
        return word[:-1]
    lemma = look_up(word)
    if lemma == word or lemma.endswith(_TRUE_ENDINGS):
        return lemma
    spellings = (old.sub(new, lemma) for old, new in _OLD_ENDINGS)
    return next((each for each in spellings if each != lemma and dictionary.size(each)), lemma)
