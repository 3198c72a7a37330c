"""Searches for real games that show something. Failing to find one proves nothing."""
