"""Plays one batch of games between bots."""
