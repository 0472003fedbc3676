from ai.compute.recent import Recent


def test_the_least_lately_used_makes_room():
    recent = Recent(len, 100, most=2)
    recent.hold("a", "1")
    recent.hold("b", "2")
    assert recent.get("a") == "1"
    recent.hold("c", "3")
    assert [key in recent for key in "abc"] == [True, False, True]


def test_one_that_is_too_large_is_held_alone():
    recent = Recent(len, 3)
    recent.hold("a", "1")
    recent.hold("b", "2222")
    assert (recent.get("a"), recent.get("b")) == (None, "2222")
