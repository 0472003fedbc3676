"""Finds the best loadouts in an inventory of dice. docs/dice.md explains the method.

It has its own turn graph and induction, for speed. ai/turn builds a graph for each loadout, which
takes 0.26 s of CPU under kcd2 to 4,000. Here one graph serves them all, and the 60,460 loadouts of
20 dice are ranked in 1.7 s. `test_the_search_agrees_with_the_main_turn_graph`, in
tests/ai/loadouts/test_best.py, holds the two to the same values.
"""
