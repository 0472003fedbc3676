"""What scores, and how likely it is."""
