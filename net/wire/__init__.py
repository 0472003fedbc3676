"""What both ends agree on: messages, codes, limits and options."""
