"""The strategy lab: simulated games, and the exact length of a game."""
