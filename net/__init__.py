"""Tables shared over a network."""
