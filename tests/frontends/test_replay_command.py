import json
from pathlib import Path

import pytest

import ono99core as ono
from ono99core.frontends.cli import replay
from tests.support import CLASSIC, play_on


@pytest.mark.parametrize(
    ("moves", "notes", "options", "viewer"),
    [
        (10, {}, [], None),
        (10, ["witness"], [], None),
        (10, {}, ["--seat", 1], 1),
        (10, {}, ["--all-hands"], ono.REFEREE),
        (10, {"witness": "a claim"}, [], ono.REFEREE),
        (2000, {}, [], ono.REFEREE),
        (2000, {}, ["--seat", 0], 0),
        (0, {}, [], None),
    ],
)
def test_hands_are_hidden_while_the_game_can_go_on(
    ono99, monkeypatch, moves, notes, options, viewer
):
    monkeypatch.setattr(replay, "_MOVES_AT_A_TIME", 5)
    game = play_on(ono.Game(CLASSIC, 2, seed=1), moves=moves)
    game.notes = notes
    Path("game.json").write_text(game.to_json())
    events = game.events(seat=viewer)
    told = json.loads(ono99("replay", "game.json", "--json", *options).stdout)
    assert told["events"] == [event.to_dict() for event in events]
    assert (told["moves"], told["over"]) == (list(game.moves), moves == 2000)
    text = ono99("replay", "game.json", *options).stdout
    assert all(ono.describe(event) in text for event in events if event.type == "dealt")
