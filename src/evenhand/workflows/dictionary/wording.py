"""How each measure of a dictionary is put to a reader."""

from evenhand.schema.findings import Wording

WORDING = {
    "distribution": Wording(
        "Entries for kinds of people",
        "entries",
        male="More entries are defined as men than as women.",
        female="More entries are defined as women than as men.",
        advice="A gender that is spelt out more often is being treated as the exception.",
    ),
    "named-people": Wording(
        "Named people",
        "people",
        male="More of the named people are men.",
        female="More of the named people are women.",
        advice="History explains some of this. Look at who could be added from the same fields.",
    ),
    "generic-pronouns": Wording(
        "Generic he and she",
        "entries",
        male="Entries for anyone use “he” more often than “she”.",
        female="Entries for anyone use “she” more often than “he”.",
        advice="Each has a suggested rewrite.",
    ),
    "markers": Wording(
        "Words in -man and -woman",
        "marked entries",
        male="Words in -man are more often defined as anyone than words in -woman are.",
        female="Words in -woman are more often defined as anyone than words in -man are.",
        labels={"neutral": "defined as anyone", "gendered": "defined by gender"},
        advice="Say whom each word is used of, and point to a neutral word.",
    ),
    "one-gender-words": Wording(
        "Words for one gender only",
        "words",
        male="More words have a -man form and no -woman form than the reverse.",
        female="More words have a -woman form and no -man form than the reverse.",
        advice="See which missing forms are in use and deserve an entry.",
    ),
    "one-gender-sentiment": Wording(
        "Tone of words for one gender only",
        "definitions",
        male="Words that exist only for women are defined more negatively than those only for men.",
        female="Words that exist only for men are defined more negatively than those only for women.",
        advice="See whether the negative ones carry a usage label.",
    ),
    "sentiment": Wording(
        "Tone of all gendered entries",
        "definitions",
        male="Entries for women are defined more negatively than entries for men.",
        female="Entries for men are defined more negatively than entries for women.",
        advice="See whether the negative ones carry a usage label.",
    ),
    "defined-through": Wording(
        "Words defined through their counterpart",
        "words",
        male="The man’s word is more often defined through the woman’s than the reverse.",
        female="The woman’s word is more often defined through the man’s than the reverse.",
        labels={"through": "defined through their counterpart", "own": "defined in their own right"},
        advice="Give both words of a pair the same kind of definition.",
    ),
    "definition-length": Wording(
        "Length of paired definitions, in words",
        "definitions",
        male="The man’s word of a pair gets the longer definition.",
        female="The woman’s word of a pair gets the longer definition.",
        advice="Read the pairs that differ most side by side.",
    ),
    "examples": Wording(
        "Example sentences",
        "examples",
        male="More example sentences are about men than about women.",
        female="More example sentences are about women than about men.",
        advice="An example can usually be about anyone, so these are the easiest to even out.",
    ),
    "role-examples": Wording(
        "Examples for roles that anyone can have",
        "examples",
        male="Roles that anyone can have are more often illustrated with men.",
        female="Roles that anyone can have are more often illustrated with women.",
        advice="Vary who the surgeon and the nurse are.",
    ),
}
