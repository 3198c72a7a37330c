"""What either table says of a move, before and after it, is held against the game itself."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ono99core as ono
from ono99core.engine import outcome_phrase
from ono99core.frontends.hand import label_hand
from ono99core.frontends.terminal.screens import PlainScreen
from ono99core.frontends.web.scene import scene_of
from ono99core.verify.strategies import rulesets
from tests.support import after, at

AMOUNT = re.compile(r"(?:(.+) )?(lose|gain|score|draw)s? (-?\d+)(?: to (\d+))?(?: tokens?)?")
TURNS_TO_COME = "skips|next owes|next player|picks next|next turn|go again|another turn|reverses"


def names_for(game):
    return [f"Bot {seat}" for seat in range(game.players)]


def offered(scene):
    present = {seat["number"] for seat in scene["seats"] if seat["isIn"] and not seat["sitsOut"]}
    return {
        option["move"] + suffix: option
        for card in scene["hand"]
        for option in card["options"]
        for suffix in ([f"@{n}" for n in present - {scene["seat"]}] if option["question"] else [""])
    }


def check_offers(game, scene):
    """Every move that is offered is legal, and one that is not leads where an offered one does."""
    moves = {"stuck"} if scene["stuck"] else set(offered(scene))
    assert moves <= set(game.legal_moves())
    for left_out in set(game.legal_moves()) - moves:
        (twin,) = (move for move in moves if move.split("@")[0] == left_out.split("@")[0])
        assert after(game.copy(), twin).position() == after(game.copy(), left_out).position()
    assert sum(card["copies"] for card in scene["hand"]) == len(game.hands[game.turn])


def check_label(before, game, move, option, events):
    mover, notes, seats = before.turn, option["notes"].split(", "), range(game.players)
    changes = {
        "gain": [game.tokens[seat] - before.tokens[seat] for seat in seats],
        "lose": [before.tokens[seat] - game.tokens[seat] for seat in seats],
        "score": [game.points[seat] - before.points[seat] for seat in seats],
        "draw": [sum(e.type == "drew" and e.seat == seat for e in events) for seat in seats],
    }
    others, told = [seat for seat in before.players_in if seat != mover], set()
    groups = {None: [mover], "others": others, "chosen": [events[0].target]}
    groups |= {name: [seat] for seat, name in enumerate(names_for(game))}
    for who, verb, least, most in (m.groups() for note in notes if (m := AMOUNT.fullmatch(note))):
        told.add((who, verb))
        if not (who or "").startswith("maybe"):
            low, high = sorted(
                [int(least), int(most or 0) * (-1 if "-" in least else 1) or int(least)]
            )
            fitting = [s for s in groups.get(who, others) if low <= changes[verb][s] <= high]
            assert len(fitting) == (len(groups[who]) if who in groups else int(who.split()[0]))
    is_in, is_sure = mover in game.players_in, "maybe" not in option["notes"]
    goes_on = not game.over and game.round == before.round
    facts = {
        "you win": mover in game.winners,
        "you lose the game": game.over and mover not in game.winners,
        "you are out": not is_in and not game.over,
        "swaps hands": any(event.type == "hands_swapped" for event in events),
    }
    for note, is_so in facts.items():
        assert (note in notes) == is_so or (is_so and not is_sure), note
    assert "ends the round" not in notes or game.round > before.round
    assert goes_on or not re.search(TURNS_TO_COME, re.sub("maybe [^,]*", "", option["notes"]))
    for verb in ("gain", "lose", "score") if is_in and is_sure else ():
        change = changes[verb][mover]
        assert ((None, verb) in told) == (change != 0 if verb == "score" else change > 0)
    assert option["total"] == events[0].outcome.attempted_total
    assert (option["kind"] == "bust") == events[0].bust
    if option["kind"] == "safe":
        sign = -1 if game.rules.points and game.rules.points.winner == "fewest" else 1
        assert changes["lose"][mover] <= 0
        team = [s for s in seats if game.rules.team_of(s) == game.rules.team_of(mover)]
        assert sign * sum(changes["score"][s] for s in team) >= 0 or mover in game.winners


def check_news(before, game, scene):
    lines = [line for line in scene["log"] if line["move"] == game.move_number]
    if len(lines) == len(scene["log"]) == 60:
        return  # The move has more to tell than the log keeps.
    text, tokens, points = "\n".join(line["text"] for line in lines), {}, {}
    for seat, number in re.findall(r"Bot (\d+) (?:lost|gained) .* leaving (\w+)", text):
        tokens[int(seat)] = 0 if number == "none" else int(number)
    for seat, number in re.findall(r"Bot (\d+) went (?:up|down) .* to (-?\d+)", text):
        points[int(seat)] = int(number)
    for told, old, new in (
        (tokens, before.tokens, game.tokens),
        (points, before.points, game.points),
    ):
        assert told == {seat: now for seat, now in enumerate(new) if now != old[seat]}
    clause = lines[0]["text"].partition("; that ")[2]
    assert not re.search("point|token|draws|deals|swaps|ends the (round|game)|out of", clause)
    if game.over or game.round > before.round:
        assert not re.search(TURNS_TO_COME, clause)
    title = (scene["moment"] or {}).get("title")
    if title in ("Token lost", "Out!"):
        assert tokens.get(before.turn, 0) < before.tokens[before.turn] or title == "Out!"
        assert (title == "Out!") == (before.turn not in game.players_in)
    if "passed" in lines[0]["text"]:
        assert (lines[0]["kind"], tokens, points, title) == ("played", {}, {}, None)


def play_and_check(game, seed, moves, terminal_output=None):
    rng, names, log = Random(seed), names_for(game), []
    while not game.over and game.move_number < moves:
        view, before = game.view(game.turn), game.copy()
        scene = json.loads(json.dumps(scene_of(game, game.turn, names)))
        check_offers(game, scene)
        move = rng.choice(sorted(offered(scene)) or ["stuck"])
        heard = len(game.events())
        game.play(move)
        if option := offered(scene).get(move):
            check_label(before, game, move, option, game.events(heard))
            if terminal_output:
                check_terminal_label(view, names, move, option, terminal_output)
        scene = scene_of(game, None, names)
        check_news(before, game, scene)
        tops = [card["face"]["name"] for card in scene["discards"]][-1:]
        assert tops == list(game.discards[-1:]) or "stuck" in game.moves
        assert bool(scene["ending"]) == game.over
        log = [line["text"] for line in scene["log"] if line["move"] == game.move_number]
    return log


def check_terminal_label(view, names, move, option, output):
    cards = [card for card in label_hand(view, names) if card.name == re.split("[:@]", move)[0]]
    PlainScreen(names).show_table(view, {"a": cards[0]})
    line = output().out.splitlines()[-1]
    if len(cards[0].options) <= 4:
        made = f"{option['total']} BUST" if option["kind"] == "bust" else f"makes {option['total']}"
        notes = option["notes"].upper() if option["kind"] == "costly" else option["notes"]
        assert ", ".join(filter(None, [made, notes])) in line


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_both_tables_tell_the_truth_of_a_shipped_game(name, ono99, capsys):
    rules = ono.load_rules(name)
    game = ono.Game(rules, rules.table_sizes[-1], 1)
    last_lines = play_and_check(game, 1, 90, capsys.readouterr)
    Path("game.json").write_text(game.to_json())
    shown = ono99("play", "--resume", "game.json", "--humans", 0, "--bot", "safe")
    assert shown.stdout.splitlines()[1 : 1 + len(last_lines)] == last_lines
    assert shown.stdout.endswith("won the game.\n")


@settings(max_examples=30)
@given(rulesets(format=3), st.integers(0, 99))
def test_the_truth_is_told_of_any_ruleset_and_every_event_has_words(rules, seed):
    play_and_check(game := ono.Game(rules, rules.table_sizes[-1], seed), seed, 20)
    for event in game.events(seat=0):
        assert ono.describe(event, language="eo") != ono.describe(event)


@pytest.mark.parametrize(
    ("name", "hands", "position", "move", "title", "lines"),
    [
        (
            "knockout-99",
            [["5"], [], ["5"]],
            {"total": 99, "sitting_out": [1]},
            "stuck",
            "Stuck!",
            ["Bot 0 had no card to play at 99: bust.", "Bot 2 went up 1 point, to 1."],
        ),
        (
            "boom-o",
            [["skip"], ["5"], ["5"]],
            {},
            "skip",
            "2 players pay",
            ["Bot 0 played skip: the total stays at 0; that skips 1 player."],
        ),
        (
            "jubilee",
            [["red 2"], ["joker"]],
            {},
            "stuck",
            None,
            ["Bot 0 had no card to play, and passed."],
        ),
    ],
)
def test_a_move_is_headlined_as_it_went(name, hands, position, move, title, lines):
    game = after(ono.Game.at(ono.load_rules(name), {"hands": hands, **position}), move)
    scene = scene_of(game, 0, names_for(game))
    assert (scene["moment"] or {}).get("title") == title
    assert [line["text"] for line in scene["log"]][: len(lines)] == lines


def test_draws_are_told_by_the_number_when_a_card_causes_them():
    game = after(at(ono.load_rules("boom-o"), "hold / 5 / 5 10"), "hold")
    log = scene_of(game, None, names_for(game))["log"]
    told = [line["text"] for line in log if line["kind"] == "drew"]
    assert told == ["Bot 0 drew 7 cards.", "Bot 1 drew 6 cards.", "Bot 2 drew 5 cards."]


def test_every_field_of_an_outcome_has_a_phrase_of_its_own():
    fields = set(ono.Outcome._fields) - {"total", "attempted_total", "bust", "format"}
    assert len({outcome_phrase(field, 1) for field in fields} - {None}) == len(fields)
    assert outcome_phrase("reversed", False) == "does not reverse play"
    assert outcome_phrase("lost", 0) == "costs 0 tokens"
    assert outcome_phrase("next_scored", -1) == "costs the next player 1 point"
    assert outcome_phrase("total", 1) is None
