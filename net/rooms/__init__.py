"""Joins the host's and the guest's logic to sockets and the disk."""
