"""Real processes that misbehave. Each must be reported, and none may be left running."""

import shutil
import sys

import pytest

from ono99core import OnoError
from ono99core.conformance import Program, ProgramError, conform
from ono99core.protocol import RpcError
from tests.conformance.processes import HERE, PATIENT, has_ended, python, serving
from tests.conformance.suite import named

HOLDS = "hold-on-*"


def breakdown(command, timeout=PATIENT, params=None):
    with Program(command, timeout) as program, pytest.raises(ProgramError) as caught:
        program("hello", params or {})
    return caught.value


def test_one_process_runs_every_case(tmp_path):
    starts = tmp_path / "starts"
    command = serving(named(HOLDS))
    command[-1] = f"open({str(starts)!r}, 'a').write('x')\n{command[-1]}"
    with Program(command, PATIENT) as program:
        assert conform(program, named(HOLDS)).counts["passed"] == 3
    assert starts.read_text() == "x"


@pytest.mark.parametrize("command", [["no-such-program-here"], [str(HERE)], ["a\0b"], [], "node"])
def test_a_command_that_cannot_start_is_refused(command):
    with pytest.raises(OnoError) as caught, Program(command):
        pass
    assert caught.value.code == "bad_program"


def test_a_program_that_dies_is_told_with_its_standard_error_and_started_again():
    cases = named("8-on-0-*", "9-on-0-*", "10-on-0-*")
    dying = serving(cases, "assert request['params'].get('card') != '9', 'no nines'")
    with Program(dying, PATIENT) as program:
        report = conform(program, cases)
    assert [result.verdict for result in report.results] == ["passed", "failed", "passed"]
    assert "it exited with status 1" in str(report)
    assert "AssertionError: no nines" in str(report)


@pytest.mark.parametrize(
    "script",
    [
        "time.sleep(600)",
        "sys.stdout.write('{}'); sys.stdout.flush(); time.sleep(600)",
        "while True: sys.stderr.write('x' * 1000)",
        "while True: print('tick', flush=True); time.sleep(0.05)",
    ],
)
def test_a_program_that_never_answers_or_reads_is_timed_out(script):
    error = breakdown(python(script), timeout=0.1, params={"fills the pipe": "x" * 2**20})
    assert error.hung
    assert str(error).startswith("it gave no response in 0.3 s")
    assert len(str(error)) < 5000


@pytest.mark.parametrize("flood", ["print('y')", "print()", "sys.stdout.write('y' * 2**16)"])
def test_a_flood_is_cut_off(flood):
    assert "it flooded standard output" in str(breakdown(python(f"while True: {flood}")))


def test_a_program_that_closes_its_output_is_told():
    assert "closed its input or output" in str(breakdown(python("os.close(1); time.sleep(600)")))


def test_chatter_is_passed_over_but_fails_the_run():
    chatter = "print('Dealing...'); print({}); print(5); sys.stdout.buffer.write(b'\\xff\\n')"
    with Program(serving(named(HOLDS), chatter), PATIENT) as program:
        report = conform(program, named(HOLDS))
    assert report.counts["passed"] == 3
    assert "chatter to standard output, starting with 'Dealing...'" in report.problems[0]
    assert not report.passed()


@pytest.mark.parametrize("log", ['{"id": 1, "msg": "dealt"}', '{"id": "a7", "error": "no file"}'])
def test_a_log_line_with_an_id_is_chatter_and_no_response(log):
    with Program(serving(named("hold-on-0"), f"print({log!r})"), PATIENT) as program:
        report = conform(program, named("hold-on-0"))
    assert report.counts["passed"] == 1
    assert "chatter" in report.problems[0]


def test_an_id_and_an_error_code_may_be_written_with_a_fraction():
    response = '{"jsonrpc": "2.0", "id": 1.0, "error": {"code": 1.0}}'
    command = python(f"input(); print({response!r}, flush=True)")
    with Program(command, PATIENT) as program, pytest.raises(RpcError) as caught:
        program("play", {})
    assert repr(caught.value.code) == "1"


def test_a_command_is_looked_up_as_a_shell_would(monkeypatch):
    """On Windows that adds ".cmd" to "npx"."""
    monkeypatch.setattr(shutil, "which", {"npx": sys.executable}.get)
    with Program(["npx", *serving(named(HOLDS))[1:]], PATIENT) as program:
        assert program("hello", {})["protocol"] == 1


def test_a_failure_shows_what_the_program_logged_but_only_once():
    cases = named("9-on-90-*", "8-on-91-*")
    logs = "'hello' in line and (os.write(2, b'limit is 98'), time.sleep(0.2))"
    with Program(serving(cases, f"result['total'] = 0; {logs}"), PATIENT) as program:
        report = conform(program, cases)
    assert report.counts["failed"] == 2
    assert sum("limit is 98" in result.failure.message for result in report.results) == 1


def test_much_standard_error_and_blank_lines_and_crlf_do_no_harm():
    noisy = "sys.stderr.write('x' * 2**20); sys.stdout.reconfigure(newline='\\r\\n'); print()"
    with Program(serving(named(HOLDS), noisy), PATIENT) as program:
        assert conform(program, named(HOLDS)).passed()


@pytest.mark.parametrize(
    ("response", "told"),
    [
        ('{"id": 1, "result": {}}', 'lacks "jsonrpc"'),
        ('{"jsonrpc": "2.0", "id": 7, "result": {}}', "request's id"),
        ('{"jsonrpc": "2.0", "id": 1, "method": "hello"}', "neither"),
        ('{"jsonrpc": "2.0", "id": 1, "error": "no"}', "integer 'code'"),
        ('{"jsonrpc": "2.0", "id": 1, "error": {"code": "1"}}', "integer 'code'"),
    ],
)
def test_a_malformed_response_is_told(response, told):
    assert told in str(breakdown(python(f"input(); print({response!r}, flush=True); input()")))


@pytest.mark.parametrize("then", ["time.sleep(600)", "sys.exit()"])
def test_no_child_outlives_the_run(then):
    script = f"""
import signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
input()
print(json.dumps(dict(jsonrpc="2.0", id=1, result=[os.getpid(), child.pid])), flush=True)
{then}
"""
    with Program(python(script), PATIENT) as program:
        pids = program("hello", {})
    assert all(map(has_ended, pids))
