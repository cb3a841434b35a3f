from evenhand.schema.findings import Wording
from evenhand.stats.highlights import highlights
from evenhand.stats.verdicts import Tally, conclude

WORDING = Wording("Count", "things", "", "", statement="have {count}")


def leading(**counts):
    tallies = [
        Tally(measure.replace("_", "-"), WORDING, {"female": female, "male": male})
        for measure, (female, male) in counts.items()
    ]
    return [finding.measure for finding in highlights(conclude(tallies)).leading]


def test_a_large_lopsided_count_comes_before_a_small_one_sided_one():
    assert leading(small=(0, 20), large=(80, 700), even=(500, 520)) == ["large", "small"]


def test_the_mentions_and_what_runs_the_other_way_are_never_crowded_out():
    stark = dict.fromkeys("abcdef", (0, 900))
    assert leading(**stark, distribution=(30, 70), other=(13, 7)) == [*"abc", "distribution", "other"]


def test_a_few_long_speeches_do_not_open_the_summary():
    assert leading(turns=(3, 2), spoken_words=(200, 10), distribution=(5, 15)) == ["distribution"]
    assert leading(turns=(30, 20), spoken_words=(200, 10), distribution=(5, 15))[0] == "spoken-words"


def test_a_short_text_is_told_what_little_is_one_sided():
    assert leading(none=(0, 0), pair=(0, 2), level=(4, 3), chores=(5, 1)) == ["chores"]
