"""Every file that is read or written: saves, settings and rules."""
