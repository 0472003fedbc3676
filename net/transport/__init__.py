"""Links that carry bytes: ports, certificates and TLS."""
