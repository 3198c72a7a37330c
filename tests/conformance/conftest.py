from pathlib import Path

import pytest

from ono99core.conformance import Program
from tests.conformance.engines import node, source_with


@pytest.fixture(scope="session")
def planted():
    """Gives an example engine with those bugs in it. It takes the place of the one before."""
    with Program([*node(), Path(__file__).with_name("host.js")], timeout=60) as host:

        def plant(*bugs, game="classic"):
            host("plant", {"source": source_with(*bugs, game=game)})
            return host

        yield plant
