"""What keeps a screen on, in all three engines, at an address that has no Wake Lock."""

import pytest

from tests.net.players import eventually
from tests.netlab.webdriver import DRIVERS, phone_in

pytestmark = pytest.mark.slow

CLIP = "document.querySelector('video')"


@pytest.mark.parametrize("engine", DRIVERS)
def test_after_a_tap_the_clip_keeps_playing(lab, engine):
    ann = lab.player("Ann", "lan").run("score", 4000, "--player", "Ann", "--player", "Bob", "--web")
    with phone_in(f"{lab.name}_lan2", engine) as phone:
        phone.open(ann.expect(r"Web: (http://192\.168\.\S+)")[1])
        assert phone.run("return 'wakeLock' in navigator") is False
        phone.tap("#digits [value='3']")
        phone.find("video")
        phone.run(f"{CLIP}.onseeked = () => (window.rewound = !{CLIP}.paused)")
        state = f"return [{CLIP}.paused, {CLIP}.currentTime, {CLIP}.error?.message]"
        eventually(lambda: phone.run("return window.rewound"), lambda: str(phone.run(state)))
        assert phone.errors == []
