"""What is counted over saved games."""
