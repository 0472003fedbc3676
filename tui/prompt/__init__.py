"""What is typed in a game: the commands, and what each one does."""
