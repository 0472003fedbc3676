"""Solving a game for two on the turn graph, under any rules and with any dice, and storing it."""
