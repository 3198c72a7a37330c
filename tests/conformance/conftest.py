import os
import shutil

import pytest


@pytest.fixture(scope="session")
def node():
    """The command that runs a script, with `Math.random` seeded so that every run is the same."""
    if shutil.which("node") is None:
        if "CI" in os.environ:
            pytest.fail("node is not on PATH, and CI must run the JavaScript engines")
        pytest.skip("node is not on PATH")
    return ["node", "--random-seed=1"]
