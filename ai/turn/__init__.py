"""One turn, played for points, with no compiler."""
