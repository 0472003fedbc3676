"""A keyboard is told what a phone is, and a refusal agrees with the rule card."""


def test_an_unlikely_total_is_set_against_the_stake_but_a_correction_is_not(house):
    keys = house.score("classic", "piggyback=yes", at_terminal=True)
    assert keys("1000;take;45000").startswith("45,000 is 44,000 more than was at stake. Fewer")
    assert keys("edit 1 45000").startswith("Fewer than one turn")


def test_the_choices_say_all_that_a_keep_leads_to(house):
    keys = house.play("1 2 2 3 4 6;1 2 3 3 4", "classic", "throws=2", "exact_finish=yes")
    assert "keep 1: 100 points, 5 dice left, 7.7% farkle risk, last throw, 900 to go" in keys("?")
    assert "bank 1: 100 points: bank 200 for a score of 200" in keys("keep 1;?")


def test_a_refused_bank_offers_no_hot_dice_where_they_must_be_thrown(house):
    keys = house.play("1 2 2 3 4 6", "classic", "bank_dice=1", "hot_dice=must")
    assert "You can bank only with 1 die left, and that leaves 5." in keys("bank 1")
