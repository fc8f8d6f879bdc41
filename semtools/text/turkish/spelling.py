"""Turkish spelling: which capital I is dotless, and which apostrophe begins a suffix."""

import re
from functools import cache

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


def with_small_i(words: str) -> str:
    """Each capital I as ı, or as i in a word that Turkish sounds cannot make: COVID, Instagram."""
    return _FROM_CAPITAL_I.sub(_rest_of_word, words)


def _rest_of_word(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - _LOOK_BACK, 0) : found.start()]
    before = re.split("['_-]", before.rpartition("\n")[2])[-1]
    return _resolved(before + found[0])[len(before) :]


def _resolved(word: str) -> str:
    if "İ" in word:
        # The writer tells the two letters apart.
        return word.replace("I", "ı")
    word = "I".join(part.lower() for part in word.split("I"))
    if word.isascii() and _FOREIGN.search(word):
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


def without_suffixes(words: str) -> str:
    """Lower-case words, one a line, less any suffix after an apostrophe. `kur'an` has none."""
    kept = _AFTER_INITIAL.sub(lambda m: m[0] if m[1] in _all_suffixes() else "\0" + m[1], words)
    return _SUFFIX.sub("", kept).replace("\0", "'")


@cache
def _all_suffixes() -> frozenset[str]:
    spellings = [str.maketrans("AID", a + i + d) for a, i in ("aı", "au", "ei", "eü") for d in "dt"]
    suffixes = f"{_CASES} {_OTHER_SUFFIXES}"
    return frozenset(" ".join(map(suffixes.translate, spellings)).split())


def detached_suffixes() -> tuple[list[str], list[str]]:
    """What may follow a quotation mark as a suffix: those that are no words, and those that are."""
    words = set(_SUFFIXES_THAT_ARE_WORDS.split())
    return sorted(_all_suffixes() - words), sorted(_all_suffixes() & words)
