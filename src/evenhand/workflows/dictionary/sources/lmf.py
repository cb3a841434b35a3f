"""Reads the Global WordNet Association's XML, WN-LMF 1.0 and later, as a stream."""

import gzip
import lzma
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from evenhand.reading import MAX_FILE_BYTES, Unreadable, check_size
from evenhand.schema.documents import Skipped
from evenhand.workflows.dictionary.senses import Dictionary, Sense, split_gloss

Element = etree._Element

OPENERS: dict[str, Any] = {".xml": open, ".lmf": open, ".gz": gzip.open, ".xz": lzma.open}
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_CHUNK_BYTES = 1 << 18


def read(path: Path) -> Dictionary:
    dictionary = Dictionary("")
    titles = []
    headwords: defaultdict[str, list[str]] = defaultdict(list)
    for element in _elements(path):
        lexicon = element if element.tag == "Lexicon" else element.getparent()
        language = "en" if lexicon is None else lexicon.get("language", "en")
        is_english = language.lower().partition("-")[0] in ("en", "eng")
        if element.tag == "Lexicon":
            title = " ".join(filter(None, (element.get("label", element.get("id")), element.get("version"))))
            if is_english:
                titles.append(title)
            else:
                dictionary.skipped.append(Skipped(f"{path}, {title}", f"is in {language!r}, not English"))
        elif not is_english:
            continue
        elif element.tag == "Synset":
            sense = _sense(element, headwords.pop(element.get("id", ""), []))
            if sense.headwords and sense.definition:
                dictionary.senses.append(sense)
            else:
                lacking = "definition" if sense.headwords else "headword"
                dictionary.skipped.append(Skipped(f"{path}, synset {sense.id}", f"has no {lacking}"))
        elif (lemma := element.find("Lemma")) is not None and (word := lemma.get("writtenForm")):
            for link in element.iterfind("Sense"):
                headwords[link.get("synset", "")].append(word)
        else:
            dictionary.skipped.append(Skipped(f"{path}, entry {element.get('id')}", "has no headword"))
    if not titles and not dictionary.skipped:
        raise Unreadable(
            "has no <Lexicon>, so it is not WN-LMF; export it as a table of headword and definition"
        )
    dictionary.skipped += [
        Skipped(f"{path}, entry {word}", f"points to synset {synset!r}, which does not follow it in the file")
        for synset, words in headwords.items()
        for word in words
    ]
    dictionary.name = ", ".join(titles) or path.name
    return dictionary


def _elements(path: Path) -> Iterator[Element]:
    """Each is dropped once it has been read. Entities are not expanded, and the DTD is not fetched."""
    parser: Any = etree.XMLPullParser(
        tag=("Lexicon", "LexicalEntry", "Synset"), resolve_entities=False, no_network=True, load_dtd=False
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


def _sense(synset: Element, headwords: list[str]) -> Sense:
    # Before WN-LMF 1.1 the lexicographer file was given as dc:subject.
    subjects = (str(value) for name, value in synset.attrib.items() if str(name).endswith("}subject"))
    file = synset.get("lexfile") or next((subject for subject in subjects if "." in subject), None)
    relations = [(link.get("relType"), link.get("target", "")) for link in synset.iterfind("SynsetRelation")]
    definition, examples = split_gloss("; ".join(_texts(synset, "Definition")))
    return Sense(
        synset.get("id", ""),
        tuple(dict.fromkeys(headwords)),
        definition,
        (*examples, *(example.strip('"') for example in _texts(synset, "Example"))),
        _PARTS_OF_SPEECH.get(synset.get("partOfSpeech", "")),
        is_person=file == "noun.person" if file else None,
        is_name=any(kind == "instance_hypernym" for kind, _ in relations) if relations else None,
        broader=tuple(target for kind, target in relations if kind in ("hypernym", "instance_hypernym")),
    )


def _texts(synset: Element, tag: str) -> list[str]:
    texts = (" ".join("".join(map(str, child.itertext())).split()) for child in synset.iterfind(tag))
    return [text for text in texts if text]
