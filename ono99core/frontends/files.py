"""Writing files so that a crash loses nothing, and naming them to the user."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from ..common import OnoError, printable


def write_atomically(path: Path, text: str, *, private: bool = True) -> None:
    """Replaces the file whole or not at all. A new one is `private`, as a save must be."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise OSError(0, "it is not a regular file")
        with tempfile.TemporaryDirectory(prefix=".ono99-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600 if private else 0o666)
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise file_error("write", path, error) from None


def for_a_shell(path: Path) -> str:
    """The path as one argument of a command that the user may paste."""
    text = str(path)
    return printable(shlex.quote(f"./{text}" if text.startswith("-") else text))


def file_error(verb: str, path: Path, error: OSError) -> OnoError:
    reason = (error.strerror or "unknown error").lower()
    return OnoError("bad_path", printable(f"cannot {verb} {path}: {reason}; check the path"))
