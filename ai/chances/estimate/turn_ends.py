"""How a turn ends, when it is played for the most worth.

It follows many starts at once through the solver's table of a few hundred stakes, since an estimate
needs it at every turn. ai/turn/flow.py follows one turn through stakes of any size, and
ai/length/score_chain.py a bot's table towards many goals.
"""

from itertools import groupby

import numpy as np

from ai.compute.arrays import Floats, Ints
from ai.solver.turn import FORBIDDEN, Mover

_AT_ONCE = 32  # stakes whose moves are chosen together
_STILL_GOING = 1e-7  # turns are followed until only this share of them goes on


def turn_ends(player: Mover, banks: Floats, throws: Floats, stakes: Ints, node: int) -> Floats:
    """[start, n]: the chance of banking n steps, and last of a winning hand. The rest is a farkle.

    Each start is a throw of this node's dice, at one of `stakes`. `banks` and `throws` are what
    `work_back` takes and gives.
    """
    top, nodes = len(banks) - 1, len(player.graph.nodes)
    # `flow` is by [stake, node, whether banked], and its last cells are for a winning hand.
    flow = np.zeros(((top + player.reach(top) + 2) * nodes * 2, len(stakes)))
    flow[(stakes * nodes + node) * 2, range(len(stakes))] = 1
    by_stake = flow.reshape(-1, nodes, 2, len(stakes))
    for graph, run in groupby(range(int(stakes.min()), top), lambda n: player.graph_at(top - n)):
        throw, gains, alike = graph.throws, graph.steps(top + 1), np.array(list(run))
        by_a_hand = graph.wins & (graph.points != graph.room)  # and not by landing on the target
        leads, kinds = np.unique(
            np.where(by_a_hand, -1, gains * nodes + graph.leads_to), return_inverse=True
        )
        cells, moves = (2 * leads[:, None] + (0, 1)).ravel(), np.repeat(leads >= 0, 2) * 2 * nodes
        for first in range(0, len(alike), _AT_ONCE):
            block = alike[first : first + _AT_ONCE]
            if by_stake[block[0] : top, :, 0].sum() < _STILL_GOING:
                break
            after, to = gains[:, None] + block, graph.leads_to[:, None]
            banking = banks[np.minimum(after, top), player.offers[to]]
            banking[~graph.may_bank] = FORBIDDEN
            throwing = throws[np.minimum(after, top), to]
            worths = np.maximum(banking, throwing)
            if player.rules.exact_finish:
                worths[after == top] = 1
                worths[~graph.fitting((top - block) * graph.step)] = FORBIDDEN
            worths[graph.wins] = 2
            taken, each = graph.preferred(worths), np.arange(len(block))
            chosen = 2 * kinds[taken] + (banking >= throwing)[taken, each]
            places = (each * len(cells) + chosen) * nodes + throw.node[:, None]
            chances = throw.chances[:, None] * (worths > FORBIDDEN)[taken, each]  # or a farkle
            onward = np.bincount(places.ravel(), chances.ravel(), len(block) * len(cells) * nodes)
            by_cell = onward.reshape(len(block), len(cells), nodes)
            for stake, shares in zip(block, by_cell, strict=True):
                flow[cells + stake * moves] += shares @ by_stake[stake, :, 0]
    last = by_stake[top : top + 1 if player.rules.exact_finish else -1].sum(axis=(0, 1, 2))
    return np.vstack([by_stake[:top, :, 1].sum(axis=1), last, flow[-2:].sum(axis=0)]).T
