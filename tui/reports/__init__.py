"""The commands on saves and settings."""
