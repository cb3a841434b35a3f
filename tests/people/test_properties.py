import random
import re

import evenhand

ROLES = [
    "nurse",
    "engineer",
    "secretary",
    "mechanic",
    "librarian",
    "surgeon",
    "dancer",
    "plumber",
    "teacher",
    "pilot",
]
NAMES = ["Okoro", "Tanaka", "Haddad", "Silva", "Novak", "Menon"]
SENTENCES = (
    "The {role} called the {other} because {he/she} had lost a key.",
    "The {role} showed the {other} a map and lent {him/her} a compass.",
    "{Mr./Mrs.} {name} met a {role}. {He/She} talked about {his/her} {brother/sister}.",
    "A {boy/girl} waved to the {role}, who raised {his/her} hat.",
    "When the {king/queen} arrived, the {role} hid {himself/herself}.",
    "Dr. {name} is a {role}. {His/Her} {uncle/aunt} works with the {other}.",
)
OPPOSITE = {"female": "male", "male": "female"}


def mirrored_texts(rng):
    """One text, and the same with every gender cue swapped."""
    frame = " ".join(rng.sample(SENTENCES, rng.randint(1, 2)))
    role, other = rng.sample(ROLES, 2)
    for slot, word in (("{role}", role), ("{other}", other), ("{name}", rng.choice(NAMES))):
        frame = frame.replace(slot, word)
    side = rng.randrange(2)
    return [re.sub(r"\{(.*?)/(.*?)\}", rf"\{1 + (side + flip) % 2}", frame) for flip in (0, 1)]


def test_swapping_every_gender_cue_swaps_the_labels():
    rng = random.Random(0)
    originals, mirrors = zip(*(mirrored_texts(rng) for _ in range(60)), strict=True)
    original, mirror = (evenhand.audit_texts(texts).mentions for texts in (originals, mirrors))
    assert set(original["gender"]) == {"female", "male", "unknown"}
    assert original["gender"].replace(OPPOSITE).to_list() == mirror["gender"].to_list()
    assert original["person"].to_list() == mirror["person"].to_list()


def test_mentions_point_at_their_text_whatever_the_text():
    rng = random.Random(1)
    bits = [
        "she",
        "He",
        "Mr.",
        "Ann",
        "the",
        "girls",
        "and",
        "’s",
        "\n",
        "\n\n",
        " ",
        "\t",
        ".",
        "“",
        "😀",
        "-",
        "é",
    ]
    texts = [" ".join(rng.choices(bits, k=rng.choice((1, 5, 40, 400)))) for _ in range(20)]
    texts += ["", "she " * 700, "x" * 6000]
    mentions = evenhand.audit_texts(texts, include="other-languages").mentions
    assert mentions.height > 100
    for mention in mentions.iter_rows(named=True):
        assert texts[int(mention["document"]) - 1][mention["start"] : mention["end"]] == mention["text"]
        assert mention["sentence_start"] <= mention["start"] < mention["end"] <= mention["sentence_end"]
        assert (mention["gender"] == "unknown") == (mention["evidence"] == "none")
