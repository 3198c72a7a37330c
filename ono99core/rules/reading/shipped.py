"""The games that come with the package."""

import re
import tomllib
from pathlib import Path
from unicodedata import normalize

from ...common import data_folder


def shipped_rulesets() -> dict[str, Path]:
    """The file of each game that ships, by its name, in the order of `shipped_groups`."""
    folder = data_folder("ruleset")
    return {name: folder / f"{name}.yaml" for names in shipped_groups().values() for name in names}


def shipped_groups() -> dict[str, tuple[str, ...]]:
    """The names of the games under each heading, with the best place to start first."""
    folder = data_folder("ruleset")
    files = {path.stem for path in folder.glob("*.yaml")}
    groups = tomllib.loads((folder / "groups.toml").read_text(encoding="utf-8"))
    groups["Other games"] = sorted(files.difference(*groups.values()))
    found = {title: tuple(n for n in names if n in files) for title, names in groups.items()}
    return {title: names for title, names in found.items() if names}


def shipped_path(name: object) -> Path | None:
    """The file of the shipped game of that name, however it is typed."""
    if not isinstance(name, str) or not re.fullmatch(r"[\w-]{1,60}", normalize("NFKC", name)):
        return None
    path = data_folder("ruleset") / f"{normalize('NFKC', name).lower()}.yaml"
    return path if path.is_file() else None
