import pytest

from farkle import BadInput, load_rules
from farkle.words.scorekeeping import add_from
from tests.kit import played
from tui.console.prompts import more_names


@pytest.mark.parametrize(("typed", "points"), [("125", 125), ("0", 0), ("1.5k", 1500), ("7", None)])
def test_a_number_is_points_and_no_name_if_the_rules_could_score_it(typed, points):
    rules = load_rules("classic", ["single_five=25"])
    assert add_from(played("", "classic", "single_five=25").state, f"Di {typed}").score == points
    if points is None:
        assert more_names(rules, ["Ann"], typed) == ["Ann", typed]
    else:
        with pytest.raises(BadInput, match="looks like a turn's total"):
            more_names(rules, ["Ann"], typed)
