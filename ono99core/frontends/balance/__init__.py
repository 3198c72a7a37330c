"""A balance report for people: in words, in the terminal, and as a page."""
