"""From a position to win chances. Games of more than two are judged from games of two."""
