"""`farkle rules edit`: building a set of house rules, and seeing what they do."""
