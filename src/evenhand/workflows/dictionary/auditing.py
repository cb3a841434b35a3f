"""Runs the steps of a dictionary audit."""

from importlib.metadata import version
from itertools import chain
from pathlib import Path

import polars as pl

from evenhand.english.assets import PARSER, load_parser
from evenhand.rules import active_rules
from evenhand.schema.dictionary import DictionaryResults, DictionarySummary
from evenhand.schema.flags import DICTIONARY_RULES
from evenhand.schema.progress import Progress
from evenhand.schema.settings import Settings
from evenhand.workflows.dictionary import entry_tables, work_list
from evenhand.workflows.dictionary.counterparts import find_pairs
from evenhand.workflows.dictionary.defined_gender import Labeller
from evenhand.workflows.dictionary.examples import examples_table
from evenhand.workflows.dictionary.markers import variants_table
from evenhand.workflows.dictionary.measures import measure
from evenhand.workflows.dictionary.named_people import label_names
from evenhand.workflows.dictionary.passages import Definitions
from evenhand.workflows.dictionary.persons import PersonIndex, find_people
from evenhand.workflows.dictionary.pronouns import find_usages
from evenhand.workflows.dictionary.senses import Dictionary
from evenhand.workflows.dictionary.sources import Columns, read_dictionary
from evenhand.workflows.dictionary.vocabulary import gender_in_paper, stated_gender


def audit(source: Path, columns: Columns, settings: Settings, progress: Progress) -> DictionaryResults:

    # A misspelt rule fails here, before the slow work.
    rules = {rule.name for rule in active_rules(settings)} | (set(DICTIONARY_RULES) - set(settings.disable))
    progress("Reading", 0, None)
    dictionary = read_dictionary(source, columns)
    paper = settings.method == "paper"
    senses = dictionary.senses
    progress("Finding people", 0, None)
    people = find_people(senses)
    index = PersonIndex(people, senses)
    labeller = Labeller(people, index, gender_in_paper if paper else stated_gender)
    labels = labeller.labels | label_names(people, labeller, settings.name_guess)
    progress("Reading pronouns", 0, None)
    definitions = Definitions(people, index, labels, settings)
    flags = definitions.flags(senses)
    usages = find_usages(people, flags)
    progress("Measuring", 0, None)
    paired = find_pairs(index, labels)
    gendered = {person.sense for person, label in labels.items() if label.evidence != "inherited"}
    found = chain(
        work_list.wordings(flags, gendered),
        work_list.marked_headwords(senses, people, index, labels),
        work_list.gendered_definitions(labeller.labels, paired, definitions),
        work_list.one_way_definitions(paired),
    )
    entries = entry_tables.entries_table(senses, people, labels, usages, keep_false_markers=paper)
    variants = variants_table(entries.select("stem", "marker", "headword").drop_nulls().iter_rows())
    pairs, examples = entry_tables.pairs_table(paired), examples_table(senses)
    findings, evidence = measure(entries, variants, pairs, examples, paper)
    overview = _overview(dictionary, entries)
    summary = DictionarySummary(
        dictionary.name, settings, _versions(), dictionary.skipped, overview, findings
    )
    return DictionaryResults(
        summary,
        entries,
        work_list.flags_table(found, rules, settings.allow),
        variants,
        pairs,
        examples,
        evidence,
    )


def _overview(dictionary: Dictionary, entries: pl.DataFrame) -> dict[str, int]:
    return {
        "senses": len(dictionary.senses),
        "entries": entries.height,
        "person_entries": entries.filter("is_person").height,
        "name_entries": entries.filter("is_name").height,
        "examples": sum(len(sense.examples) for sense in dictionary.senses),
        "inferred_senses": sum(sense.is_person is None for sense in dictionary.senses),
    }


def _versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("evenhand", "spacy", "vaderSentiment")}
    return packages | {PARSER: load_parser().meta["version"]}
