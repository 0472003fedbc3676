"""What a player is shown, as plain data, for terminal and phone alike."""
