"""What a player is shown and how what they type is read, for terminal and phone alike."""
