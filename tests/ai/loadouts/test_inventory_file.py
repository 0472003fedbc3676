from collections import Counter
from pathlib import Path

import pytest

from ai.loadouts.inventory import read_dice
from farkle.errors import BadInput
from farkle.storage.rules_file import load_rules

KCD2 = load_rules("kcd2")
SAMPLES = Path(__file__).with_name("inventories")


def names(path):
    return Counter(die.name.removesuffix(" die") for die in read_dice(path, KCD2))


@pytest.fixture
def bag(tmp_path):
    def read(text):
        (tmp_path / "bag").write_text(text, "utf-8")
        return names(tmp_path / "bag")

    return read


@pytest.mark.parametrize(
    "sample",
    ["hash-die-counts.csv", "names-to-counts.json", "number-name-qty.csv", "table-only.md"],
)
def test_a_sample_holds_the_dice_of_the_plain_list_beside_it(sample):
    listed = (SAMPLES / sample).with_suffix(".txt").read_text("utf-8").splitlines()
    expected = {name.removesuffix(" die"): int(n) for name, n in (x.split(" x") for x in listed)}
    assert names(SAMPLES / sample) == expected


@pytest.mark.parametrize(
    "text",
    [
        "No.;Type;Name;Qty.\n1;rare;Odd;2\n2;rare;Lucky;1\n3;poor;Even;1\n;;Total:;4",
        "Number,Die\n2,Odd\n1,Lucky\n1,Even",
        "Row,Die\n1,Odd\n2,Lucky\n3,Even\n4,Odd",
        ",Die,Where\n0,Odd,Trosky\n1,Lucky,\n2,Even,\n3,Odd,",
        "Inventory, December\n\nDie,Count\nOdd,2\nDie,Count\nLucky,1\nEven,1",
        "1. Odd die x2\n2. Lucky die\n3) Even die",
        "# Bag\nWon so far.\n\n| # | **Die** | Count |\n|--|--|--:|\n"
        "|1|Odd|2|\n|2|Lucky|1|\n|3|Even|1|",
        "# | Die\n--- | ---\n2 | Odd\n1 | `Lucky`\n1 | Even",
        "Odd,2x\nLucky,1.0\nEven,×1",
        "Odd | 2\nLucky | 1\nEven | 1",
        '{"dice": {"Odd": 2.0, "Lucky": "1", "Even": 1, "Pie": 0}}',
        '```json\n// my bag\n{"Odd": 2, "Lucky": 1, "Even": 1,\n}\n```',
        "Die,Count\nOdd,2.00E+00\nLucky,1E+00\nEven,1",
        '["Odd", "Odd", "Lucky", "Even"]',
        '[{"id": 1, "name": "Odd", "count": 2}, {"id": 2, "name": "Lucky", "count": 1},'
        '{"count": 1, "id": 3, "name": "Even"}]',
        '[{"name": "Odd"}, {"name": "Odd"}, {"name": "Lucky"}, {"name": "Even"}]',
    ],
)
def test_the_same_dice_in_any_layout(bag, text):
    assert bag(text) == {"Odd": 2, "Lucky": 1, "Even": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#,Die\n1,Odd\n2,Lucky\n3,Even", "'#' may hold counts or row numbers"),
        ("Number,Name\n1,Odd\n2,Lucky", "'Number' may hold counts or row numbers"),
        ("| No | Die |\n| 1 | Odd |\n| 2 | Lucky |\n| 5 | Even |", "counts or row numbers"),
        ("1,Odd\n2,Lucky\n3,Even", "counts or line numbers"),
        ("1 Odd die\n2 Lucky die\n3 Even die", "counts or line numbers"),
        ("Die,Owned,Qty\nOdd,1,3", "'Owned' and 'Qty' may each be the count"),
        ("Die,Price\nOdd,30\nLucky,2", "If 'Price' holds the counts"),
        ("Die,Where,\nOdd,Trosky,3", "has no heading"),
        ("Lucky x2\n\n| Die | Count |\n| Odd | 1 |", "'Lucky x2' is outside the table"),
        ('{"Odd": 1, "Odd": 2}', "'Odd' is given twice"),
        ('{"Odd": 1.5}', "must be a whole number"),
        ('{"Odd": true}', "must be a whole number"),
        ("#,Die\nn/a,Odd\n1,Lucky\n2,Even", "count of 'Odd' must be a whole number"),
        ('{"Odd" 1}', "not valid JSON.*line 1"),
        ("[" * 100_000, "not valid JSON"),
        ('[["Odd", 1], 7]', "in JSON like"),
        ('{"Odd": 1001}', "up to 1,000 dice"),
    ],
    ids=lambda text: text[:30],
)
def test_what_can_be_read_two_ways_or_in_none_is_refused_with_the_cause(bag, text, cause):
    with pytest.raises(BadInput, match=cause):
        bag(text)


def test_rising_numbers_are_in_doubt_only_under_a_heading_that_may_number_rows(bag):
    rows = "1,Odd\n2,Lucky\n5,Even"
    assert bag(rows) == {"Odd": 1, "Lucky": 2, "Even": 5}
    with pytest.raises(BadInput, match="counts or row numbers"):
        bag(f"#,Die\n{rows}")
