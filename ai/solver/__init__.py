"""Solving a whole game on the turn graph, under any rules and with any dice, and storing it."""
