"""Small programs for the tests to run, and a way to see that they have ended."""

import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
PATIENT = 60
PRELUDE = f"""
import json, os, subprocess, sys, time
sys.path.insert(0, {str(HERE)!r})
from third_party import Engine, respond
engine = Engine()
"""


def python(script):
    return [sys.executable, "-S", "-B", "-c", PRELUDE + script]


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
