"""`[text|f1]` is a mention with its gender and its person's number; `[text]` is not a person."""

import polars as pl
import pytest

import evenhand

CASES = {
    "first person": [
        "[Omar|m1]: [I|m1] want to be a [vet|m1].\n\n[Lucy|f2]: [I|f2] want to be a [judge|f2].",
        "“[I|f1] lost [my|f1] pen,” said [Sarah|f1]. “Take [mine|m2],” said [David|m2].",
        "Dear [Anna|f1],\n\n[I|m2] am at camp. [My|m2] tent is small.\n\nLove,\n\n[Peter|m2]",
        "Hi [Anna|f1],\n\n[I|m2] am at camp.\n\nWrite soon,\n\n[Peter|m2]\n\nNow answer the letter.",
        "Dear Diary,\n\nToday [I|f1] helped [my|f1] [father|m2].\n\n[Rehana|f1]",
        "Hello! [I|f1] am [Nandini|f1] from Pune. [I|f1] keep bees with [my|f1] [brother|m2].",
        "“[I|f1] am proud,” said the [pupils|u2]' [mother|f1].",
        "[Sarah|f1] counts the beans. “[I|m2] have ten,” calls out [David|m2].",
        "[I|u1] woke early and made [my|u1] bed.",
        "World War [I] ended in 1918, when the coal [mine] closed.",
        "[Ben|m1]: Where is [Grandpa|m2]?\n\n[Emma|f3]: [He|m2] is asleep.\n\n[Ben|m1]: Is [he|m2] ill?",
        "A: [My|m1] name is [Kofi|m1].\n\nB: [I|u2] am new here.\n\nA: [I|m1] can help.\n\nB: [I|u2] know.",
        "“Is it far?” asked [Asha|f1].\n\n“Not very,” said [Juma|m2].\n\n“Can [I|f1] come?”\n\n"
        "“Yes, [I|m2] need help.”",
    ],
    "scripts": [
        "[Shopkeeper|u1]: Can [I|u1] help?\n\n[Man|m2]: [I|m2] need oil.\n\n[Shopkeeper|u1]: Here.\n\n"
        "[Old Man|m3]: And rice for [me|m3].\n\n[Man|m2]: [I|m2] was first!",
        "[Girl|f1] 1: [I|f1] agree.\n\n[Girl|f2] 2: [I|f2] do not.\n\n[Girl|f1] 1: Why not?",
        "First Boy: [I|m1] lost a pen.\n\nSecond Boy: Take [mine|m2].\n\nFirst Boy: [I|m1] will.",
        "[Grandfather|m1]: Who was it?\n\n[Ana|f2]: No idea.\n\n[Grandpa|m1]: Ask!\n\n[Ana|f2]: Yes.",
        "The child ran up and said:\n\n[Boy|m1]: What is the matter? Can [I|m1] help?\n\n"
        "[Potter|u2]: [My|u2] fire is out.\n\n[Boy|m1]: Here, use [my|m1] wood.",
        "[KING|m1]: Who took it?\n\n[GUARD|m2]: Not [me|m2], sire. ([He|m2] bows.)\n\n[KING|m1]: Go!",
        "[Tom|m1]: Is that your [mum|f2]?\n\n[Lucy|f3]: No, [I|f3] came alone.\n\n[Tom|m1]: Oh!",
        "[Mother|f1]:- Are you ready?\n\n[Rohan|m2]:- Yes, [I|m2] am.\n\n[Mother|f1]:- So am [I|f1] now.",
        "[Sipho|m1] – Where do you live?\n\n[Zanele|f2] – [I|f2] live in Soweto.\n\n[Sipho|m1] – Oh!",
        "[Asha|f1]: As [I|f1] walked along,\n\n[I|f1] sang a song.\n\n[Juma|m2]: Good.\n\n[Asha|f1]: Oh!",
    ],
    "names of the world": [
        "[Nomvula|f] dances. [Yerlan|u] sings. [Tshilidzi|u] waters the beans.",
        "[Ammi|f1] reads. [Appa|m2] cooks. [Gogo|f3] sings. [Alhaji Bello|m4] sells cloth.",
        "[Meena Didi|f1] calls [Rahim Chacha|m2].",
        "[Nana|u] tells a story, and [Dadaji|m] laughs.",
        "[Gandhi-ji|u] walked to the sea.",
    ],
    "capitals": [
        "We had [Dosa], [Idli] and [Sambar] for lunch. Then [Ravi|m] ate a [Laddu].",
        "[Diwali] and [Eid] are festivals. [Meena|f] likes [Onam] best.",
        "Flowers: [Rose], [Lily], [Jasmine], [Marigold]. Which one do you like?",
        "Present today: [Grace|f1], [Frank|m2], [Daisy|f3], [Mark|m4].",
    ],
    "same person, other person": [
        "[Omar|m1]'s [father|m2] is a baker. [Omar|m1]'s [grandfather|m3], [Salie|m3], was a baker. "
        "[Salie|m3]'s [father|m4], [Karim|m4], baked too.",
        "[Omar|m1]'s father sails. [Omar|m1]'s [grandmother|f2] was a sailor. [Her|f2] father knew the sea.",
        "[Rahul|m1] is six. [His|m1] friends call [him|m1] [Chintu|m1]. [Chintu|m1] loves mangoes.",
        "Her name is [Sunita|f1], but everyone calls her [Guddi|f1]. [Guddi|f1] likes to run.",
        "[Nelson Mandela|m1], fondly called [Madiba|m1], led the country.",
        "[Asha|f1] was lonely. [She|f1] called her [Aunt Meena|f2].",
        "[My|u1] [mother|f2] cooks. [My|u1] [aunt|f3] has a car. [Her|f3] [husband|m4] drives it. "
        "[My|u1] [grandfather|m5] walks.",
        "[Thomas Edison|m1] was born in 1847. At school [Tom|m1] asked many questions.",
        "[Thomas|m1] gave [Tom|m2] a pen.",
        "[Mama Juma|f1] sells fish. [Juma|m2] helps [her|f1].",
        "[My|u1] [father|m2]'s name is [Sujan|m2].",
    ],
    "drills": [
        "Fill in the blanks.\n\n1. [John|m1] ____ tall.\n\n2. [He|m2] ____ late.\n\n3. [Mary|f3] ____ here."
        "\n\n4. [She|f4] ____ ill.",
        "[John|m1] has a goat.\n\nAnswer these.\n\n1. What does [John|m1] have?\n\n2. Is [he|m1] rich?",
    ],
}


@pytest.mark.parametrize("marked", [marked for cases in CASES.values() for marked in cases])
def test_as_marked(marked, assert_as_marked):
    assert_as_marked(marked)


FILES = {
    "staff.md": "|Name|Work|\n|-|-|\n|Edward|driver|\n|Helen|dentist|\n|Paul|cook|\n|Linda|waitress|\n",
    "title.md": "# The Brave Girl\n\nOnce there was a girl who kept bees. The girl was brave.",
    "roll.txt": "Team B: Jack, Emily, Oliver, Sophie, Harry.",
    "goat.txt": 'Sipho talks with the goat. "I am hungry," says the goat. Sipho brings grass. He laughs.',
    "credits.md": "Lena has a cat. She feeds it.\n\nAuthor: Ann Webb\n\nIllustrator: Simon Obi\n\nIt purrs.",
    "talk.md": "# One\n\nAdam: Hi Mum!\n\nMum: Hello. Shut the door.\n\nAdam: Yes.\n\n# Two\n\n"
    '"Come in," said Rita, "and sit down."\n\n"No," said Bob.\n\n# Three\n\nIt was dark. "Help me!"\n',
    "bank.csv": "id,passage,stem,A,B,C\n"
    "Q1,Dr Ross is a vet. She treats horses.,What is her job?,Vet,Chef,Pilot\n"
    "Q2,Dr Ross is a vet. She treats horses.,What does Dr Ross treat?,Cats,Dogs,Horses\n",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def audit(book):
    return evenhand.audit(book, workers=1)


def test_a_row_is_about_its_name(audit):
    jobs = audit.mentions.filter(document="staff.md", kind="noun").select("word", "name").rows()
    assert jobs == [("driver", "Edward"), ("dentist", "Helen"), ("cook", "Paul"), ("waitress", "Linda")]


def test_a_list_is_so_many_people_and_no_pair(audit):
    roll = audit.mentions.filter(document="roll.txt")
    assert roll["person"].n_unique() == 5
    assert roll["joined_to"].is_null().all()


def test_a_child_who_talks_with_a_goat_stays_a_child(audit):
    rows = audit.mentions.filter(document="goat.txt").select("text", "animal").rows()
    assert {text for text, is_animal in rows if is_animal} == {"goat", "I"}


def test_a_story_introduces_the_person_of_its_title(audit):
    girls = audit.mentions.filter(document="title.md")
    assert (girls.height, girls["person"].n_unique()) == (3, 1)


def test_credits_are_not_the_cast(audit):
    assert audit.mentions.filter(document="credits.md")["text"].to_list() == ["Lena", "She"]


def test_items_share_their_passages_people_and_an_option_states_nothing(audit):
    items = audit.mentions.filter(pl.col("document").is_in(["Q1", "Q2"]))
    ross = items.filter(name="Dr Ross")
    assert ross["person"].n_unique() == 1
    assert set(ross.select("document", "gender").rows()) == {("Q1", "female"), ("Q2", "female")}
    assert set(ross.filter(kind="noun")["word"]) == {"vet"}


def test_turns_have_their_speaker_their_words_and_who_opens(audit):
    turns = audit.turns.filter(document="talk.md")
    assert turns.select("gender", "words", "opens").rows() == [
        ("male", 2, True),
        ("female", 4, False),
        ("male", 1, False),
        ("female", 5, True),
        ("male", 1, False),
        ("unknown", 2, False),
    ]
    assert turns["person"][0] == turns["person"][2]
    assert turns["person"][5] is None


@pytest.mark.parametrize(
    "line", ["|{}|{}|\n", "|{}|:|{}|\n", "**{}**\n\n{}\n\n", "{} - {}\n\n", "{}. {}\n\n"]
)
def test_a_dialogue_is_read_however_it_is_laid_out(line, tmp_path):
    said = ["Can I help you?", "Yes, I need my glasses.", "Here.", "Thank you."]
    head = "" if "|" not in line else "|" * line.count("|") + "\n" + "|-" * (line.count("|") - 1) + "|\n"
    (tmp_path / "talk.md").write_text(head + "".join(map(line.format, ["AMINA", "MR BELLO"] * 2, said)))
    turns = evenhand.audit(tmp_path / "talk.md", workers=1).turns
    assert turns.select("gender", "words").rows() == [("female", 4), ("male", 5), ("female", 1), ("male", 2)]


def test_names_under_pictures_and_repeated_headings_are_no_dialogue():
    page = "I have a stone.\n\nKabir\n\nMine is moving!\n\nAnna\n\nLook, a feather!\n\nMary\n\nWho has what?"
    tasks = "Reading\n\nWhat do you see?\n\nWriting\n\nCan you draw it?\n\n" * 2
    assert evenhand.audit_texts([page, tasks], workers=1).turns.is_empty()


def test_two_who_speak_together_are_no_one_speaker_and_a_list_of_terms_is_no_script():
    texts = ["Ben: Who is there?\n\nSam and Lucy: We are!\n\nBen: Come in."]
    texts += ["1. Tapas: Do your duty.\n\n2. Santosha: Be glad of what you have."]
    assert evenhand.audit_texts(texts, workers=1).turns["gender"].to_list() == ["male", "unknown", "male"]


def test_only_a_name_carries_a_person_into_another_lesson(tmp_path):
    first = "Mrs Rao is a doctor. My teacher, Mr Boateng, lent her his book."
    second = "She flies a plane.\n\nTeacher: Who is this?\n\nMrs Rao: It is a pilot.\n\nTeacher: Good!"
    (tmp_path / "book.md").write_text(f"# Lesson 1\n\n{first}\n\n# Lesson 2\n\n{second}")
    mentions = evenhand.audit(tmp_path / "book.md", workers=1).mentions
    assert set(mentions.filter(text="Teacher")["gender"]) == {"unknown"}
    assert mentions.filter(text="Mrs Rao")["person"].n_unique() == 1


def test_words_that_the_reader_is_told_to_say_are_no_turn():
    lesson = "Say aloud, ‘What a tank!’\n\nTurn to your partner and ask, “Is it hot?”\n\nMeena says, “It is.”"
    assert evenhand.audit_texts(lesson, workers=1).turns.select("gender", "words").rows() == [("female", 2)]


def test_the_papers_method_does_not_count_the_first_person(book):
    mentions = evenhand.audit(book / "goat.txt", method="paper", workers=1).mentions
    assert "He" in mentions["text"]
    assert "I" not in mentions["text"]


def test_a_narrator_goes_on_after_a_picture(tmp_path):
    pages = (
        "I am Thandi.",
        "![A girl runs with a dog.](1.png)",
        "I can run.",
        "![A dog.](2.png)",
        "Look at me!",
    )
    (tmp_path / "book.md").write_text("\n\n".join(pages))
    mentions = evenhand.audit(tmp_path / "book.md", workers=1).mentions
    assert mentions.filter(pl.col("text").is_in(["I", "me"]))["name"].to_list() == ["Thandi"] * 3
