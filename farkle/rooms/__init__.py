"""Keeps a game moving: throws the dice, asks the bots and runs the clock."""
