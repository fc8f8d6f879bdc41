"""Turkish spelling: which capital I is dotless, and which apostrophe begins a suffix."""

import re
from functools import cache, partial

from semtools.text.languages import stop_list

_VOWELS = "aeıioöuüâîûI"

# The native words that begin with ı are few.
_DOTLESS_INITIAL = re.compile(
    "I(ş[Iık]|ğ|hla|k[Iıl]|l[Iı]|lg[aIı]|ld[Iı]|rak|rk|rma|rga|rz|s[Iı](?!s$|d$)|sla[hktr]|"
    "slan(?!d($|[es]))|sl[Iı]|"
    "smar|sra(r|f)|ss[Iı]|spa[nr]|ska|sta[kmn][op]|st[Iı][rl]|stra|t[Iı]r|tri|v[Iı]r|zga|zd|zban)"
)
# For each consonant, the letters that follow it and an ı in the first syllable of a native word.
_DOTLESS_FIRST_SYLLABLE = re.compile(
    "bI([çkyld]|ra|ng)|cI[avlzmrnkb]|dI([şrdk]|$)|fI[rnsktşçl]|gI([dcrypkl]|na)|hI[zrnçşyfsdm]|"
    "kI[rszlyşvbnptmdkç]|lI([kğ]|$)|mI([szdyrnhkş]|cI|$)|nI(n?$|nd)|pI([rhstşl]|na)|rI[zdfh]|"
    "sI([rnkğczfvçylthdps]|ms|bg|$)|tI([krpbnmlsğyf]|$)|vI[zncr]|yI([lkrpğ]|$)|"
    "zI[rptmlbkdny]|[çş]I|y[dm]I"
)
_E_OR_O_NEXT = re.compile(f"[^{_VOWELS}]*(o|e)")
# Loans and compounds in which an ı stands before an e, or after a vowel other than a and ı.
_DOTLESS_AGAINST_HARMONY = re.compile(
    "(?<=k)I([rsz]|ym|ya|de|ble)|(?<=y)I[lğ]|(?<=[pç])Ina|(?<=ht)I|(?<=s)Ik"
    "|(?<=t)Ibb|(?<=z)Imn|I[şğ]I|Iyor"
)
# Spellings that Turkish lacks, and common foreign words that it could have made.
_FOREIGN = re.compile(
    "[qwx]|c[hk]|ph|[aeou]I|I(?!ogl)[aeouI]|I([bcdg]|ng|r?st|ss|tt)$"
    "|^(admIn|antI|capItal|ferrarI|martIn|parIs)$"
)
# From rules 3 on, also the sounds and endings of foreign names, and some more common words.
_FOREIGN_NAME = re.compile(
    "I[^aeouI]{1,3}((?<!y)o[nsvz]?|(?<!kIbl)e[vz]?)$|[^aeouI](y|(?<!r)s|skI)$|(rr|nc|ar|[dlv])Is$"
    "|[aeou]gI(?![pn])|I(n?g(?!an|I)|b(?![abelrI])|v(?![aerI])|f[eo]|ll[^alI]|ss[^aI]|sh|stan)"
    "|gh|nh|pp(?!a)|cc[aeo]|(?<!a)th|arrI(?!f)|(azzI|age)$|^(apI|aprIl|benjamIn|fIla|fIna|habItat|"
    "hIddInk|hI[ms]|katrIna|malIk|mancInI|marvIn|mInI|morattI|nadIr|pIsa|platInI|rIhanna)$"
)

_FROM_CAPITAL_I = re.compile(r"I[^\n'_-]*")
_LOOK_BACK = 40

# A is a or e, I is ı, i, u or ü, and D is d or t.
_CASES = "I A DA DAn In DAki lA yI yA nIn ylA nI nA ndA ndAn ndAki nInki ncA"
_OTHER_SUFFIXES = """sI sInI sInA sIndA sIndAn sInIn sIylA sIndAki InI InA IndA IndAn InIn
    ImIz mIz lAr lArI lArA lArdA lArdAn lArIn lArlA lArInI lArInA lArIndA lArIndAn lArInIn lArdAki
    lI lIk lIlAr cI cA sIz DIr DI ydI ymIş DAydI DAdIr DAyIz DAyIm DAyken nlAr nunlA ncI IncI"""
_SUFFIXES_THAT_ARE_WORDS = """a e de da te ta ya ye ne na tan ten un ün in su suna sunu sunun ine
    ini una unu üne ünü ünün dur tur tür siz nine sine di dana deyim cı"""
_SUFFIX = re.compile(
    r"'(?<=[^\n]')(?=(?<=\d')|[ıiuü][nmyzd]|[ae](y|d[ıi]r)|[dtlcçs][aeıiuü]|[ny][aeıiuüdlmskc]"
    r"|m[aeıiuüdl]|k[ie]|vari|spor|gil|[^\W\do](?![^\W_])|\W|\Z)[^\n_-]*"
)
# O'Sullivan and D'Alema go on as a suffix might.
_AFTER_INITIAL = re.compile(r"(?m)'(?<=^[odlnm]')([^\n_'-]{3,})")
# Older spelling marks Arabic's ayn and hamza, mostly after a word's first syllable: `mü'min`.
_AFTER_SYLLABLE = re.compile(
    r"(?m)'(?:(?<=^[aeiuâî]')|(?<=^{0}{1}')|(?<=^{0}{1}{0}'))([^\W\d_]{{1,24}})(?![^\W_])".format(
        "[bcçdfghklmnrsştvyz]", "[aeıiuüâîû]"
    )
)
# These would pass for a name and its suffixes. The list is model-written.
_WITH_AYN = re.compile(
    "(cum|def|kıt|kur|lem|mut|müt|vak)'a|(kat|nev|şer)'[iî]|neş'e|mel'un|mev'iz|rü'y|va'd|ya'ni|"
    "ma'(de|n|si)|ta'(yin|li)|a'l|ye's"
)
_SUFFIX_CHAIN = re.compile(
    (
        "(?:lAr|[ysn]?I|[yn]?A|DA|y?lA[şs]?|lI[kğ]?|ki|[cç][aeıiuü]|DIr|(^|y)DI|y?mI[şs]|y?sA|y?ken"
        "|(^|[mnsy])Iz|spor|vari|gil|(?<=[aeıiuü])[nmk]|nDA)+|[nmst]"
    ).translate({ord("A"): "[ae]", ord("I"): "[ıiuü]", ord("D"): "[dt]"})
)
_ENGLISH_ENDING = re.compile(r"(?m)'(?:[tsmd]|[rv]e|ll)$")
_FROM_TURKISH_CAPITAL, _I_BEFORE_ONE = re.compile("[ĞİŞ].*"), re.compile("I(?=.{0,40}[ĞİŞ])")
_AFTER_NAME = re.compile(r"(?m)'(?<=[^\n]{3}')([^\n']{2,})$")


def with_small_i(words: str, version: int) -> str:
    """Each capital I as ı, or as i in a word that Turkish sounds cannot make: COVID, Instagram."""
    return _FROM_CAPITAL_I.sub(partial(_rest_of_word, version), words)


def _rest_of_word(version: int, found: re.Match[str]) -> str:
    before = found.string[max(found.start() - _LOOK_BACK, 0) : found.start()]
    before = re.split("['_-]", before.rpartition("\n")[2])[-1]
    return _resolved(before + found[0], version)[len(before) :]


def _resolved(word: str, version: int) -> str:
    if "İ" in word:
        # The writer tells the two letters apart.
        return word.replace("I", "ı")
    word = "I".join(part.lower() for part in word.split("I"))
    if word.isascii() and (_FOREIGN.search(word) or (version >= 3 and _FOREIGN_NAME.search(word))):
        return word.replace("I", "i")
    letters, vowel = list(word), ""
    for at, letter in enumerate(word):
        if letter == "I":
            letter = letters[at] = "ı" if _is_dotless(word, at, vowel) else "i"
        vowel = letter if letter in _VOWELS else vowel
    return "".join(letters)


def _is_dotless(word: str, at: int, vowel_before: str) -> bool:
    if at == 0:
        return bool(_DOTLESS_INITIAL.match(word))
    if vowel_before in ("a", "â", "ı"):
        return True
    if not vowel_before:
        if not _DOTLESS_FIRST_SYLLABLE.match(word):
            return False
        if not _E_OR_O_NEXT.match(word, at + 1):
            return True
    return bool(_DOTLESS_AGAINST_HARMONY.match(word, at))


def without_suffixes(words: str, version: int) -> str:
    """Lower-case words, one a line, less any suffix after an apostrophe. `kur'an` has none."""
    kept = _AFTER_INITIAL.sub(lambda m: m[0] if m[1] in _all_suffixes() else "\0" + m[1], words)
    if version >= 3:
        kept = _AFTER_SYLLABLE.sub(_kept_for_ayn, _ENGLISH_ENDING.sub(_kept_in_contraction, kept))
    return _SUFFIX.sub("", kept).replace("\0", "'")


def _kept_for_ayn(ending: re.Match[str]) -> str:
    start = ending.string.rfind("\n", 0, ending.start()) + 1
    is_suffixed = _SUFFIX_CHAIN.fullmatch(ending[1]) and not _WITH_AYN.match(ending.string, start)
    return ending[0] if is_suffixed else "\0" + ending[1]


def _kept_in_contraction(ending: re.Match[str]) -> str:
    start = ending.string.rfind("\n", 0, ending.start()) + 1
    is_english = ending.string[start : ending.end()] in _contractions()
    return ending[0].replace("'", "\0") if is_english else ending[0]


@cache
def _contractions() -> frozenset[str]:
    return frozenset(word for word in stop_list("en") if "'" in word)


def among_english(words: str) -> str:
    """The words, one a line, with what only Turkish spells as in Turkish: `IŞIK`, `Ankara'da`."""
    if any(capital in words for capital in "ĞİŞ"):
        words = _I_BEFORE_ONE.sub("ı", words)
        words = _FROM_TURKISH_CAPITAL.sub(lambda rest: rest[0].replace("I", "ı"), words)
    return _AFTER_NAME.sub(lambda m: "" if is_suffix(m[1]) else m[0], words)


def is_suffix(ending: str) -> bool:
    """Whether this may follow a name's apostrophe, in small letters or in capitals."""
    return ending.replace("I", "ı").replace("İ", "i").lower() in _all_suffixes()


@cache
def _all_suffixes() -> frozenset[str]:
    spellings = [str.maketrans("AID", a + i + d) for a, i in ("aı", "au", "ei", "eü") for d in "dt"]
    suffixes = f"{_CASES} {_OTHER_SUFFIXES}"
    return frozenset(" ".join(map(suffixes.translate, spellings)).split())


def detached_suffixes() -> tuple[list[str], list[str]]:
    """What may follow a quotation mark as a suffix: those that are no words, and those that are."""
    words = set(_SUFFIXES_THAT_ARE_WORDS.split())
    return sorted(_all_suffixes() - words), sorted(_all_suffixes() & words)
