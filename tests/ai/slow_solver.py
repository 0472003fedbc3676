"""A solver for any number of players that learns the rules only by calling `apply`.

It prunes nothing. A pool is what is about to be thrown: which dice, the sets that may grow, and how
many throws are used. A worth is every seat's chance, and the mover picks by their own.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import factorial, gcd, prod

import numpy as np

from farkle import Bank, IllegalAction, Keep, Roll, apply, legal_actions
from farkle.game.actions import Farkle, Take
from farkle.game.state import changed
from farkle.rulebook.dice import SIDES

REFUSED = -1  # the worth of a move that may not be made


def pool_of(state):
    return state.in_play, state.sets, state.throws_used


def holding(state, pool):
    dice, sets, used = pool
    aside = tuple(die for die in range(state.rules.dice) if die not in dice)
    return changed(state, dice_left=len(dice), aside=aside, sets=sets, throws_used=used)


def throws(state):
    """Every throw that can come, with its chance."""
    left = state.dice_left
    if not state.player.loadout:
        for dice in combinations_with_replacement(range(1, 7), left):
            yield (
                Roll(dice),
                factorial(left) / prod(map(factorial, Counter(dice).values())) / 6**left,
            )
        return
    for sides in product(*(zip(SIDES, die.chances, strict=True) for die in state.dice_in_play)):
        if chance := prod(chance for _, chance in sides):
            yield Roll([side for side, _ in sides], state.in_play), chance


@lru_cache(maxsize=1024)
def offers(state):
    """The options of a throw that is due: (gain, next pool, may it be banked).

    An option that wins the game has no pool.

    Gives a way to get each; and for each kind of throw, the places of its options (-1 is the
    farkle) and its chance.
    """
    chances, examples = Counter(), {}
    # With a throw to spare, even the last throw's keeps show where they lead.
    spare = state.rules.throws and state.rules.throws + 1
    state = changed(state, rules=replace(state.rules, opening=0, bank_minimum=0, throws=spare))
    for roll, chance in throws(state):
        thrown, offered = apply(state, roll)[0], set()
        legal = legal_actions(thrown)
        for move in legal:
            if isinstance(move, Keep):
                after, bank = apply(thrown, move)[0], Bank(move.dice, move.which)
                goes_on = after.stake, pool_of(after), bank in legal
                offered.add(option := (0, None, True) if after.over else goes_on)
                examples[option] = thrown, bank
        chances[frozenset(offered)] += chance
    places = {option: n for n, option in enumerate(examples)}
    rows = [[places[option] for option in kind] or [-1] for kind in chances]
    most = max(map(len, rows))
    return examples, np.array([(row * most)[:most] for row in rows]), np.array([*chances.values()])


def banking(start, stake, example):
    """The state after a bank; None if it is refused."""
    thrown, move = example
    keys = "showing", "which", "dice_left", "aside", "sets", "throws_used"
    dice = {key: getattr(thrown, key) for key in keys}
    try:
        return apply(changed(start, stake=stake, **dice), move)[0]
    except IllegalAction:
        return None


class Turn:
    """The turns of one seat, with some room left under an exact finish. A node is (stake, pool)."""

    def __init__(self, first, seat, room, entries, cap):
        self.first = changed(first, rules=replace(first.rules, pits=()))
        self.seat, self.room, self.cap = seat, room, cap
        nodes, banks, waiting = {}, {}, [node for node in entries if not room or node[0] < room]
        while waiting:
            stake, pool = node = waiting.pop()
            if node not in nodes and not 0 < first.rules.throws == pool[2]:
                examples, *picks = offers(holding(self._start(stake), pool))
                nodes[node] = (
                    [self._option(stake, *each, banks) for each in examples.items()],
                    *picks,
                )
                waiting += [after for after, _ in nodes[node][0] if after]
        self.nodes = dict(sorted(nodes.items(), reverse=True))
        self.banks = dict(sorted(banks.items(), key=lambda bank: bank[0][0]))

    def _start(self, stake):
        """A state with nothing at stake, but with the room that this stake would leave."""
        score = self.first.rules.target - self.room + stake if self.room else 0
        players = tuple(changed(each, score=score, opened=True) for each in self.first.players)
        return changed(self.first, players=players, seat=self.seat)

    def _option(self, stake, option, example, banks):
        """The node that a keep leads to, and the key of its bank, if there is one."""
        gain, pool, _ = option
        if not pool:
            return None, None
        held, rules = min(stake + gain, self.cap), self.first.rules
        if not banking(self._start(stake - rules.bank_minimum), rules.bank_minimum, example):
            return (held, pool), None
        key = held, (len(pool[0]), pool[1]) if rules.piggyback else None
        if held < self.cap:
            banks[key] = stake, example
        return (held, pool), key

    def endings(self, state):
        """The states after a farkle and after each bank, as far as the first outright win."""
        ends = [apply(state, Farkle())[0]]
        for stake, example in self.banks.values():
            ends.append(after := banking(state, stake, example))
            if after and after.winners == (state.seat,):
                break
        return ends

    def play(self, farkle, banks):
        """Each node's worth, in many positions at once."""
        won, banks = np.zeros_like(farkle), dict(zip(self.banks, banks, strict=True))
        won[:, self.seat], refused = 1, np.full_like(farkle, REFUSED)
        worths = dict.fromkeys(self.nodes, farkle) | {None: won}

        games = np.arange(len(farkle))

        def throw(node):
            options, picks, chances = self.nodes[node]
            thrown = np.array([*(worths.get(after, refused) for after, _ in options), farkle])
            banked = np.array([*(banks.get(k, won) if k else refused for _, k in options), refused])
            keeps = np.where((banked > thrown)[..., self.seat, None], banked, thrown)
            best = keeps[..., self.seat][picks].argmax(axis=1)
            keeps = np.where(keeps == REFUSED, farkle, keeps)  # chosen only if nothing is legal
            played = keeps[picks[np.arange(len(picks))[:, None], best], games]
            return (chances @ played.reshape(len(picks), -1)).reshape(farkle.shape)

        at_the_cap, change = [node for node in self.nodes if node[0] == self.cap], 1
        while at_the_cap and change > 1e-12:  # keeps that can't be banked lead from cap to cap
            before = [worths[node] for node in at_the_cap]
            worths.update((node, throw(node)) for node in at_the_cap)
            gains = np.subtract([worths[node] for node in at_the_cap], before)
            change = np.abs(gains[..., self.seat]).max()
        for node in self.nodes:
            worths[node] = throw(node)
        return np.array([worths[node] for node in self.nodes])


class SlowSolver:
    """Value iteration over every position that can follow `start`. A bank of `cap` is a win."""

    def __init__(self, start, cap):
        self.start, self.cap, self.entries = start, cap, self._entries(start, cap)
        self.turns, self.ends, waiting = {}, {}, [start]
        while waiting:
            state = waiting.pop()
            if not state.over and (position := self._position(state)) not in self.ends:
                self.ends[position] = self._turn(position).endings(position)
                waiting += filter(None, self.ends[position])
        self.slots, size = {}, 0  # each position's first place in `worths`, which is by node
        for position in self.ends:
            self.slots[position], size = size, size + len(self._turn(position).nodes)
        self.worths = np.full((size, len(start.players)), 1 / len(start.players))
        self.cycles = False  # as the best replies of more than two players may
        # Nothing follows from a later stage to an earlier one, so each can settle in its turn.
        for stage in sorted({self._stage(state) for state in self.ends}, reverse=True):
            self._settle([state for state in self.ends if self._stage(state) == stage])
        self.values = {state: self.chance(state, state.seat) for state in self.ends}

    def knows(self, state):
        return self._position(state) in self.ends

    def chance(self, state, seat):
        """A seat's, where no dice are showing."""
        if state.over:
            return (seat in state.winners) / len(state.winners)
        return max(self.worths[self._choices(state)], key=lambda worth: worth[state.seat])[seat]

    def best_reply(self, state, chances):
        """Every seat's chance as a turn starts, if `chances(state)` gives them for when it ends."""
        position, seats = self._position(state), range(len(state.players))
        turn = self._turn(position)
        known = np.tile(np.eye(len(seats))[state.seat], (len(turn.banks) + 1, 1, 1))
        for row, end in enumerate(self.ends[position]):
            if end and end.over:
                known[row] = [self.chance(end, seat) for seat in seats]
            else:
                known[row] = chances(end) if end else REFUSED
        worths = turn.play(known[0], known[1:])[:, 0]
        choices = np.subtract(self._choices(state), self.slots[position])
        return max(worths[choices], key=lambda worth: worth[state.seat])

    @staticmethod
    def _entries(start, cap):
        """The nodes at which a turn may begin."""
        pools, step, waiting = set(), 0, [pool_of(start)] * start.rules.piggyback
        while waiting:
            if (pool := waiting.pop()) not in pools:
                pools.add(pool)
                for seat in range(len(start.players)):
                    far = tuple(changed(each, score=-cap * 100) for each in start.players)
                    for gain, after, _ in offers(
                        holding(changed(start, seat=seat, players=far), pool)
                    )[0]:
                        step = gcd(step, gain)
                        if after:
                            dice, sets, _ = after
                            waiting += [(dice, sets, 0), (tuple(range(len(dice))), sets, 0)]
        firsts = [pool for pool in pools if pool[0] == tuple(range(len(pool[0])))]
        return [(0, pool_of(start)), *product(range(step, cap + 1, step or 1), firsts)]

    def _position(self, state):
        """The start of the turn, with nothing that would only make the positions endless."""
        rules = state.rules
        fresh = changed(self.start, players=state.players, seat=state.seat, closer=state.closer)
        if not state.play_off:
            return changed(fresh, round=state.round if rules.rounds else 1)
        if state.seat == state.play_off[0]:  # those in it are level
            level = tuple(
                changed(each, score=rules.target * (seat in state.play_off))
                for seat, each in enumerate(state.players)
            )
            fresh = changed(fresh, players=level)
        return changed(fresh, round=rules.rounds + 1, play_off=state.play_off)

    def _turn(self, position):
        if (key := (position.seat, position.points_to_go)) not in self.turns:
            self.turns[key] = turn = Turn(self.start, *key, self.entries, self.cap)
            turn.places = {node: n for n, node in enumerate(turn.nodes)}
        return self.turns[key]

    def _choices(self, state):
        """Two places in `worths`: to throw as things stand, and to take any offer instead."""
        position, taken = self._position(state), apply(state, Take())[0] if state.offer else state
        nodes = [(min(each.stake, self.cap), pool_of(each)) for each in (state, taken)]
        return [self.slots[position] + self._turn(position).places[node] for node in nodes]

    def _stage(self, state):
        if state.play_off:
            return (2, -len(state.play_off))
        return (1, state.round, state.seat) if state.rules.rounds else (state.closer is not None,)

    def _settle(self, states):
        groups = defaultdict(list)
        for state in states:
            groups[self._turn(state)].append(state)
        sweeps = [self._sweep(*group) for group in groups.items()]
        changes, two = [2.0], len(self.start.players) == 2
        while changes[-1] > (1e-9 if two else 1e-7):
            changes.append(max([sweep() for sweep in sweeps]))
            if not two and np.argmin(changes) < len(changes) - 15:
                self.cycles = True
                return

    def _sweep(self, turn, states):
        seats, links = range(len(self.start.players)), []
        known = np.zeros((len(turn.banks) + 1, len(states), len(seats)))
        known[..., turn.seat] = 1
        for n, state in enumerate(states):
            for row, end in enumerate(self.ends[state]):
                if end is None or end.over:
                    known[row, n] = [self.chance(end, seat) for seat in seats] if end else REFUSED
                else:
                    links.append((row, n, end.seat, *self._choices(end)))
        rows, columns, mover, fresh, taken = np.array(links, int).reshape(-1, 5).T
        places = np.add.outer(range(len(turn.nodes)), [self.slots[state] for state in states])

        def sweep():
            takes = self.worths[taken, mover] > self.worths[fresh, mover]
            known[rows, columns] = self.worths[np.where(takes, taken, fresh)]
            change = turn.play(known[0], known[1:]) - self.worths[places]
            self.worths[places] += change
            return np.abs(change).max()

        return sweep
