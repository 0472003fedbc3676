"""A finished game keeps its names, but the scoreboard and the tally follow a new one."""


def test_the_scoreboard_and_the_tally_show_one_person(house):
    ann = house.host("Ann")
    bob = house.join(ann, "Bob")
    ann.hear("Bob")
    ann("start;auto"), bob("auto")
    for keyboard in ann, bob:
        keyboard.until(lambda keyboard=keyboard: keyboard.session.over)
    winner = ann.room.table.state.winners[0]
    [renaming] = [each for each in (ann, bob) if winner in each.room.status.mine]
    renaming("name Zed")
    for keyboard in ann, bob:
        keyboard.hear("won tonight: Zed 1")
        shown = keyboard.session.view.players[winner]
        assert (shown.name, shown.wins) == ("Zed", 1)
        assert shown.note
    renaming("watch")
    for keyboard in ann, bob:
        keyboard.until(lambda keyboard=keyboard: len(keyboard.room.status.lobby.members) == 1)
        shown = keyboard.session.view.players[winner]
        assert (shown.name, shown.wins) == ("Zed", 1)
