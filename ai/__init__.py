"""Bots, solvers, the coach and the simulator."""
