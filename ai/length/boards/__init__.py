"""The boards that come with the game. A package, so that its files are installed."""
