import itertools
import json
import os
import re
import select
import shutil
import signal
import sys
import threading
import warnings
from pathlib import Path
from types import SimpleNamespace

import pytest

import ono99core as ono
from ono99core.frontends.cli import main
from ono99core.frontends.terminal import savefile, session
from tests.support import CLASSIC, ROOT, after, at, variant

PLAY = ("play", "--seed", 1, "--bot", "greedy")
FIRST_CARD = "a\n"


def saved(name="game.json"):
    return ono.Game.from_json(Path(name).read_bytes())


def resume(ono99, game, typed, *options):
    Path("game.json").write_text(game.to_json())
    return ono99("play", "--resume", "game.json", "--bot", "safe", *options, input=typed)


def test_a_whole_game_through_a_pipe_is_plain_text(ono99):
    result = ono99(*PLAY, input=FIRST_CARD * 500)
    assert result.exit_code == 0
    assert result.stdout.endswith("won the game.\n")
    assert result.stdout.isascii()
    assert "\x1b" not in result.stdout
    assert not list(Path().iterdir())


def test_the_table_shows_what_each_card_would_make(ono99):
    shown = resume(ono99, at(CLASSIC, "9 -10 / 2 / -", total=95, owed=2, direction=-1), "").stdout
    assert "Total: 95. Limit: 99. Round 1, anticlockwise" in shown
    assert "You: 3 tokens; Bot 1: 3 tokens; Bot 2: out." in shown
    assert "to play 2 cards. Your cards:\n  a) 9: 104 BUST, lose 1 token, ends the round\n" in shown
    assert "  b) -10: makes 85\n" in shown


def test_a_card_that_costs_a_token_stands_out_and_every_effect_is_shown(ono99):
    rules = variant("""
        cards:
          x: {count: 2, effects: [discard_copies]}
          y: {count: 1, effects: [add: 1, lose: 1]}
          z: {count: 1, choices: [1, 2, 3, 4, 5], effects: [add: choice, lose: choice // 5]}
    """)
    shown = resume(ono99, at(rules, "x x y z / 2"), "").stdout
    assert "x: makes 0, with its copies\n" in shown
    assert "y: makes 1, LOSE 1 TOKEN\n" in shown
    assert "z: makes 1 to 4, some COST YOU\n" in shown


def test_in_a_large_hand_the_copies_of_a_card_share_a_key(ono99):
    game = at(variant("hand_size: 9\nplayers: {max: 4}"), "2 2 2 10 10 10 10 10 hold / 3")
    shown = resume(ono99, game, "b\n").stdout
    assert "a) 2 (x3): makes 2\n  b) 10 (x5): makes 10\n  c) hold: makes 0\n" in shown
    assert saved().moves[0] == "10"


def test_a_slip_asks_again_and_a_card_is_picked_by_name(ono99):
    shown = resume(ono99, at(CLASSIC, "9 hold / 2"), b"2\nzz\n\n\xff\x1b\nrules\n HOLD \n").stdout
    assert "You do not hold '2'." in shown
    assert "hold: Does nothing." in shown
    assert "Setting up" in shown
    assert "\x1b" not in shown
    assert saved().moves[0] == "hold"


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("a\n", "A"),
        ("d\n7\n-20\n", "Q:-20"),
        ("q\n\nq:20\n", "Q:20"),
        ("5\n0\nbot 2\n", "5@2"),
        ("c@1\n", "5@1"),
        ("forfeit\nno\nforfeit\nyes\n", "forfeit@0"),
    ],
)
def test_choices_and_targets_are_asked_for_and_no_key_is_a_card_s_name(ono99, typed, move):
    resume(ono99, at(ono.load_rules("ninety-nine-taiwan"), "A 5 Q / 2 / 3"), typed)
    assert saved().moves[0] == move


def test_a_key_a_name_and_a_command_may_come_from_another_keyboard(ono99):
    game = at(ono.load_rules("ninety-nine"), "A 2 / 3", owed=2)
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
    resume(ono99, game, "A:11\nforfeit\nyes\n".translate(wide))
    assert saved().moves == ("A:11", "forfeit@0")
    resume(ono99, game, "c\n".translate(wide))
    assert saved().moves == ("2",)


def test_the_table_shows_points_who_sits_out_and_a_swap(ono99):
    rules = variant("""
        draw: never
        total: {limit: none, floor: 0, below_floor: bust}
        tokens: {start: 0}
        points: {goal: 50, rounds: 6}
        cards:
          x: {count: 1, effects: [swap_hands, score: cards_laid]}
    """)
    position = {"hands": [["x", "9"], [], ["2", "3"], ["4"]], "sitting_out": [1], "cards_laid": 3}
    game = ono.Game.at(rules, position | {"points": [1, -2, 30, 0]})
    shown = resume(ono99, game, "x\n2\n").stdout
    assert "Total: 0. Floor: 0. Round 1 of 6, clockwise" in shown
    assert "First to 50; 3 cards laid.\n" in shown
    assert "You: 1 point, 2 cards; Bot 1: -2 points, sitting out; Bot 2: 30 points, 2" in shown
    assert "x: makes 0, score 3, swaps hands\n" in shown
    assert "Swap hands with whom? (2 for Bot 2 or 3 for Bot 3)" in shown
    assert "You swapped hands with Bot 2, giving 9, and taking 2 and 3." in shown


def test_teams_are_named_and_the_table_is_of_a_size_that_they_fill(ono99):
    Path("trios.yaml").write_text("extends: knockout-99\nteams: 3")
    shown = ono99("play", "trios.yaml", "--humans", 4, "--bot", "safe", input="\n").stdout
    assert "Team 1: 0, team 2: 0, team 3: 0; first team to 3.\n" in shown
    assert "Player 3: team 1, 0 points; Bot 4: team 2, 0 points; Bot 5: team 3" in shown


def test_a_stuck_player_presses_enter(ono99):
    shown = resume(ono99, at(ono.load_rules("ono99-1980"), "99 9 / 2", total=95), "\n").stdout
    assert "a) 9: 104 BUST, not allowed\n  b) 99: not allowed now" in shown
    assert saved().moves[0] == "stuck"


def test_a_player_says_the_total_and_the_score_survives_a_save(ono99):
    game = at(CLASSIC, "2 9 -10 / 3", total=90, tokens=[0, 0], owed=3)
    shown = resume(ono99, game, "9\n\n2\nninety\n９２\n9\n", "--say-total").stdout  # noqa: RUF001
    assert "b) 9: Adds 9 to the total.\n" in shown
    assert not re.search("makes|BUST|101", shown)
    assert "Type a whole number" in shown
    assert "Right: 90 + 2 = 92.\n" in shown
    assert saved().moves == ("2",)
    shown = ono99("play", "--resume", "game.json", input="9\n99\n").stdout
    assert "Not quite: 92 + 9 = 101. You said 99.\nYou played 9, making 101: bust." in shown
    assert shown.endswith("the total: 1 of 2 right. To practise:\n  92 + 9 = 101 (you said 99)\n")


def test_each_person_says_their_own_totals_between_the_choice_and_the_seat(ono99):
    game = at(ono.load_rules("ninety-nine-taiwan"), "5 / Q / 3", total=30)
    typed = "\n5\n30\n1\n\nQ\n-20\n\N{MINUS SIGN}10\n"
    resume(ono99, game, typed, "--humans", 2, "--say-total")
    assert saved().moves[:2] == ("5@1", "Q:-20")
    said = {
        seat: (sums[0]["said"], sums[0]["is_right"]) for seat, sums in saved().notes["sums"].items()
    }
    assert said == {"0": (30, True), "1": (-10, False)}
    assert "makes" in ono99("play", "--resume", "game.json", "--no-say-total", input="\n").stdout


def test_damaged_notes_are_named(ono99):
    (game := at(CLASSIC, "2 / 3")).notes = {"humans": 1, "sums": {"0": [3]}}
    assert "delete 'sums' from its 'notes'" in resume(ono99, game, "").stderr


def test_a_resumed_game_goes_on_exactly(ono99):
    ono99(*PLAY, "--humans", 2, "--save", "whole.json", input=FIRST_CARD * 40)
    ono99(*PLAY, "--humans", 2, "--save", "parts.json", input=FIRST_CARD * 10)
    ono99("play", "--resume", "parts.json", input=FIRST_CARD * 20)
    whole, parts = saved("whole.json").moves, saved("parts.json").moves
    assert len(parts) > 20
    assert parts == whole[: len(parts)]


@pytest.mark.parametrize("ending", ["", "quit\n"])
def test_leaving_without_save_keeps_the_game_under_a_free_name(ono99, ending):
    Path("ono99-game-1.json").write_text("mine")
    result = ono99(*PLAY, input=FIRST_CARD + ending)
    assert (result.exit_code, Path("ono99-game-1.json").read_text()) == (0, "mine")
    assert result.stdout.endswith("ono99 play --resume ono99-game-2.json\n")
    assert saved("ono99-game-2.json").move_number == 4


@pytest.mark.parametrize("content", ["", "my essay", '{"kind": "ono99-save", "format": 9}'])
def test_save_never_overwrites_what_it_cannot_read_as_a_save(ono99, content):
    Path("mine").write_text(content)
    result = ono99(*PLAY, "--save", "mine")
    assert (result.exit_code, Path("mine").read_text()) == (2, content)
    assert "will not be overwritten" in result.stderr


@pytest.mark.parametrize(("typed", "advice"), [(5, "play --resume"), (500, "replay")])
def test_save_sets_aside_the_game_that_had_the_name(ono99, typed, advice):
    ono99(*PLAY, "--save", "g.json", input=FIRST_CARD * typed)
    old = Path("g.json").read_bytes()
    shown = ono99(*PLAY, "--save", "g.json", input=FIRST_CARD).stdout
    assert f"another game, which is now in g-1.json: ono99 {advice} g-1.json\n" in shown
    assert (Path("g-1.json").read_bytes(), saved("g.json").move_number) == (old, 4)
    ono99("play", "--resume", "g.json", "--save", "g.json", input=FIRST_CARD)
    assert sorted(map(str, Path().iterdir())) == ["g-1.json", "g.json"]


def test_a_second_run_waits_while_the_first_looks_at_the_file_and_writes_it(tmp_path, monkeypatch):
    games = [after(at(CLASSIC, "2 3 / 4"), move) for move in "23"]
    first, second = (savefile.SaveFile(tmp_path / "g.json", game, print) for game in games)
    rival, write = threading.Thread(target=second.keep), savefile.write_file

    def let_the_rival_in(*arguments, **how):
        if rival.ident is None:
            rival.start()
            rival.join(0.2)
        write(*arguments, **how)

    monkeypatch.setattr(savefile, "write_file", let_the_rival_in)
    first.keep()
    rival.join()
    kept = {path.name: saved(path).moves for path in tmp_path.iterdir()}
    assert kept == {"g-1.json": ("2",), "g.json": ("3",)}


def test_a_lock_that_is_never_released_costs_no_game(ono99, monkeypatch):
    monkeypatch.setattr(savefile, "_SECONDS_TO_WAIT", 0)
    Path(".g.json.lock").touch()
    shown = ono99(*PLAY, "--save", "g.json", input=FIRST_CARD).stdout
    assert re.search(r"g.json is locked .*\.g.json.lock\), so this game is now in g-1.json", shown)
    assert saved("g-1.json").move_number == 4


def test_a_web_table_is_never_written_and_its_copy_holds_no_link(ono99):
    table = Path(shutil.copy(ROOT / "tests/frozen/table-format-2.json", "table-1.json"))
    stored = table.read_bytes()
    assert "--resume ono99-game-1.json" in ono99("play", "--resume", table, input="").stdout
    assert saved("ono99-game-1.json").notes.keys().isdisjoint({"table", "invitation", "seats"})
    for call in (PLAY, ("play", "--resume", table)):
        result = ono99(*call, "--save", table)
        assert (result.exit_code, "is a table of 'ono99 web'" in result.stderr) == (2, True)
    assert table.read_bytes() == stored


@pytest.mark.parametrize("notes", [{"channel": 7}, ["Ann"]])
def test_another_programs_notes_stay_as_they_are(ono99, notes):
    (game := at(CLASSIC, "2 / 3")).notes = notes
    resume(ono99, game, FIRST_CARD)
    assert (saved().notes, saved().moves[0]) == (notes, "2")


def test_bots_are_saved_once_a_second_and_at_the_end(ono99, monkeypatch):
    written, clock = [], itertools.count(step=1 / 16)
    monkeypatch.setattr(session, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(savefile, "write_file", lambda _, text, **how: written.append(text))
    ono99(*PLAY, "--humans", 0, "--save", "g.json")
    games = [ono.Game.from_json(text) for text in written]
    assert [game.move_number for game in games[:3]] == [0, 16, 33]
    assert games[-1].over


def test_a_game_that_never_ends_stops_at_the_cap_and_says_so(ono99):
    Path("endless.yaml").write_text("extends: classic\nbust: {effects: []}")
    result = ono99("play", "endless.yaml", "--humans", 0, "--max-moves", 50, "--bot", "safe")
    assert "Stopped after 50 moves in a row by bots" in result.stdout
    assert result.exit_code == 3


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (("play", "--players", 9), 2, "from 2 to 8"),
        (("play", "--players", 2, "--humans", 3), 2, "--humans"),
        (("play", "--bot", "clever"), 2, "no bot 'clever'"),
        (("play", "clasic"), 2, "did you mean 'classic'"),
        (("play", "--save", "no/folder.json"), 2, "cannot write"),
        (("play", "--resume", "missing.json"), 2, "cannot read missing.json"),
        (("play", "--resume", "cut.json"), 2, "cut off"),
        (("play", "neu", "--resume", "game.json"), 2, "RULES differs"),
        (("play", "game.json"), 2, "ono99 play --resume game.json"),
        (("replay", "cut.json"), 2, "cut.json: the save is cut off"),
        (("replay", "."), 2, "not a regular file"),
        (("replay", "game.json", "--seat", 5), 2, "from 0 to 1"),
    ],
)
def test_bad_input_is_told_in_a_line_or_two(ono99, arguments, status, said):
    Path("game.json").write_text(ono.Game(CLASSIC, 2).to_json())
    Path("cut.json").write_text(Path("game.json").read_text()[:99])
    result = ono99(*arguments)
    assert result.exit_code == status
    assert said in result.stderr.splitlines()[-1]


def test_replay_tells_each_move_and_a_seat_sees_only_its_own_cards(ono99):
    ono99(*PLAY, "--save", "game.json", input=FIRST_CARD)
    assert "   1. Seat 0 played 10: the total is 10.\n" in ono99("replay", "game.json").stdout
    assert "Seat 1 got 4, 5, 5 and 99." in ono99("replay", "game.json", "--all-hands").stdout
    assert "Seat 1 got 4 cards." in ono99("replay", "game.json", "--seat", 0).stdout
    assert json.loads(ono99("replay", "game.json", "--json").stdout)["moves"] == list(saved().moves)


class Terminal:
    """The game on a real pseudo-terminal."""

    def __init__(self, folder, game, *options, **environment):
        if game:
            (folder / "game.json").write_text(game.to_json())
            options = ("--resume", "game.json", *options)
        with warnings.catch_warnings(action="ignore"):  # The fork uses none of pytest's threads.
            self.pid, self.screen = pytest.importorskip("pty").fork()
        if self.pid == 0:
            self._play(folder, options, environment)

    def _play(self, folder, options, environment):
        """Runs in a fork, which costs a tenth of what a new Python would."""
        status = 1
        try:
            os.chdir(folder)
            os.environ.pop("NO_COLOR", None)
            os.environ.update({"TERM": "xterm", "COLUMNS": "80", **environment})
            sys.stdin, sys.stdout, sys.stderr = (
                open(number, mode, encoding="utf-8")  # noqa: PTH123, SIM115
                for number, mode in enumerate("rww")
            )
            main(["play", *map(str, options)])
        except SystemExit as end:
            status = end.code
        finally:
            os._exit(status)

    def wait(self):
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def until(self, text, typed=""):
        os.write(self.screen, typed.encode())
        seen = b""
        while text.encode() not in seen:
            assert self._says_more(seconds=120), seen
            seen += os.read(self.screen, 65536)
        return seen.decode()

    def _says_more(self, seconds):
        return bool(select.select([self.screen], [], [], seconds)[0])

    def interrupt(self, number=signal.SIGINT):
        """Python misses a signal that comes between a prompt and its read, so it may take two."""
        os.kill(self.pid, number)
        if not self._says_more(seconds=3):
            os.kill(self.pid, number)
        seen = self.until("--resume")
        assert self.wait() == 0
        os.close(self.screen)
        return seen


def test_a_terminal_draws_the_table_and_users_text_stays_text(tmp_path):
    rules = variant("""
        name: "\\e]0;title\\a"
        cards: {"[red]x[/]": {count: 1, effects: [], description: "\\e[2J"}}
    """)
    game = ono.Game.at(rules, {"hands": [["9", "[red]x[/]"], ["2"]], "total": 95})
    terminal = Terminal(tmp_path, game)
    shown = terminal.until("help):") + terminal.until("to save", "?\n") + terminal.interrupt()
    assert all(text in shown for text in ("█", "[red]x[/]", "104 BUST", "╔", "\\x1b[2J"))
    assert not re.search(r"\x1b(?!\[[0-9;]*m)", shown)


def test_a_card_s_name_is_drawn_on_its_color(tmp_path):
    rules = variant("cards: {9: {color: yellow}, red 10: {count: 1, effects: [add: 10]}}")
    game = ono.Game.at(rules, {"hands": [["2", "9", "red 10"], ["2"]]})
    terminal = Terminal(tmp_path, game, TERM="xterm-256color", COLORTERM="")
    shown = terminal.until("help):") + terminal.interrupt()
    painted = re.findall(r"\x1b\[1;97;([\d;]+)m([^\x1b]+)", shown)
    assert painted == [("48;5;136", "9"), ("41", "red 10")]


def test_no_color_gets_plain_lines_on_a_terminal(tmp_path):
    terminal = Terminal(tmp_path, at(CLASSIC, "9 / 2"), NO_COLOR="1")
    shown = terminal.until("help):") + terminal.interrupt()
    assert shown.isascii()
    assert "\x1b" not in shown


def test_people_who_share_a_terminal_see_a_hand_only_on_a_screen_that_is_wiped(tmp_path):
    game = at(CLASSIC, "2 hold hold hold / 3 double", stock=["reverse"])
    terminal = Terminal(tmp_path, game, "--humans", "2")
    shown = terminal.until("Pass to Player 0") + terminal.until("help):", "\n")
    shown += terminal.until("Pass to Player 1", "a\n") + terminal.until("help):", "\n")
    shown += terminal.interrupt()
    public, first, between, second, end = re.split(r"\x1b\[\?1049[hl]", shown)
    assert ("hold" in first, "double" in second) == (True, True)
    assert not re.search("hold|reverse", second)
    assert not re.search("hold|reverse|double", public + between + end)
    assert saved(tmp_path / "game.json").moves == ("2",)


@pytest.mark.parametrize(
    ("typed", "games"), [("", {"game.json": "2"}), ("3\n", {"game.json": "2", "game-1.json": "3"})]
)
def test_of_two_runs_on_one_file_neither_wipes_the_other_s_moves(ono99, tmp_path, typed, games):
    idle = Terminal(tmp_path, at(CLASSIC, "2 3 / 4"), "--bot", "safe")
    idle.until("help):")
    ono99("play", "--resume", "game.json", input="2\n" + FIRST_CARD * 3)
    if typed:
        assert "this game is now in game-1.json" in idle.until("help):", typed)
    idle.interrupt()
    assert {path.name: saved(path).moves[0] for path in tmp_path.iterdir()} == games
    assert saved().move_number == 8


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_closed_terminal_or_a_request_to_stop_saves_the_game(tmp_path, is_closed):
    terminal = Terminal(tmp_path, None, *PLAY[1:])
    terminal.until("help):")
    terminal.until("help):", FIRST_CARD)
    if is_closed:
        os.close(terminal.screen)
        terminal.wait()
    else:
        terminal.interrupt(signal.SIGTERM)
    assert {path.name: saved(path).move_number for path in tmp_path.iterdir()} == {
        "ono99-game-1.json": 4
    }


def test_a_signal_waits_for_a_save_to_be_whole(ono99, monkeypatch):
    def sync_among_signals(_):
        os.kill(os.getpid(), signal.SIGTERM)

    before = signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr(os, "fsync", sync_among_signals)
    assert "--resume g.json" in ono99(*PLAY, "--save", "g.json", input=FIRST_CARD).stdout
    assert [(path.name, saved(path).move_number) for path in Path().iterdir()] == [("g.json", 0)]
    assert signal.getsignal(signal.SIGTERM) == before


def test_a_frozen_save_resumes(ono99):
    shutil.copy(Path(__file__).parent.parent / "frozen/save-format-1-position.json", "game.json")
    assert "won the game" in ono99("play", "--resume", "game.json", input=FIRST_CARD * 200).stdout
