"""The one way to write a file, and how to name one to the user."""

import errno
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from .errors import OnoError
from .text import printable

# Says whether a file's text is the kind of output that the writer may replace.
IsOurs = Callable[[str], bool]


def write_file(path: Path, text: str, *, replaces: IsOurs | None, private: bool = False) -> None:
    """Writes the file whole or not at all. A new one is `private` if it holds secrets.

    It takes the place of an existing file only if `replaces` recognises that one.
    """
    existed = check_replaceable(path, replaces)
    target = Path(os.path.realpath(path))
    try:
        with tempfile.TemporaryDirectory(prefix=".ono99-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600 if private else 0o666)
            with draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if existed:
                shutil.copymode(target, draft)
            else:
                target.touch(0o600, exist_ok=False)  # Another program may want the name too.
            draft.replace(target)
    except FileExistsError:
        raise _taken(path, "already exists") from None
    except OSError as error:
        raise file_error("write", path, error) from None


def check_replaceable(path: Path, replaces: IsOurs | None) -> bool:
    """Refuses a path that `write_file` would, before long work. Says whether a file is there."""
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a regular file")
        tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()
        if not path.exists():
            return False
        if replaces is None:
            raise _taken(path, "already exists")
        found = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise file_error("write", path, error) from None
    if found.strip() and not replaces(found):
        raise _taken(path, "holds something that this command did not write, so it is kept")
    return True


def _taken(path: Path, reason: str) -> OnoError:
    return OnoError("file_exists", printable(f"{path} {reason}; choose another name"))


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
