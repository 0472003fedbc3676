"""Reasons to come back: the lessons and drills, the ladder, and the daily game."""
