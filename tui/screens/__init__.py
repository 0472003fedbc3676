"""Draws a game."""
