"""The running text of XML: which elements part paragraphs or words, and which hold no text."""

from collections.abc import Callable, Collection
from functools import lru_cache
from xml.etree.ElementTree import Element

from semtools.formats.documents.markup import xml_parser
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.xml_words import WORDS, wants_lemmas
from semtools.formats.streams.sources import Source


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PARAGRAPHS = _names("p para paragraph s sentence l line u ab head h1 h2 h3 h4 li")
BLOCKS = PARAGRAPHS | _names(
    "div div1 div2 div3 chapter section sec part act scene speech sp speaker stage lg list item "
    "castitem table row cell note figure front body back titlepart doctitle docauthor docimprint "
    "byline dateline salute signed opener closer trailer epigraph argument"
)
_SPACED = WORDS | _names("lb pb cb br space gap pause forename surname")
_INLINE = _names("a b i u em strong hi emph span sub sup c g name rs foreign")
# Descriptions of the text, and what an edition does not take for its reading.
_NOT_TEXT = _names("script style header metadata teiheader cesheader")
_NOT_TEI_TEXT = _names("fw del rdg figdesc desc facsimile standoff binaryobject speaker castlist")
_SECOND_CHOICES = _names("sic abbr orig")
# XML cannot hold these characters, so they can mark places in its text.
_BREAK, _JOIN = "\x01", "\x02"
_LONGEST_HELD = 1 << 16
ANY_DEPTH = 1 << 30


@lru_cache(maxsize=1024)
def local_name(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


class XmlText:
    """Gathers the text that `parser` is fed. The callbacks hear of elements down to `deepest`."""

    def __init__(
        self,
        source: Source,
        reading: ReadOptions,
        on_start: Callable[[str, dict[str, str], int], None] = lambda *_: None,
        on_end: Callable[[str, int], None] = lambda *_: None,
        deepest: int = 0,
        is_tei: bool = False,
        skipped: Collection[str] = (),
        skipped_anywhere: Collection[str] = (),
    ) -> None:
        self.deepest = deepest
        self._source, self._on_start, self._on_end, self._is_tei = source, on_start, on_end, is_tei
        self._skipped = (_NOT_TEI_TEXT if is_tei else _NOT_TEXT).union(skipped_anywhere)
        self._skipped_at_top = skipped
        self._lemmas = wants_lemmas(reading)
        self._parts: list[str] = []
        # For each open element, its name and what its end adds to the text.
        self._open: list[tuple[str, str]] = []
        self._paragraphs = self._skipped_depth = 0
        self.parser = xml_parser(source)
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._parts.append

    def take(self) -> str:
        """The text since the last call, in which a line feed ends a paragraph."""
        text = "".join(self._parts)
        self._parts.clear()
        if _JOIN in text:
            first, *middle, last = text.split(_JOIN)
            halves = [first.rstrip(), *map(str.strip, middle)]
            text = "".join(half.removesuffix("-") for half in halves) + last.lstrip()
        # TEI marks its lines with elements, so those of the file mean nothing.
        return text.replace("\n", " " if self._is_tei else "\r").replace(_BREAK, "\n")

    def take_finished(self) -> str:
        """The same, but for a short unfinished paragraph, whose last word may yet be joined."""
        text = "".join(self._parts)
        cut = text.rfind(_BREAK, -_LONGEST_HELD) + 1 or max(0, len(text) - _LONGEST_HELD)
        self._parts[:] = [text[:cut]]
        finished = self.take()
        self._parts.append(text[cut:])
        return finished

    def of_tree(self, root: Element) -> str:
        """The text within an element that is already parsed."""
        self._open[:] = [("", "")]
        self._paragraphs = int(local_name(root.tag) in PARAGRAPHS)
        self._parts.append(root.text or "")
        path = [(root, iter(root))]
        while path:
            child = next(path[-1][1], None)
            if child is not None:
                self._start(child.tag, child.attrib)
                path.append((child, iter(child)))
                text = child.text
            elif (ended := path.pop()[0]) is not root:
                self._end(ended.tag)
                text = ended.tail
            else:
                break
            if text and not self._skipped_depth:
                self._parts.append(text)
        return self.take()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name, depth, parts = local_name(tag), len(self._open), self._parts
        if self._skipped_depth or not depth:
            self._open.append((name, ""))
            return
        if depth <= self.deepest:
            self._on_start(tag, attributes, depth)
        if name in BLOCKS and (name != "u" or self._is_tei):
            mark = _BREAK
            self._paragraphs += name in PARAGRAPHS
        elif name in _SPACED:
            mark = _JOIN if attributes.get("break") == "no" else " "
        elif self._is_tei or self._paragraphs or name in _INLINE:
            mark = ""
        else:
            # An unknown element stands by itself, unless it comes in the midst of text.
            mark = "" if parts and parts[-1].strip(_BREAK + " \t\n") else _BREAK
        if mark:
            parts.append(mark)
        lemma = self._lemmas and (attributes.get("lemma") or attributes.get("hw"))
        if lemma:
            parts.append(lemma)
        if (
            lemma
            or name in self._skipped
            or (name in _SECOND_CHOICES and self._open[-1][0] == "choice")
            or (depth == 2 and name in self._skipped_at_top)
        ):
            self._skipped_depth, self.parser.CharacterDataHandler = depth, None
        elif tag == "xi:include":
            raise self._source.error(
                "it includes other files, which are never read; join them with xmllint --xinclude",
                self.parser.CurrentLineNumber,
            )
        self._open.append((name, mark))

    def _end(self, tag: str) -> None:
        name, mark = self._open.pop()
        depth = len(self._open)
        if self._skipped_depth:
            if depth > self._skipped_depth:
                return
            self._skipped_depth, self.parser.CharacterDataHandler = 0, self._parts.append
        if mark:
            self._parts.append(mark)
            self._paragraphs -= mark == _BREAK and name in PARAGRAPHS
        if 0 < depth <= self.deepest:
            self._on_end(tag, depth)
