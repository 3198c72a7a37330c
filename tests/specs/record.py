"""Records whole games of a shipped ruleset as cases: python -m tests.specs.record NAME

A recording pins what the engine does today. Make one for a new game, and never to mend a failure.
"""

import random
import sys

from ono99core import Game, load_rules
from ono99core.common import data_folder
from ono99core.conformance.clauses import clauses, is_ruling
from tests.specs.layout import cases_text

MOVES_BETWEEN_CHECKS = 25
CARELESSNESS = 0.1


def recorded_game(name, players):
    game, rng = Game(load_rules(name), players, seed=name), random.Random(f"{name}:{players}")
    steps = [{"new_game": {"players": players, "seed": name}, "expect": summary(game)}]
    while not game.over:
        start = game.move_number
        while not game.over and game.move_number < start + MOVES_BETWEEN_CHECKS:
            view = game.view(game.turn)
            is_careful = view.safe_moves and rng.random() > CARELESSNESS
            game.play(rng.choice(view.safe_moves if is_careful else view.legal_moves))
        steps.append({"moves": list(game.moves[start:]), "expect": summary(game)})
    # Any of classic's rulings may bear on a whole game.
    rulings = list(filter(is_ruling, clauses())) if name == "classic" else []
    return {
        "name": f"{players}-players",
        "clauses": ["L5.1", "L5.5", "P8", *rulings],
        "recorded": True,
        "steps": steps,
    }


def summary(game):
    if game.over:
        return {"over": True, "winners": list(game.winners)}
    position = game.position()
    keys = ("total", "turn", "direction", "owed", "tokens", "hands", "points", "sitting_out")
    return {key: position[key] for key in keys if key in position}


def record(name):
    fewest, *larger = load_rules(name).table_sizes
    sizes = [fewest, *[size for size in larger if size >= 4][:1]]
    text = cases_text(
        [recorded_game(name, players) for players in sizes],
        description="Whole games, recorded from this project's engine with moves made at random.",
        ruleset=name,
    )
    (data_folder("specs") / "cases" / f"recorded-{name}.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for shipped in sys.argv[1:]:
        record(shipped)
