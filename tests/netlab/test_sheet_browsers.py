"""A score sheet's main path in all three engines, with nothing typed at the host."""

import pytest

from tests.kit import scores
from tests.net.players import eventually
from tests.netlab.pips import read_dice
from tests.netlab.webdriver import DRIVERS, phone_in

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("engine", DRIVERS)
def test_a_sheet_is_set_up_thrown_on_and_corrected(lab, engine, tmp_path):
    host = lab.player("Host", "lan").run("score", "--web")
    with phone_in(f"{lab.name}_lan2", engine) as phone:

        def fill(box, text):
            field = phone.find(box)
            phone.call(field + "/clear", {})
            phone.call(field + "/value", {"text": text})
            phone.tap(f"label:has({box}) + button:enabled")

        phone.open(host.expect(r"Web: (http://192\.168\.\S+)")[1])
        for name in ("Ann", "Bob"):
            fill("#add-name", name)
        phone.tap("#mend summary")
        phone.tap("#mend .chooser button:nth-child(2):enabled")
        phone.screenshot().save(tmp_path / "set up.png")
        fill("#goal", "3000")
        phone.tap("#roll:enabled")
        for face in "123456":
            phone.tap(f"#keys [data-face='{face}']")
        meant, drawn = read_dice(phone, "#keys .die", picture := tmp_path / "faces.png")
        assert drawn == meant == [1, 2, 3, 4, 5, 6], f"see {picture}"
        phone.tap("#thrown:enabled")
        phone.tap("#dice [data-face='5']:enabled")
        phone.tap("#bank:enabled")
        phone.tap("#farkle:enabled")
        phone.find("#sheet .bad")
        assert scores(host.table) == [50, 0]

        phone.tap("[aria-label='Ann, round 1: 50']")
        fill("#right", "450")
        eventually(lambda: phone.texts("#sheet tfoot td") == ["450", "0"])
        assert (scores(host.table), host.table.state.rules.target) == ([450, 0], 3000)
        assert phone.errors == []
