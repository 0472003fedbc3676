"""One sitting at a keyboard: what is typed, and what comes of it."""
