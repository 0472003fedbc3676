"""The host's logic, with no I/O."""
