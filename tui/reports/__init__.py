"""What the commands that are not games print."""
