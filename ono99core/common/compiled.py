"""Finds the compiled form of the busiest modules, which the build puts in a package of its own."""

import hashlib
import importlib
import os
import re
from functools import cache
from pathlib import Path
from types import ModuleType

# Each is compiled from the source of that name, with the C types of the .pxd beside it.
MODULES = (
    "engine.records",
    *("engine.containers", "engine.cache", "engine.shuffle", "engine.inputs", "engine.table"),
    *("engine.move_cache", "engine.named_table", "play.choosers", "play.loop", "simulate.counts"),
)
# The build reads the fields of these classes, to write their C types.
RECORDS = {
    "Outcome": "rules/models/outcome.py",
    "Situation": "rules/models/variables.py",
    "TableState": "engine/records.py",
    "SeatState": "engine/records.py",
}
PACKAGE = "ono99core_compiled"
SETTING = "ONO99_COMPILE"

_SOURCES = Path(__file__).resolve().parent.parent


def source_files() -> list[Path]:
    stems = [_SOURCES.joinpath(*name.split(".")) for name in MODULES]
    paths = (stem.with_suffix(ending) for stem in stems for ending in (".py", ".pyx", ".pxd"))
    return [path for path in paths if path.exists()]


def source_digest() -> str:
    declared = b"".join((_SOURCES / path).read_bytes() for path in RECORDS.values())
    fields = re.findall(rb"(?m)^    \w+: \w+", declared)  # Their words are not compiled.
    return hashlib.sha256(b"".join([*map(Path.read_bytes, source_files()), *fields])).hexdigest()


@cache
def why_not_compiled() -> str | None:
    """None if the compiled form is in use. An edited source wins over a stale build."""
    if os.environ.get(SETTING) == "never":
        return f"{SETTING} is 'never'; unset it"
    try:
        if source_digest() != importlib.import_module(PACKAGE).SOURCE_DIGEST:
            return "its source has changed since it was built; install it again"
        importlib.import_module(f"{PACKAGE}.{MODULES[0]}")
    except (ImportError, OSError):
        return "it was installed without a C compiler; get one (see the README), and install again"
    return None


def fastest(name: str) -> ModuleType:
    """One of `MODULES`, compiled if it can be. Classes of the two forms do not mix."""
    return importlib.import_module(f"{_SOURCES.name if why_not_compiled() else PACKAGE}.{name}")
