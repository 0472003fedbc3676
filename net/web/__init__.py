"""The page that seats phones at a table: its server, and what each phone is sent."""
