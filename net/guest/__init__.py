"""The guest's logic, with no I/O."""
