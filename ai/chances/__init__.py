"""From a position to win chances. They are read from a solved game, or else estimated."""
