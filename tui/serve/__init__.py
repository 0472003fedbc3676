"""`farkle serve`: joins the server to the bots and the coach, which work in other processes."""
