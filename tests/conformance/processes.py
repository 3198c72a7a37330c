"""Small programs for the tests to run, and a way to see that they have ended."""

import json
import subprocess
import sys
import time
from pathlib import Path

from ono99core.conformance import conform
from ono99core.protocol import Server

HERE = Path(__file__).parent
PATIENT = 60
PRELUDE = "import json, os, subprocess, sys, time\n"


def python(script):
    return [sys.executable, "-S", "-B", "-c", PRELUDE + script]


def serving(cases, before_answer="pass"):
    """A program that gives this engine's answers to the cases, and runs a line before each."""
    server, answers = Server(), {}

    def noted(method, params):
        key = json.dumps([method, params])
        answers.setdefault(key, []).append(result := server.call(method, params))
        return result

    assert conform(noted, cases).passed()
    return python(f"""
answers = {answers!r}
for line in sys.stdin:
    request = json.loads(line)
    results = answers[json.dumps([request["method"], request["params"]])]
    results.append(result := results.pop(0))
    {before_answer}
    print(json.dumps(dict(jsonrpc="2.0", id=request["id"], result=result)), flush=True)
""")


def has_ended(pid):
    deadline = time.monotonic() + PATIENT
    while time.monotonic() < deadline:
        found = subprocess.run(
            ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True
        )
        if found.stdout.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.05)
    return False
