"""Finds the best loadouts in an inventory of dice. docs/dice.md explains the method."""
