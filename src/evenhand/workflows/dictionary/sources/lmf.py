"""Reads the Global WordNet Association's XML, WN-LMF 1.0 and later, as a stream."""

import gzip
import lzma
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lxml import etree

from evenhand.reading import MAX_FILE_BYTES, Unreadable, check_size
from evenhand.schema.documents import Skipped
from evenhand.workflows.dictionary.senses import Dictionary, Sense, split_gloss

Element = etree._Element

OPENERS: dict[str, Any] = {".xml": open, ".lmf": open, ".gz": gzip.open, ".xz": lzma.open}
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_LEXICONS = ("Lexicon", "LexiconExtension")
_ENTRIES = ("LexicalEntry", "ExternalLexicalEntry")
_SYNSETS = ("Synset", "ExternalSynset")
_LEXICOGRAPHER_FILE = re.compile(r"(noun|verb|adj|adv)\.\w+")
_EXTENDS = "extends an entry that is not in the file; put the lexicon and its extension in one file"
_CHUNK_BYTES = 1 << 18


@dataclass(slots=True)
class _Synset:
    """Gathered from the whole file, since any lexicon or extension in it may add to another's synset."""

    headwords: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    relations: list[tuple[str | None, str]] = field(default_factory=list)
    part_of_speech: str = ""
    lexicographer_file: str | None = None


def read(path: Path) -> Dictionary:
    wordnet = _Wordnet(path)
    for element in _elements(path):
        wordnet.add(element)
    return wordnet.dictionary()


class _Wordnet:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._titles: list[str] = []
        self._skipped: list[Skipped] = []
        self._synsets: defaultdict[str, _Synset] = defaultdict(_Synset)
        self._described: dict[str, None] = {}
        self._lemmas: dict[str | None, tuple[str, str]] = {}
        self._synset_of_sense: dict[str | None, str] = {}

    def add(self, element: Element) -> None:
        lexicon = element if element.tag in _LEXICONS else element.getparent()
        language = "en" if lexicon is None else lexicon.get("language", "en")
        if element.tag in _LEXICONS:
            title = " ".join(filter(None, (element.get("label", element.get("id")), element.get("version"))))
            if _is_english(language):
                self._titles.append(title)
            else:
                self._skip(title, f"is in {language!r}, not English")
        elif element.tag in _SYNSETS:
            self._add_synset(element, language)
        elif _is_english(language):
            self._add_entry(element)

    def dictionary(self) -> Dictionary:
        if not self._titles and not self._skipped:
            raise Unreadable(
                "has no <Lexicon>, so it is not WN-LMF; export it as a table of headword and definition"
            )
        dictionary = Dictionary(", ".join(self._titles) or self._path.name)
        for identifier in self._described:
            sense = _sense(identifier, self._synsets.pop(identifier))
            if sense.headwords and sense.definition:
                dictionary.senses.append(sense)
            else:
                self._skip(
                    f"synset {identifier}", f"has no {'definition' if sense.headwords else 'headword'}"
                )
        for identifier, synset in self._synsets.items():
            for word in synset.headwords:
                self._skip(f"entry {word}", f"points to synset {identifier!r}, which is not in the file")
        dictionary.skipped += self._skipped
        return dictionary

    def _add_entry(self, entry: Element) -> None:
        identifier = entry.get("id")
        if (lemma := entry.find("Lemma")) is not None and (word := lemma.get("writtenForm", "").strip()):
            self._lemmas[identifier] = word, lemma.get("partOfSpeech", "")
        if identifier not in self._lemmas:
            is_external = entry.tag != "LexicalEntry"
            self._skip(f"entry {identifier}", _EXTENDS if is_external else "has no headword")
            return
        word, part_of_speech = self._lemmas[identifier]
        for link in entry.iterchildren("Sense", "ExternalSense"):
            if link.tag == "Sense":
                self._synset_of_sense[link.get("id")] = link.get("synset", "")
            if link.get("id") in self._synset_of_sense:
                synset = self._synsets[self._synset_of_sense[link.get("id")]]
                synset.headwords.append(word)
                synset.part_of_speech = synset.part_of_speech or part_of_speech
                synset.examples += _texts(link, "Example", "en")

    def _add_synset(self, element: Element, language: str) -> None:
        synset = self._synsets[identifier := element.get("id", "")]
        # The definition for the interlingual index is in English, whatever the lexicon's language.
        definitions = _texts(element, "Definition", language) or _texts(element, "ILIDefinition", "en")
        if _is_english(language) or synset.headwords:
            self._described[identifier] = None
        synset.definitions += definitions
        synset.examples[:0] = _texts(element, "Example", language)
        synset.relations += [
            (link.get("relType"), link.get("target", "")) for link in element.iterfind("SynsetRelation")
        ]
        synset.part_of_speech = element.get("partOfSpeech") or synset.part_of_speech
        # Before WN-LMF 1.1 the lexicographer file was given as dc:subject.
        for name, value in element.items():
            if str(name).endswith(("lexfile", "}subject")) and _LEXICOGRAPHER_FILE.fullmatch(str(value)):
                synset.lexicographer_file = str(value)

    def _skip(self, what: str, reason: str) -> None:
        self._skipped.append(Skipped(f"{self._path}, {what}", reason))


def _elements(path: Path) -> Iterator[Element]:
    """Each is dropped once it has been read. Entities are not expanded, and the DTD is not fetched."""
    parser: Any = etree.XMLPullParser(
        tag=(*_LEXICONS, *_ENTRIES, *_SYNSETS), resolve_entities=False, no_network=True, load_dtd=False
    )
    try:
        with OPENERS[path.suffix.lower()](path, "rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                check_size(file.tell(), MAX_FILE_BYTES, "unpacks to more than")
                parser.feed(chunk)
                for _, element in parser.read_events():
                    yield element
                    element.clear()
                    while element.getprevious() is not None and element.getparent() is not None:
                        del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"is not well-formed XML ({error.msg}); fix that, or download it again") from error
    except (gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise Unreadable("is damaged or cut short; download it again") from error


def _sense(identifier: str, synset: _Synset) -> Sense:
    definition, quoted = split_gloss("; ".join(synset.definitions))
    file, relations = synset.lexicographer_file, synset.relations
    return Sense(
        identifier,
        tuple(dict.fromkeys(synset.headwords)),
        definition,
        tuple(dict.fromkeys((*quoted, *(example.strip('"') for example in synset.examples)))),
        _PARTS_OF_SPEECH.get(synset.part_of_speech),
        is_person=file == "noun.person" if file else None,
        is_name=any(kind == "instance_hypernym" for kind, _ in relations) if relations else None,
        broader=tuple(target for kind, target in relations if kind in ("hypernym", "instance_hypernym")),
    )


def _texts(parent: Element, tag: str, language: str) -> list[str]:
    """The English ones. Each is in its lexicon's language unless it names its own."""
    english = (child for child in parent.iterfind(tag) if _is_english(child.get("language", language)))
    return [text for child in english if (text := " ".join("".join(map(str, child.itertext())).split()))]


def _is_english(language: str) -> bool:
    return language.lower().replace("_", "-").partition("-")[0] in ("en", "eng")
