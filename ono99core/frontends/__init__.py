"""Ways to use the core: the command line, the terminal table, the web and PettingZoo."""
