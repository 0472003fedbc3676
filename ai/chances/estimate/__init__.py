"""Win chances at a table that is not solved: the players race, in their order of play."""
