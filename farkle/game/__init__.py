"""A game as a list of moves, and the one function that applies them."""
