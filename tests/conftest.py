import os
import secrets
import signal
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from ono99core.frontends.cli import main

# Seeded and quick by default; HYPOTHESIS_PROFILE=deep searches at random, for much longer.
_PATIENT = {"deadline": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, database=None, max_examples=60, **_PATIENT)
settings.register_profile("deep", max_examples=3000, derandomize=False, **_PATIENT)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# Likewise a game or a simulation that is given no seed gets one by its test's or fixture's name.
_seeds = Random(0)
if settings.default.derandomize:
    secrets.randbits, secrets.randbelow = _seeds.getrandbits, _seeds.randrange

# The tests start hundreds of Pythons, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A background job ignores Ctrl-C, and so would every program that a test starts and interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_fixture_setup(fixturedef):
    _seeds.seed(fixturedef.argname)


def pytest_runtest_call(item):
    _seeds.seed(item.nodeid)


@pytest.fixture
def ono99(tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    return run
