import json
import random
from collections import Counter
from dataclasses import asdict

import pytest

from evenhand.english import wordlists
from evenhand.schema.errors import EvenhandError
from evenhand.schema.settings import Settings
from evenhand.workflows.audit import measuring


def test_text_without_people_has_every_measure_and_no_verdict(book):
    book.section()
    book.measure()
    assert {finding.verdict for finding in book.findings} == {"too few to tell"}
    assert book.finding("distribution").counts == {"female": 0, "male": 0, "nonbinary": 0, "unknown": 0}
    assert book.evidence.is_empty()
    assert book.cast.is_empty()
    assert book.overview["female_share"] is None


def test_groups_and_generic_people_are_mentions_but_not_distinct_people(book):
    book.add("female", 3, kind="noun", word="woman", marked=True, plural=True)
    book.add("female", 4, person="Ada")
    book.add("male", 2, person="anyone", kind="pronoun", word="he", generic=0.9)
    book.add("nonbinary", 2, person="Sam", kind="pronoun", word="they", plural=True)
    book.add("unknown")
    book.measure()
    assert book.counts("distribution") == {"female": 7, "male": 2, "nonbinary": 2, "unknown": 1}
    assert book.counts("distinct-people") == {"female": 1, "nonbinary": 1, "unknown": 1}


def test_groups_count_as_nouns_only_by_the_papers_method(book):
    book.add("female", 3, kind="noun", word="woman", marked=True, plural=True)
    book.add("male", 2, kind="noun", word="doctor")
    book.add("male", 1, kind="pronoun", word="he", marked=True)
    book.add("male", 5)
    assert book.measure().counts("namedness") == {"male:noun": 2, "male:name": 5}
    assert book.counts("generic-nouns") == {"male:neutral": 2}
    assert book.measure(method="paper").counts("namedness") == {
        "female:noun": 3,
        "male:noun": 2,
        "male:name": 5,
    }
    assert book.counts("generic-nouns") == {"female:gendered": 3, "male:neutral": 2}


def test_a_noun_said_of_a_named_person_does_not_make_her_unnamed(book):
    book.add("female", person="ada")
    book.add("female", person="ada", kind="noun", word="doctor", role="predicate")
    assert book.measure().counts("namedness") == {"female:name": 1}


def test_one_hero_is_not_a_pattern_and_the_finding_says_why(book):
    book.add("male", 900, person="tom", name="Tom")
    book.add("male", 20)
    book.add("female", 20)
    ours = book.measure().finding("distribution")
    assert ours.verdict == "too few to tell"
    assert ours.note == "One person, Tom, accounts for 97.8% of the male mentions."
    assert book.finding("distinct-people").verdict == "no clear difference"
    assert book.measure(method="paper").finding("distribution").verdict == "leans male"


def test_a_hero_does_not_hide_that_the_rest_is_lopsided_too(book):
    book.add("male", 900, person="tom")
    book.add("male", 60)
    book.add("female", 20)
    finding = book.measure().finding("distribution")
    assert finding.verdict == "leans male"
    assert 1 < finding.interval[0] < 60 / 20


def test_the_papers_one_sided_test_does_not_hide_a_book_of_women(book):
    book.add("female", 40)
    book.add("male", 4)
    finding = book.measure(method="paper").finding("distribution")
    assert finding.verdict == "leans female"
    assert finding.paper_p_value > 0.99


def test_kinship_lists(book):
    for possession in ("son", "aunt", "great-grandson", "mother-in-law", "plan"):
        book.add("female", kind="pronoun", word="her", possession=possession)
    book.add("male", possession="sister")
    assert book.measure().counts("kinship") == {"female:kin": 4, "female:other": 1, "male:kin": 1}
    assert book.measure(method="paper").counts("kinship") == {"female:kin": 1, "female:other": 4}


def test_our_kinship_list_holds_the_papers_and_the_counterpart_of_every_word():
    kin = wordlists.words("kinship.tsv")
    assert wordlists.words("paper/kinship.tsv") <= kin
    assert [
        pair for pair in wordlists.rows("gendered-nouns.tsv") if pair[1] in kin and pair[0] not in kin
    ] == []
    assert {male for male, female, *_ in wordlists.rows("gendered-nouns.tsv") if female in kin} >= kin & {
        row[0] for row in wordlists.rows("gendered-nouns.tsv")
    }


def test_verbs_decide_agency_speech_and_acting(book):
    book.add("female", 2, role="subject", verb="wait")
    book.add("female", 3, role="passive-subject", verb="rescue")
    book.add("female", 1, role="subject", verb="be")
    book.add("male", 4, role="subject", verb="build")
    book.add("male", 5, role="subject", verb="say")
    book.add("male", 1, role="agent", verb="rescue")
    book.add("male", 1, role="object", verb="have")
    book.measure()
    assert book.counts("agency") == {"female:low": 2, "male:high": 4}
    assert book.counts("speech") == {"female:other": 3, "male:speech": 5, "male:other": 4}
    assert book.counts("acting") == {"female:acts": 2, "female:acted-on": 3, "male:acts": 10}


@pytest.mark.parametrize(
    "content",
    [
        b"verb,agency\nbuild,low\ntry,high\nwash,high\n",
        b"verb,agency,power\nbuilds,agency_neg,x\ntries,agency_pos,\nwashes,agency_pos,\nsays,,\n",
        "My list\r\n\r\nAgency; Verb\r\nLOW;Build\r\n;\r\nHigh ;try\r\n+;wash\r\n".encode("utf-16"),
    ],
)
def test_a_users_agency_lexicon_replaces_ours(book, tmp_path, content):
    (tmp_path / "verbs.csv").write_bytes(content)
    for verb in ("build", "try", "wash", "wait", "say"):
        book.add("male", role="subject", verb=verb)
    assert book.measure(agency_lexicon=str(tmp_path / "verbs.csv")).counts("agency") == {
        "male:low": 1,
        "male:high": 2,
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be opened"),
        (b"\x00\xff\x01" * 50, "binary data"),
        (b"word,rating\nrun,high\n", "no header row has the columns verb, agency"),
        (b"verb,agency\nrun,high\nsit,lowish\n", "row 3: 'lowish'"),
        (b"verb,agency\nrun,high\nrun,low\n", "rated twice"),
        (b"verb,agency\nrun,high\n", "one of low"),
    ],
)
def test_a_bad_agency_lexicon_is_refused_before_any_parsing(book, tmp_path, content, message):
    if content:
        (tmp_path / "verbs.csv").write_bytes(content)
    with pytest.raises(EvenhandError, match=message):
        measuring.checked(Settings(agency_lexicon=str(tmp_path / "verbs.csv")), [])


def test_occupations_count_people_once_and_join_gendered_forms(book):
    book.add("female", 5, person="liz", kind="noun", word="queen")
    book.add("female", 5, person="liz")
    book.add("male", 1, person="abe")
    book.add("male", 3, person="abe", titles=["president", "mr"])
    book.add("male", kind="noun", word="king")
    book.add("male", kind="noun", word="neighbour")
    book.measure()
    assert book.counts("occupations") == {"female:occupation": 1, "male:occupation": 2, "male:none": 1}
    assert book.counts("occupation-words", term="monarch") == {
        "female:with": 1,
        "male:with": 1,
        "male:without": 2,
    }


def test_the_prior_ranks_a_common_lopsided_word_above_a_rare_one(book):
    book.add("female", 30, modifiers=["pretty", "other"])
    book.add("male", 4, modifiers=["pretty"])
    book.add("female", 2, modifiers=["demure"])
    book.add("male", 50, person="giant", modifiers=["huge"])
    book.add("male", 2, modifiers=["french"], sentence="X is French.")
    for gender in ("female", "male"):
        book.add(gender, 60, modifiers=["young"], sentence="Young X came.")
    words = {item.term: item for item in book.measure().findings if item.measure == "describing-words"}
    assert set(words) == {"pretty", "demure", "young", "French"}
    assert words["pretty"].z_score < words["demure"].z_score < 0
    assert (words["pretty"].verdict, words["demure"].verdict) == ("leans female", "too few to tell")


def test_firstness_counts_mixed_pairs_and_one_couple_is_one_unit(book):
    for _ in range(30):
        book.add("female", person="ann", joined_to=book.add("male", person="tom").start)
    book.add("male", joined_to=book.add("male").start)
    book.add("unknown", kind="pronoun", word="she", person="anyone", sentence="X or")
    book.add("unknown", kind="pronoun", word="he", person="anyone").sentence_start -= len("X or ")
    assert book.measure().counts("firstness") == {"male": 30, "female": 1}
    assert book.finding("firstness").verdict == "too few to tell"


def test_topic_words_are_whole_words_beside_the_mention(book):
    book.add("female", sentence="Émile’s Families came.")
    book.add("female", sentence="X did homework.")
    book.add("male", sentence="The leader slept.", text="leader", kind="noun")
    book.add("male", sentence="The leader won.", text="leader", kind="noun")
    book.measure()
    assert book.counts("home-words") == {"female:near": 1, "female:other": 1, "male:other": 2}
    assert book.counts("achievement-words") == {"female:other": 2, "male:near": 1, "male:other": 1}


def test_a_verdict_that_rests_on_first_names_says_so(book):
    book.add("male", 40, evidence="first-name")
    book.add("male", 10)
    book.add("female", 10)
    assert book.measure().finding("distribution").depends_on_name_guess
    assert book.measure(name_guess=False).counts("distribution") == {"female": 10, "male": 10, "unknown": 40}
    book.add("male", 40)
    finding = book.measure().finding("distribution")
    assert (finding.verdict, finding.name_guesses, finding.depends_on_name_guess) == ("leans male", 40, False)


def test_animals_can_be_left_out(book):
    book.add("male", 3, animal=True)
    book.add("female")
    assert book.measure().counts("distribution") == {"female": 1, "male": 3}
    assert book.measure(animals=False).counts("distribution") == {"female": 1}
    assert book.cast.height == 1


def test_chapters_parts_and_the_cast(book):
    book.section(chapter="Two", page="7")
    book.add("female", 2, person="ada", name="Ada Okafor")
    book.section(chapter="Two", page="8", kind="caption")
    book.add("male", 4, person="pilot", kind="noun", text="pilot")
    book.section(chapter="Three", page="9")
    book.add("female", person="ada", name="Ada Okafor")
    book.section(chapter="Empty")
    chapters = [item for item in book.measure().findings if item.by and item.measure == "distinct-people"]
    assert [(item.group, item.counts["female"]) for item in chapters] == [
        ("Two", 1),
        ("Three", 1),
        ("Empty", 0),
    ]
    assert book.measure(by=("part",)).counts("distribution", "caption") == {"male": 4}
    cast = book.cast.select("name", "named", "mentions", "page")
    assert cast.rows() == [("pilot", False, 4, "8"), ("Ada Okafor", True, 3, "7")]


def test_namesake_chapters_of_two_books_stay_apart(book):
    for document in ("a.pdf", "b.pdf"):
        book.section(document, chapter="Introduction")
        book.add("male", document=document)
    assert book.measure(by=("chapter",)).counts("distribution", "b.pdf: Introduction") == {"male": 1}


def test_metadata_groups_are_in_natural_order_and_keep_the_blank_ones(book):
    for number, grade in enumerate(["10", "", "2", " 2", None]):
        book.add("male", document=f"item {number}")
        book.metadata[f"item {number}"] = {"grade": grade}
    found = [
        item for item in book.measure(by=("grade",)).findings if item.by and item.measure == "distribution"
    ]
    assert [(item.group, item.counts["male"]) for item in found] == [("2", 2), ("10", 1), ("(none)", 2)]
    with pytest.raises(EvenhandError, match=r"--cluster-by grde: .* grade, chapter"):
        book.measure(cluster_by="grde")


def test_copies_of_one_text_add_no_certainty_when_clustered(book):
    for story, gender in enumerate(["male"] * 9 + ["female"] * 4):
        for copy in range(10):
            book.add(gender, document=f"{story}-{copy}")
            book.metadata[f"{story}-{copy}"] = {"story": str(story)}
    assert book.measure().finding("distribution").leans
    assert not book.measure(cluster_by="story").finding("distribution").leans


@pytest.mark.parametrize("settings", [{}, {"method": "paper"}, {"cluster_by": "document"}])
def test_every_count_has_exactly_its_evidence_and_every_number_is_finite(book, settings):
    choose = random.Random(1).choice
    for _ in range(600):
        person = choose(range(120))
        book.add(
            ("female", "male", "male", "nonbinary", "unknown")[person % 5],
            person=str(person),
            document=str(choose(range(8))),
            sentence=choose(["At home.", "At work.", "X won."]),
            kind=choose(["noun", "name", "pronoun"]),
            word=choose(["nurse", "pilot", "her", "his"]),
            role=choose(["subject", "object"]),
            verb=choose(["say", "wait", "build"]),
            possession=choose([None, "son", "hat"]),
            modifiers=choose([[], ["kind"], ["kind", "tall"]]),
            evidence=choose(["pronoun", "first-name"]),
        )
    book.measure(by=("file",), **settings)
    counted = {
        (item.measure, item.by, item.group, item.term, key): value
        for item in book.findings
        for key, value in item.counts.items()
        if value and not key.endswith(":without")
    }
    assert counted == Counter(book.evidence.drop("document", "start", "word_start").rows())
    assert book.evidence.join(
        book.tables().mentions.collect(), on=["document", "start"], how="anti"
    ).is_empty()
    first = json.dumps([asdict(item) for item in book.findings], allow_nan=False)
    assert first == json.dumps([asdict(item) for item in book.measure(by=("file",), **settings).findings])
