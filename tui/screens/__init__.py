"""Puts a game on a full screen, or tells it in plain lines."""
