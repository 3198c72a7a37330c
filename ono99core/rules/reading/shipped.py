"""The games that come with the package."""

from pathlib import Path

from ...common import data_folder


def shipped_rulesets() -> dict[str, Path]:
    """The file of each game that ships, by its name."""
    paths = data_folder("ruleset").glob("*.yaml")
    return {path.stem: path for path in sorted(paths, key=lambda path: path.stem)}
