"""Who may come in, with no I/O."""
