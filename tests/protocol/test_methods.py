"""What the conformance cases leave out: the additions of `ono99 engine`, and bad params."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ono99core import Game, load_rules, rulebook
from ono99core.protocol import RpcError, Server, methods
from tests.conformance.suite import JSON

NEW = {"ruleset": "classic", "players": 2, "seed": 7, "dealer": 1, "shuffles": [["9", "8"]]}
GOOD = {
    "check": {"ruleset": {"yaml": "extends: classic"}},
    "setup": {"ruleset": "classic", "position": {"hands": [["2"], ["3"]]}, "seed": 1},
    "new_game": NEW,
    "play": {"seat": 0, "card": "9", "choice": None, "target": None, "move_number": 0},
    "forfeit": {"seat": 0, "game": ""},
    "view": {"seat": 0},
    "events": {"since": 0, "seat": 0, "names": []},
    "load": {"save": "{}"},
    "suggest": {"seat": 0, "bot": "safe", "seed": 1, "language": "eo"},
    "rewind": {"moves": 0},
    "rulebook": {"ruleset": "classic", "markdown": True},
    "notes": {"set": {}},
}


@pytest.fixture
def call():
    server = Server()
    server.call("new_game", NEW)
    return lambda method, /, **params: server.call(method, params)


def refusal(call, method, /, **params):
    with pytest.raises(RpcError) as caught:
        call(method, **params)
    return caught.value


def test_a_frontend_can_play_a_whole_game_as_the_library_does(call):
    game = Game(load_rules("neu"), 3, seed="x")
    state = call("new_game", ruleset="neu", players=3, seed="x")
    while not state["over"]:
        move = call("view", seat=state["turn"])["legal_moves"][-1]
        state = call("play", seat=state["turn"], move=move, move_number=game.move_number)
        game.play(move)
    assert state == {**game.position(), "over": True, "winners": list(game.winners)}
    assert call("save") == json.loads(game.to_json())


def test_games_are_kept_apart_until_closed(call):
    call("new_game", **NEW, game="b")
    call("play", seat=0, card="9", game="b")
    assert (call("state")["total"], call("state", game="b")["total"]) == (0, 9)
    assert call("close", game="b") == {}
    assert refusal(call, "state", game="b").data["code"] == "no_game"


def test_the_number_of_games_is_capped_but_a_game_can_be_replaced(call, monkeypatch):
    monkeypatch.setattr(methods, "MOST_GAMES", 1)
    assert refusal(call, "new_game", **NEW, game="b").data["code"] == "too_many_games"
    assert call("new_game", **NEW)["total"] == 0


def test_a_double_click_is_stale(call):
    call("play", seat=0, card="9", move_number=0)
    error = refusal(call, "play", seat=1, card="8", move_number=0)
    assert (error.code, error.data) == (1, {"code": "stale_move", "params": {"move_number": 1}})


def test_nobody_forfeits_for_another(call):
    assert refusal(call, "play", seat=0, move="forfeit@1").data["code"] == "not_your_seat"


def test_events_come_with_sentences_that_keep_secrets(call):
    call("play", seat=0, card="9")
    told = call("events", since=4, seat=1, names=["Ann", "Bo"])["sentences"]
    assert told == ["Ann played 9: the total is 9.", "Ann drew a card.", "Bo to play."]


def test_a_suggestion_follows_from_the_view_alone_and_changes_nothing(call):
    def suggested(other_hand):
        position = {"hands": [["9", "hold", "2"], other_hand], "total": 92}
        call("setup", ruleset="classic", position=position, seed=other_hand[0])
        return [call("suggest", seat=0, bot=bot, seed=3) for bot in ("random", "search")]

    assert suggested(["3", "3"]) == suggested(["99", "-10"])
    hint = call("suggest", seat=0, bot="greedy")
    assert hint == {"move": "2", "sentence": "That move makes 94."}
    assert call("view", seat=0)["move_number"] == 0


def test_a_suggestion_is_only_for_the_mover_and_runs_no_code(call):
    assert refusal(call, "suggest", seat=1).data["code"] == "not_your_turn"
    assert refusal(call, "suggest", seat=0, bot="json:dumps").data["code"] == "bad_bot"


@pytest.mark.parametrize("notes", [{"users": ["Ann"]}, None, [1.5]])
def test_notes_outlast_a_rewind_and_a_save(call, notes):
    start = call("state")
    assert (call("notes"), call("notes", set=notes)) == ({"notes": {}}, {"notes": notes})
    call("play", seat=0, card="9")
    assert refusal(call, "rewind", moves=2).data["params"] == {"least": 0, "most": 1}
    assert call("rewind", moves=0) == start
    call("load", save=call("save"), game="b")
    assert call("notes", game="b") == {"notes": notes}


def test_the_rulebook_is_the_librarys(call):
    assert call("rulebook", ruleset="neu", markdown=True) == {
        "text": rulebook(load_rules("neu"), markdown=True)
    }


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        ("play", {"seat": 0, "card": "x"}, "Ĉi tiu ludo ne havas la karton 'x'."),
        ("suggest", {"seat": 1}, "Ne estas via vico: ludanto 0 devas movi."),
        ("new_game", {**NEW, "players": 1}, "Ĉi tiu ludo bezonas de 2 ĝis 8 ludantojn."),
        ("check", {"ruleset": {"yaml": "["}}, "La regularo havas eraron."),
        ("load", {"save": "{}"}, "Tio ne estas konservita ludo, aŭ ĝi estas difektita."),
        ("close", {"game": "b"}, "Neniu ludo estas komencita."),
    ],
)
def test_a_refusal_is_in_the_language_asked_for(call, method, params, message):
    english, error = (refusal(call, method, **params, language=code) for code in ("en", "eo"))
    assert error.message == message
    assert error.data == {**english.data, "english": english.message}
    assert english.message == refusal(call, method, **params).message


def test_games_from_one_text_share_its_ruleset():
    server = Server()
    for key in "ab":
        server.call("new_game", {**NEW, "ruleset": {"yaml": "extends: classic"}, "game": key})
    assert server._games["a"].rules is server._games["b"].rules


def test_a_save_loads_as_text_too(call):
    state = call("play", seat=0, card="9")
    assert call("load", save=json.dumps(call("save")), game="b") == state


def test_a_rulesets_problems_have_their_places(call):
    error = refusal(call, "check", ruleset={"yaml": "extends: classic\nhand_sise: 3"})
    (problem,) = error.data["problems"]
    assert (error.code, problem["code"], problem["line"]) == (2, "unknown_key", 2)


def test_no_request_reads_a_file(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "house.yaml"
    path.write_text("extends: classic")
    for name in (str(path), path.name):
        assert refusal(call, "check", ruleset=name).data["code"] == "bad_ruleset"
        for ruleset in ({"yaml": f"extends: {name}"}, {"extends": name}):
            assert refusal(call, "check", ruleset=ruleset).data["code"] == "invalid_ruleset"


@pytest.mark.parametrize(
    ("method", "params", "told"),
    [
        ("play", {"card": "9"}, "needs the param 'seat'"),
        ("play", {"seat": 0}, "either 'card'"),
        ("play", {"seat": 0, "card": "9", "move": "9"}, "either 'card'"),
        ("play", {"seat": 0, "card": 9}, "'card' must be a string"),
        ("play", {"seat": False, "card": "9"}, "'seat' must be an integer"),
        ("play", {"seat": None, "card": "9"}, "'seat' must be an integer"),
        ("play", {"seat": 0, "crad": "9"}, "did you mean 'card'?"),
        ("state", {"games": {}}, "unknown param 'games'"),
        ("hello", {"game": "b"}, "unknown param 'game'"),
        ("state", {"language": 1}, "'language' must be a string"),
        ("events", {"seat": "me"}, "referee"),
        ("events", {"names": [1]}, "must be a string"),
        ("new_game", {**NEW, "game": "x" * 201}, "at most 200"),
    ],
)
def test_bad_params_are_named(call, method, params, told):
    error = refusal(call, method, **params)
    assert error.code == -32602
    assert told in error.message


@given(st.sampled_from([(m, key) for m, params in GOOD.items() for key in params]), JSON)
def test_any_param_gives_a_result_or_a_refusal_that_changes_nothing(place, garbage):
    (method, key), server = place, Server()
    server.call("new_game", NEW)
    before = server.call("save")
    with suppress(RpcError):
        json.dumps(server.call(method, {**GOOD[method], key: garbage}))
        return
    assert server.call("save") == before
