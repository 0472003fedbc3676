"""What a network table does for each command, whether a keyboard, a guest or a phone gave it.

A handler is found by the type of its first parameter. It raises IllegalAction or BadInput to
refuse, and then must have changed nothing.
"""

from functools import singledispatch
from itertools import zip_longest

from farkle.errors import BadInput, IllegalAction
from farkle.game.state import Player
from farkle.rooms import commands
from farkle.rooms.bot_spec import BotSpec
from farkle.rooms.next_rules import NextRules
from farkle.rooms.pausing import pause_news, paused_after
from farkle.rooms.rivals import own_dice
from farkle.rooms.room import Chat, check_next_game, check_over
from farkle.rooms.status import HINTS_ON
from farkle.rulebook.presets import title
from farkle.storage.catalogue import parse_loadout
from farkle.text import LONGEST_NAME, listed, one_line, or_the_only
from farkle.words.narration import tell_loadout
from net.host.admission import forget_the_absent
from net.host.cohosts import cohosts, put_in_charge
from net.host.core import HostCore
from net.host.own_dice import check_may_bring, note_dice
from net.host.roster import Person, check_brought
from net.wire.copying import rules_from
from net.wire.refusals import WHO_MAY_HOST


@singledispatch
def handle(command: commands.Command, host: HostCore, asker: Person) -> None:
    raise IllegalAction(command.not_here)


def _who(asker: Person) -> str:
    return "The host" if asker.host else asker.name


# Playing.


@handle.register
def _start(command: commands.Start, host: HostCore, asker: Person) -> None:
    if host.games.playing:
        raise IllegalAction("The game has already started.")
    _stop_gathering(host)
    host.deal(command.first)


@handle.register
def _again(command: commands.Again, host: HostCore, asker: Person) -> None:
    target, first = command.target, command.first
    check_over(host.games.running().table)
    coming = _coming(host).after_target(target)  # refuses a target that no game can have
    if not asker.in_charge:
        wish = f"to {target:,}" if target else f"with {first[:LONGEST_NAME]} first" if first else ""
        host.seating.vote(asker, one_line(wish))
        return
    _stop_gathering(host)
    host.next_players(first)  # refuses a wrong name or empty seats, before the target is changed
    if target is not None:
        _change_rules(host, coming)
    _start(commands.Start(first), host, asker)


def _stop_gathering(host: HostCore) -> None:
    """An order to deal ends the wait for guests, unless a guest's copy of a game is on its way."""
    host.succession.expect_nobody()
    host.check_open()


@handle.register
def _pause(command: commands.Pause, host: HostCore, asker: Person) -> None:
    paused = paused_after(command, host.room_record.paused, playing=host.games.playing)
    if paused == host.room_record.paused:
        return
    host.room_record.paused = paused
    host.games.now.run(not host.stopped)
    by_cohost = paused and not asker.host
    host.changed(
        f"{asker.name} has paused the game." if by_cohost else pause_news(paused, in_charge=False)
    )


@handle.register
def _skip(command: commands.Skip, host: HostCore, asker: Person) -> None:
    player = host.games.find(command.name)
    if refusal := host.status.why_not_skip(player.name):
        raise IllegalAction(refusal)
    host.games.running().skip(player)
    host.changed(f"{_who(asker)} has a bot finish {player.name}'s turn.")


# The next game.


@handle.register
def _choose_rules(command: commands.ChooseRules, host: HostCore, asker: Person) -> None:
    picked = NextRules(rules_from(command.rules), target_chosen=not command.preset)
    _change_rules(host, _coming(host).after(picked))


@handle.register
def _set_target(command: commands.SetTarget, host: HostCore, asker: Person) -> None:
    _change_rules(host, _coming(host).after_target(command.points))


@handle.register
def _set_rules(command: commands.SetRules, host: HostCore, asker: Person) -> None:
    _change_rules(host, _coming(host).after_settings(command.settings))


def _coming(host: HostCore) -> NextRules:
    return NextRules(host.games.rules, bool(host.room_record.target_chosen))


def _change_rules(host: HostCore, coming: NextRules) -> None:
    rules, games, everyone = coming.rules, host.games, host.roster.everyone
    if games.playing:
        raise IllegalAction("The rules can be changed before a game or after it.")
    # A bot that brings its own dice gets the set for the new rules. All other dice must suit them.
    rivals = [p for p in everyone if p.bot and p.loadout == own_dice(p.bot, games.rules)]
    dice = {p: own_dice(p.bot, rules) if p in rivals else p.loadout for p in everyone}
    spares = zip_longest(host.room_record.loadouts, host.room_record.badges)
    for loadout, badge in spares:
        check_brought(rules, loadout or (), badge)
    playing = games.next_seated
    # A spectator's must not hold up a change. If they sit down, `make_ready` looks at them.
    for person in [each for each in everyone if each not in playing and not each.only_watches]:
        check_brought(rules, dice[person], person.badge)
    check_next_game(rules, [each.seat_with(dice[each]) for each in playing], games.check_game)
    for rival in rivals:
        rival.loadout = dice[rival]
    games.set_rules(rules)
    host.room_record.target_chosen = coming.target_chosen
    host.changed(f"The next game: {title(rules)}.")


@handle.register
def _set_hints(command: commands.SetHints, host: HostCore, asker: Person) -> None:
    host.games.set_hints(on := commands.switched(command.on, host.games.options.hints))
    host.changed(HINTS_ON if on else "Hints are off.")


# People.


@handle.register
def _say(command: commands.Say, host: HostCore, asker: Person) -> None:
    host.chat.chat(Chat(asker.name, commands.chat_line(command.text)), asker.peer)


@handle.register
def _name(command: commands.Name, host: HostCore, asker: Person) -> None:
    # A rename is a move. Refuse it while a guest may still bring moves that we lack.
    if host.games.playing:
        host.check_open()
    host.seating.rename(asker, command.name)


@handle.register
def _want_seat(command: commands.Sit | commands.Watch, host: HostCore, asker: Person) -> None:
    host.seating.want_seat(asker, isinstance(command, commands.Sit))


@handle.register
def _choose_dice(command: commands.ChooseDice, host: HostCore, asker: Person) -> None:
    if not asker.host:
        check_may_bring(host.games.options, "dice")
    chosen = parse_loadout(command.dice, host.games.rules)
    host.games.equip(asker, chosen, asker.badge)
    note_dice(host.room_record, host.roster)
    dice = tell_loadout(Player(asker.name, loadout=asker.loadout))
    host.changed(f"For the next game, {dice}")


@handle.register
def _add_bot(command: commands.AddBot, host: HostCore, asker: Person) -> None:
    if host.games.playing:
        raise IllegalAction("A bot can sit down before a game or after it, not during one.")
    if not BotSpec.parse(command.bot).may_be_seated(at_the_host=asker.host):
        raise IllegalAction("A bot from a Python file can only be seated at the host's keyboard.")
    try:
        host.check_bot(command.bot)
        host.games.check_seat(host.roster.seat_for(command.bot, host.games.rules))
    except BadInput as error:
        raise IllegalAction(str(error)) from None
    host.seating.seat_bot(command.bot)


@handle.register
def _kick(command: commands.Kick, host: HostCore, asker: Person) -> None:
    person = host.games.find(command.name)
    if refusal := host.status.why_not_remove(person.name, asker.name):
        raise IllegalAction(refusal)
    first = not host.room_record.after_kick
    host.seating.kick(person, _who(asker))
    if first and host.room_record.after_kick:
        host.changed("From now on, anyone new must ask to come in.")


@handle.register
def _lock(command: commands.Lock, host: HostCore, asker: Person) -> None:
    if (on := commands.switched(command.on, host.room_record.locked)) == host.room_record.locked:
        return
    host.room_record.locked = on
    if host.room_record.locked:
        forget_the_absent(host.roster, host.door)
    locked = "The table is locked: nobody new can come in."
    asks = " Anyone new must still ask." if host.room_record.after_kick else ""
    host.changed(locked if host.room_record.locked else f"The table is open again.{asks}")


@handle.register
def _let_in(command: commands.LetIn, host: HostCore, asker: Person) -> None:
    request = host.door.let_in(command.name)
    if request.ask.person:
        host.seating.call_back(request.hello.token)
    host.changed(f"{_who(asker)} lets {request.name} in.")


@handle.register
def _turn_away(command: commands.TurnAway, host: HostCore, asker: Person) -> None:
    host.changed(f"{_who(asker)} turns {host.door.requests.decline(command.name).name} away.")


@handle.register
def _cohost(command: commands.Cohost, host: HostCore, asker: Person) -> None:
    person = host.games.find(command.name)
    if (on := commands.switched(command.on, person.in_charge)) == person.in_charge:
        return
    if refusal := host.status.why_not_cohost(person.name):
        raise IllegalAction(refusal)
    news = put_in_charge(person, on=on)
    # One who steps down is not chosen again, and nor is anyone else in their place.
    host.room_record.no_cohost = not cohosts(host.roster)
    host.changed(news)


@handle.register
def _pass_table(command: commands.PassTable, host: HostCore, asker: Person) -> None:
    if host.on_a_server:
        raise IllegalAction('This table stays on its server. To share running it, type "cohost".')
    heirs = host.briefing.lobby.heirs
    person = host.games.find(or_the_only(command.name, heirs))
    contact = host.succession.contact_of(person.pin)
    if not contact or person.name not in heirs:
        others = f"It could go to {listed(heirs, 'or')}." if heirs else "Nobody here can take it."
        raise IllegalAction(f"{person.name} can't take the table. {WHO_MAY_HOST} {others}")
    host.check_open()
    host.handing.offer(person, contact)
