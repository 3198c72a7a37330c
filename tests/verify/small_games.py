"""Rulesets of a few cards, small enough to solve, with what a lemma must allow for or refuse."""

from collections import Counter
from random import Random

from ono99core.rules import rules_from_dict

TABLES = [(2, 1), (2, 1), (2, 2), (2, 2), (3, 1), (3, 1), (4, 1), (2, 3), (3, 2)]
EFFECTS = [
    *("reverse", "discard_copies", "pick_next", "eliminate", "end_turn", {"skip": 1}),
    *({"force": 2}, {"force": 3}, {"lose": 1}, {"gain": 1}, {"others_lose": 1}),
    *({"set": 1}, {"add": "players_in - 3"}, {"add": "1 - owed"}, {"add": "copies - 1"}),
]
BUSTS = [
    *(["end_round"], [{"lose": 1}, "end_round"], [{"lose": 1}, "end_round"], ["eliminate"]),
    *(["eliminate", "end_round"], ["eliminate", "end_game"], [{"lose": 1}], [{"set": 0}], []),
]
EFFECTS_OF_FORMAT_2 = [
    *("sit_out", "go_again", "swap_hands", "reset_cards_laid", {"draw": 1}),
    *({"draw": 1, "who": "next"}, {"draw": 1, "who": "others"}, {"add": "held - 2"}),
    *({"lose": 1, "who": "previous"}, {"lose": 1, "who": "chosen"}, {"gain": 1, "who": "next"}),
    *({"add": "players_present - 3"}, {"add": "players_active - 2"}),
    {"if": "last_card == card", "then": [{"add": -1}]},
]
BUSTS_OF_FORMAT_2 = [
    *(["sit_out"], ["sit_out"], [{"set": 0}, "go_again"], [{"lose": 1}, {"set": 0}]),
    *([{"draw": 1}], [{"lose": 1, "who": "previous"}, "end_round"]),
]
SCORES = [{"score": 1}, {"score": -1}, {"score": 1, "who": "others"}, {"score": 1, "who": "next"}]


def small_game(seed, format):
    """With format 2, about half of them keep the refills that the lemmas about passes need."""
    random = Random(seed)
    pick = random.choice
    players, hand_size = pick(TABLES)
    size = min(8, players * hand_size + random.randint(1, 3 if players * hand_size > 3 else 4))
    data = {
        "players": {"min": pick([2, 2, players]), "max": players},
        "hand_size": hand_size,
        "draw": pick(["after_card", "after_card", "after_turn"]),
        "next_starter": pick(["rotate", "loser"]),
        "total": {"limit": random.randint(1, 5), "floor": pick([0, -2, -4, None])},
        "tokens": pick([{"start": 0}, {"start": 1}, {"start": 1, "eliminated": "at_zero"}]),
        "bust": {"voluntary": random.random() < 0.6, "effects": pick(BUSTS)},
    }
    data["tokens"]["max"], effects = 1, EFFECTS
    if format > 1:
        effects = _add_format_2(data, random)
    if format > 2:
        effects = _add_format_3(data, random, effects)
    data["cards"] = [
        _card(name, count, effects, random)
        for name, count in sorted(Counter(pick("abc") for _ in range(size)).items())
    ]
    return rules_from_dict(data)


def close_game(seed):
    """One round, in which the cards of a pass can just add up to nothing, or to one less."""
    random = Random(seed)
    players, hand_size, spare = random.choice(
        [(2, 1, 3), (2, 1, 4), (3, 1, 3), (2, 2, 3), (3, 1, 4)]
    )
    middle, high = random.choice([(0, 1), (1, 2), (1, 3), (0, 2)])
    gains = [random.choice([0, -1]) - middle * (spare - 1), *[middle] * (spare - 1)]
    gains += [random.choice([middle, high, high]) for _ in range(players * hand_size)]
    cards = [
        {"name": f"c{gain}", "count": count, "effects": [{"add": gain}]}
        for gain, count in Counter(gains).items()
    ]
    twists = ["reverse", "pick_next", "go_again", "swap_hands", {"force": 2}, {"skip": 1}]
    random.choice(cards)["effects"] += random.sample(twists, random.randint(0, 1))
    return rules_from_dict(
        {
            "players": {"min": players, "max": players},
            "hand_size": hand_size,
            "turn_up": random.choice([0, 0, 0, 1]),
            "total": {"limit": random.randint(3, 7)},
            "bust": {"effects": random.choice([["end_game"], ["end_game"], ["eliminate"]])},
            "cards": cards,
        }
    )


def _card(name, count, effects, random):
    pick = random.choice
    card = {"name": name, "count": count, "effects": [{"add": pick([-2, -1, 0, 1, 1, 2, 3])}]}
    card["effects"] += [pick(effects)] * pick([0, 1])
    if random.random() < 0.1:
        card["playable_if"] = pick(["total < 2", "owed == 1", "copies > 1"])
    elif random.random() < 0.15:
        card |= {"choices": [-1, 2], "effects": [{"add": "choice"}]}
    return card


def _add_format_2(data, random):
    """Changes the settings, and returns the effects that a card may then have."""
    pick, effects = random.choice, EFFECTS + EFFECTS_OF_FORMAT_2
    data |= pick(
        [{}, {}, {}, {"draw": "never"}, {"reshuffle": False}, {"draw": "never", "hand_size": "all"}]
    )
    data["turn_up"] = pick([0, 0, 1, 1, "rest"])
    if data["hand_size"] != "all":
        effects = [*effects, "refill"]
        if random.random() < 0.2:
            data["after_card"] = [{"if": "held == 1", "then": [{"others_lose": 1}, "refill"]}]
    if random.random() < 0.4:
        data["bust"]["effects"] = pick(BUSTS_OF_FORMAT_2)
    if data["total"]["floor"] is not None and random.random() < 0.3:
        data["total"]["below_floor"] = "bust"
    if random.random() < 0.15:
        limit, data["total"]["limit"] = data["total"]["limit"], None
        data["after_card"] = [{"if": f"total >= {limit}", "then": ["end_round"]}]
    if random.random() < 0.4:
        data["points"] = pick([{"goal": 1}, {"goal": 2}, {"rounds": 1}, {"rounds": 2}])
        data["bust"]["effects"] = [pick(SCORES), *data["bust"]["effects"]]
        effects = effects + SCORES
    return effects


def _add_format_3(data, random, effects):
    pick, dealt = random.choice, data["hand_size"]
    ways = [{"next_starter": "random"}, {"next_direction": "kept"}]
    ways += [{"reshuffle": "all"}] * 2 if data.get("reshuffle", True) else []
    ways += [{"refill_to": 1}] * 3 if dealt != "all" and dealt > 1 else []
    ways += [{"teams": 2}] * 3 if data["players"]["max"] % 2 == 0 else []
    data |= pick(ways) | pick(ways)
    return [*effects, *[{"add": "1 - stock_size"}] * 3]
