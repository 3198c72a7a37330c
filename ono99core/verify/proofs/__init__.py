"""What holds in every game, shown by running the rules on symbols."""
