"""Prints the CPU time of a move by the search bot. It runs under any release."""

import random
import time

import ono99core as ono
from ono99core.simulate import get_bot

rules, bot, rng = ono.load_rules("classic"), get_bot("search"), random.Random(1)
times = []
for seed in range(3):
    game, start = ono.Game(rules, 4, seed), time.process_time()
    while not game.over:
        game.play(bot(game.view(game.turn), rng))
    times.append((time.process_time() - start) / game.move_number)
print(sum(times[1:]) / 2)  # The first game warms up.
