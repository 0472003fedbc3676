"""The score sheet's rows."""

from farkle.words.standings import sheet
from tests.kit import played, scores


def test_a_sheets_columns_add_up_to_the_scores_with_a_head_start():
    table = played("roll 1 2 3 4 6 6, bank 1", "classic", "head_start=200")
    rows = sheet(table)
    assert [row.label for row in rows] == ["start", "1"]
    columns = zip(*(row.cells for row in rows), strict=True)
    assert [sum(int(cell.text) for cell in each if cell) for each in columns] == [100, 200]
    assert list(scores(table)) == [100, 200]
