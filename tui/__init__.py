"""Everything that a player sees and types."""
