"""How a table is found: addresses, room codes and the router."""
