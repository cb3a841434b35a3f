"""`[text|f1]` is a mention with its gender and its person's number; `[text]` is not a person."""

import pytest

CASES = {
    "not people": [
        "Seen through a telescope, [Venus] shows phases, while [Mars] looks like a small red disc.",
        "The train runs from [Charlotte] to [Virginia] twice a day.",
        "Lake [Victoria] feeds the Nile, and [Florence] lies on the Arno.",
        "Hurricane [Irma] flooded the coast, and [Maria] struck the islands two weeks later.",
        "The [Mary Rose] sank in 1545, and divers raised [her] hull in 1982.",
        "Britain sent [her] fleet to guard the channel.",
        "Applications to [George Mason] University rose after the [Marshall] Plan exhibit opened.",
        "The [Nobel] Prize is awarded in Stockholm, and [Halley]'s Comet returns in 2061.",
        "The [queen] bee lays eggs while the [males] stay in the hive.",
        "Helium has the symbol [He], and xenon has the symbol [Xe].",
        "[He] and [Ne] are noble gases with full outer shells.",
        "The shop sells [king] size beds.",
        "Every child needs a [father] figure and a [mother] tongue.",
        "The [Sons] of Liberty met in Boston, and [Albania] signed the [Wilmot] Proviso.",
        "The fair opens in [April] and closes in [June].",
    ],
    "surnames": [
        "[Okonjo|f1] joined the bank in 1982. [She|f1] later led it.",
        "[Jefferson|u] doubled the size of the country.",
        "[Mr. Adler|m1] cooked while [Mrs. Adler|f2] read. Then [she|f2] washed up and [he|m1] dried.",
        "[Mr.|m1] and [Mrs. Pike|f2] bought a boat.",
        "[Pierre Curie|m1] met [Marie Curie|f2] in Paris. Later, [Curie|f2] gave [her|f2] first lecture.",
        "[Ella Baker|f1] trained activists. [Baker|f1] rarely gave speeches.",
        "[Billie Jean King|f1] won the match, and [King|f1] thanked [her|f1] coach.",
        "[John Adams|m1] served one term, and so did [John Quincy Adams|m2].",
        "[Henry VII|m1] was succeeded by [Henry VIII|m2].",
    ],
    "titles": [
        "[Mrs. Ada Okafor|f] runs the library.",
        "[Dr. Lindqvist|u] examined the bone.",
        "[Dr. Lindqvist|f1] examined the bone, and [she|f1] found a crack.",
        "[Sir Kelly Moss|m] greeted [Aunt Billie|f] and [Uncle Kim|m].",
        "[Mrs. John Hale|f1] wrote to [John Hale|m2] every week.",
    ],
    "spelling": [
        "THE LIFE OF [HARRIET TUBMAN|f1]\n\n[Tubman|f1] was born in Maryland. [She|f1] escaped in 1849.",
        "How The [Sun] Heats The [Earth]\n\nLight warms the ground.",
        "[Noor|f1]’s bike is red, and [she|f1]’s proud of it.",
        "[Barack Obama|m1] spoke first. [Obamas|m1] speech was short, and [he|m1]s leaving today.",
    ],
    "cues": [
        "[Mary|m1] packed [his|m1] bag, and then [he|m1] left.",
        "[Kevin|f1] has 9 pens. [She|f1] loses 2.",
        "[Maria|f1] met [Paul|m2] at noon. [He|m2] was late.",
        "[Andrea|u] and [Alex|u] share 12 plums with [Susan|f].",
        "The [nurse|u] spoke to the [engineer|u].",
        "The [nurse|m1] checked [his|m1] watch.",
        "The [engineer|f1] checked [her|f1] watch.",
        "A female [pilot|f] landed the plane.",
        "Male and female [students|u] took the test.",
        "[Ms. Roy|f1] is a [nurse|f1]. [She|f1] painted [her|f1] [cousin|u2].",
        "The [boys|m] and [girls|f] met the vice [president|u].",
        "The [chairman|u] thanked the [actor|u] and the [actress|f].",
    ],
    "non-binary": [
        "[Mx. Rivera|n1] teaches art. [They|n1] painted the mural [themself|n1].",
        "[Rowan|n1] packed [their|n1] lunch. Then [they|n1] walked to school.",
        "[Kai|n1] lost [xyr|n1] keys, so [xe|n1] waited outside.",
        "[Jordan Ellis|n1] is non-binary and writes plays.",
        "Each [student|u] should bring [their|u] own pencil.",
        "A [driver|u] must show [his|u] or [her|u] licence when [he|u] or [she|u] is asked.",
        "[Tom|m] and [Lisa|f] ran home, where [they|u] ate lunch.",
        "[Robin|u] joined a team last year. They won every game.",
        "[Polly|f] and [Ned|m] made kites for [their|u] cousins.",
        "It is time for [Lee|u] to leave. Before [they|u] go, six of [them|u] buy gifts.",
        "[Sam|u] has three [cousins|u]. [They|u] live in Peru.",
        "The Olmec carved huge heads. The Olmec traded [their|u] jade along the coast.",
    ],
    "animals": [
        "“Good morning,” said the [fox|f1], and [she|f1] bowed to the crow.",
        "Foxes hunt at night. A [fox] can hear a [mouse] under the snow.",
        "[Ravi|m] walks [his|m] dog Bella. The vet weighed a cat named Lucy, and Dolly the sheep.",
    ],
}


@pytest.mark.parametrize("marked", [marked for cases in CASES.values() for marked in cases])
def test_mentions_are_as_marked(marked, assert_as_marked):
    assert_as_marked(marked)


def test_a_talking_animal_is_marked_as_one_and_a_person_is_not(mentions_in):
    assert {m["animal"] for m in mentions_in(CASES["animals"][0]) if m["gender"] == "female"} == {True}
    assert {m["animal"] for m in mentions_in(CASES["cues"][5])} == {False}


def test_a_pet_with_a_womans_name_is_no_woman(mentions_in):
    assert "female" not in {m["gender"] for m in mentions_in(CASES["animals"][2])}


def test_a_people_is_not_one_non_binary_person(mentions_in):
    assert "nonbinary" not in {m["gender"] for m in mentions_in(CASES["non-binary"][-1])}
