"""A guest whose computer can call out, but can't be called."""

import pytest

from tests.net.players import assert_one_record, play_out


@pytest.mark.parametrize("verdict", ["drop", "reject with tcp reset"])
@pytest.mark.slow
def test_a_table_is_handed_over_only_through_an_open_firewall(lab, verdict):
    lab("nft-at", "lan2", "add table inet wall")
    lab("nft-at", "lan2", "add chain inet wall in { type filter hook input priority 0; }")
    lab("nft-at", "lan2", f"add rule inet wall in tcp flags & (syn|ack) == syn {verdict}")
    ann = lab.player("Ann", "lan").host("--seats", 3, "--grace", 600)
    bob = lab.player("Bob", "lan2").join(ann.lobby_id)
    cy = lab.player("Cy", "lan").join(ann.lobby_id)
    ann.expect("Farkle, ")

    ann.type("handover Bob")
    outcome = ann.expect("You are still the host.*|becomes the host")[0]
    assert "Bob's computer can't be reached at 192.168.77.11" in outcome
    cy.type("say still here")
    bob.expect("still here")

    lab("nft-at", "lan2", "delete table inet wall")
    ann.type("handover Bob")
    for guest in ann, cy:
        bob.expect(f"{guest.name} is back")
    play_out(ann, bob, cy)
    assert_one_record(bob, ann, cy)
