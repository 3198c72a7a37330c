"""Writing files so that a crash loses nothing, and naming them to the user."""

import errno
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


def write_new(path: Path, text: str) -> None:
    """Makes the file whole or not at all, and never in place of another."""
    try:
        file = path.open("x", encoding="utf-8", errors="backslashreplace")
    except FileExistsError:
        raise OnoError("file_exists", f"{path} already exists; choose another name") from None
    except OSError as error:
        raise file_error("write", path, error) from None
    try:
        with file:
            file.write(text)
    except OSError as error:
        path.unlink(missing_ok=True)
        raise file_error("write", path, error) from None


def for_a_shell(path: Path) -> str:
    """The path as one argument of a command that the user may paste."""
    text = str(path)
    return printable(shlex.quote(f"./{text}" if text.startswith("-") else text))


def file_error(verb: str, path: Path | str, error: OSError) -> OnoError:
    reason = f"{(error.strerror or 'unknown error').lower()}; check the path"
    if is_disk_full(error):
        reason = "the disk is full; free some space, or use another disk"
    return OnoError("bad_path", printable(f"cannot {verb} {path}: {reason}"))


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
