"""What every layer needs, and no rule of any game: users' text, errors, and the package's parts."""

# mypy: implicit-reexport
# ruff: noqa: F401
from .errors import OnoError, closest, offer, suggest
from .package import data_folder, install_advice, require_extra
from .text import counted, fold, listed, plain, printable, quote, read_integer
from .typed import character_name, loosely, odd_character, ordinary
