"""The shape of a solved two-player game, and reading it with numpy alone."""
