import json
import subprocess
import sys

from ono99core.conformance import Program, conform
from tests.conformance.suite import shipped

ENGINE = [sys.executable, "-m", "ono99core", "engine"]
HELLO = b'{"jsonrpc": "2.0", "id": 1, "method": "hello"}\n'


def test_it_answers_until_its_input_ends(ono99):
    result = ono99("engine", input=b"\xff\n" + HELLO)
    garbled, hello = map(json.loads, result.stdout.splitlines())
    assert garbled["error"]["code"] == -32700
    assert hello["result"]["protocol"] == 1
    assert (result.exit_code, result.stderr) == (0, "")


def test_it_passes_every_case_over_a_pipe():
    with Program(ENGINE, timeout=60) as program:
        report = conform(program, shipped())
    assert report.counts["passed"] == len(shipped()), str(report)
    assert report.passed(strict=True)


def test_a_client_that_goes_away_leaves_no_traceback():
    pipe = subprocess.PIPE
    with subprocess.Popen(ENGINE, stdin=pipe, stdout=pipe, stderr=pipe) as engine:
        engine.stdout.close()
        engine.stdin.write(HELLO)
        engine.stdin.close()
        assert engine.stderr.read() == b""
