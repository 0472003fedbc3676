"""Compiling, threads and arrays: what the heavy calculations share. It knows nothing of Farkle."""
