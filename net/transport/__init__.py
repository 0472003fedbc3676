"""Sockets, certificates, the LAN and the router."""
