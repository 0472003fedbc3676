"""Advice on a throw, and the review of a game."""
