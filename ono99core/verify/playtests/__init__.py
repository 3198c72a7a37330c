"""Real games, checked move by move against an independent referee."""
