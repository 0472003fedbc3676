"""Solves two-player games by value iteration. docs/solver.md has the mathematics."""
