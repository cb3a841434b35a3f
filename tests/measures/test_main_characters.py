def test_each_story_has_one_main_character_unless_two_are_level_or_nobody_stands_out(book):
    for chapter, parts in {"Hers": (7, 6), "Level": (6, 6), "Slight": (1, 4), "His": (2, 5)}.items():
        book.section(chapter=chapter)
        book.add("female", parts[0], person="ada")
        book.add("male", parts[1], person="ben")
        book.add("male", 9, person=f"boys of {chapter}", plural=True)
    book.measure(by=("chapter",))
    assert book.counts("main-characters") == {"female": 1, "male": 1}
    assert book.counts("main-characters", "Hers") == {"female": 1}


def test_children_and_adults_are_those_whom_the_text_calls_so(book):
    book.add("female", 3, person="ada", kind="noun", word="girl")
    book.add("female", person="mum", kind="noun", word="mother")
    book.add("male", person="obi", titles=["mr."])
    book.add("male", person="ben", acts='[{"verb":"be","objects":["eight years old"],"offset":0}]')
    book.add("male", person="son", kind="noun", word="son")
    for word in ("boy", "man"):
        book.add("male", person="grows up", kind="noun", word=word)
    book.measure()
    assert book.counts("ages", term="child") == book.counts("ages", term="adult") == {"female": 1, "male": 1}
