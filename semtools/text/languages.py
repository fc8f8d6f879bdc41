"""Language codes, and the function words and abbreviations of Turkish and English."""

import re
from typing import Any

from semtools.errors import SemError, UsageError

_NAMES = {"en": "English", "tr": "Turkish"}

# Closed classes only. The published English lists also drop `world`, `computer` and `home`, and
# the Turkish ones hold mis-decoded letters.
_FUNCTION_WORDS = {
    "en": """a about above across after again against all along also although am among an and
        another any are aren't around as at be because been before being below between both but by
        can can't cannot could couldn't did didn't do does doesn't doing don't down during each
        either every few for from had hadn't has hasn't have haven't having he he'd he'll he's her
        here hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it
        it's its itself just many may me might more most much must my myself neither no nor not of
        off on once only onto or other our ours ourselves out over own same shall she she'd she'll
        she's should shouldn't since so some such than that that's the their theirs them themselves
        then there there's these they they'd they'll they're they've this those though through thus
        to too toward towards under until up upon us very was wasn't we we'd we'll we're we've were
        weren't what when where whether which while who whom whose why will with within without
        won't would wouldn't yet you you'd you'll you're you've your yours yourself yourselves""",
    "tr": """acaba ama ancak artık aslında ayrıca az bana bazen bazı bazıları belki ben bende benden
        beni benim beri bile bir biraz birçok biri birkaç biz bizde bizden bize bizi bizim böyle
        böylece bu buna bunda bundan bunlar bunları bunların bunu bunun burada bütün çok çünkü da
        daha dahi de defa değil dek diğer diye dolayı eğer en fakat gene gibi göre hala hâlâ halde
        hangi hani hatta hem henüz hep hepsi her herhangi herkes hiç hiçbir için idi iken ile ilgili
        ise işte kaç kadar karşın kendi kendine kendini kendisi kez ki kim kime kimi kimse madem mi
        mı mu mü nasıl ne neden nerede nereye niçin niye o olan olarak olduğu olduğunu olsa olup ona
        ondan onlar onlara onlardan onları onların onu onun orada oysa öyle önce pek rağmen sadece
        sana sanki sen senden seni senin siz sizden size sizi sizin sonra şey şeyi şeyler şimdi
        şöyle şu şuna şunlar şunu tarafından tüm üzere ve veya ya yahut yani yine yoksa zaten
        zira""",
}

# A period after one of these ends no sentence.
_TITLES = {
    "en": "mr mrs ms dr prof rev hon st mt ft gen col lt sgt capt gov sen rep pres messrs vs cf",
    "tr": "dr prof doç yrd uzm av op öğr gör arş sn hz alb org korg tümg tuğg yzb bnb ütğm müh "
    "ecz dt bkz örn st mr mrs",
}
# A period after one of these ends a sentence only before a capital.
_ABBREVIATIONS = {
    "en": "etc inc ltd co corp jr sr al no nos vol pp fig ed eds approx ca dept est ave rd "
    "jan feb mar apr jun jul aug sep sept oct nov dec",
    "tr": "vb vs vd yy ltd şti tic san mah cad sok apt no tel bl sf age çev haz ed",
}
# What rules 3 added to those two lists.
_MORE_TITLES = {
    "en": "adm brig cmdr cpl fr maj mlle mme mons pvt supt v",
    "tr": "ltd tic mah cad apt blv cd mh sk ünv üniv univ ör krş",
}
_MORE_ABBREVIATIONS = {"en": "p ch viz", "tr": "s c md corp inc co"}
# From rules 3 on, these are one word each, whatever the language.
_WHOLE_WORDS = """Ph.D M.Sc B.Sc D.Sc Sc.D Ed.D Psy.D Pharm.D Th.D D.Phil M.Phil D.Litt LL.B LL.M
    LL.D B.Ed M.Ed B.Eng M.Eng B.Tech M.Tech Ltd.Şti LTD.ŞTİ C++ C# F# G++"""
_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZÇĞİÖŞÜ"


def stop_list(lang: str) -> list[str]:
    if lang in _FUNCTION_WORDS:
        return _FUNCTION_WORDS[lang].split()
    import stopwordsiso

    if not stopwordsiso.has_lang(lang):
        raise SemError(f"there is no stop list for '{lang}'; give your own with --stopwords FILE")
    return sorted(stopwordsiso.stopwords(lang))


def period_keepers(lang: str, version: int) -> tuple[list[str], list[str]]:
    """Words whose period never ends a sentence, and those whose does only before a capital."""
    never = [*_spellings(_TITLES.get(lang, "")), *_CAPITALS]
    before_capital = _spellings(_ABBREVIATIONS.get(lang, ""))
    if version >= 3:
        never += _spellings(_MORE_TITLES.get(lang, ""))
        before_capital += _spellings(_MORE_ABBREVIATIONS.get(lang, ""))
    if lang == "tr":
        # Ordinals: `2. Dünya Savaşı`, `II. Mahmut`. A number that may be a year can end a sentence.
        never += map(str, range(1, 1000))
        ones = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
        never += [tens + one for tens in ("", "X", "XX") for one in ones if tens + one]
        before_capital += map(str, range(1000, 2100))
    return never, before_capital


def whole_words() -> list[str]:
    """Spellings that are one word, though there are marks in them."""
    return _spellings(f"{_WHOLE_WORDS} {_WHOLE_WORDS.lower()}")


def _spellings(words: str) -> list[str]:
    return [form for word in words.split() for form in (word, word.title(), word.upper())]


def language_code(given: str) -> str:
    """The two-letter code, where there is one, for `TR`, `tur`, `tr-TR` or `Turkish`."""
    code = re.split("[-_.]", given.lower())[0]
    if code in _NAMES:
        return code
    if language := _iso_language(code):
        return getattr(language, "alpha_2", language.alpha_3)
    raise UsageError(f"--lang {given} is not a language code; give one like tr, en or de")


def language_name(code: str) -> str:
    """`German (de)`, for a note."""
    name = _NAMES.get(code) or getattr(_iso_language(code), "name", code)
    return f"{name.partition(' (')[0]} ({code})"


def _iso_language(code: str) -> Any:
    from pycountry import languages

    fields = {2: ["alpha_2"], 3: ["alpha_3", "bibliographic"]}.get(len(code), ["name"])
    return next(filter(None, (languages.get(**{field: code}) for field in fields)), None)
