"""A ruleset as it was at a revision in git, with its parents as they were then."""

import os
import subprocess
from pathlib import Path

from ...common import OnoError, quote
from ...rules import Ruleset, load_through, shipped_rulesets


def load_at(revision: str, source: str) -> Ruleset:
    file = Path(source).resolve()
    if not file.is_file() and source.lower() in shipped_rulesets():
        raise OnoError("bad_call", f"--since needs a file, and {quote(source)} is a shipped game")
    found = _git(file.parent, "rev-parse", "--show-toplevel")
    if found.returncode:
        why = found.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        message = (
            f"--since needs a file that is kept in git, but of {quote(source)} git says: {why}"
        )
        raise OnoError("bad_revision", message)
    root = Path(os.fsdecode(found.stdout.rstrip(b"\r\n"))).resolve()
    commit = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if commit.returncode:
        message = f"git has no revision {quote(revision)}; name a commit, branch or tag, or HEAD"
        raise OnoError("bad_revision", message)

    def read(path: Path) -> bytes:
        # A link is followed as it was then, so the last part of the path is left to git.
        path = path.parent.resolve() / path.name
        if not path.is_relative_to(root):
            message = f"{quote(path.name)} is outside the repository, so git cannot say what it was"
            raise OnoError("bad_revision", f"{message}; give the old file and the new one instead")
        name = f"{commit.stdout.decode().strip()}:{path.relative_to(root).as_posix()}"
        answer = _git(root, "cat-file", "--batch=%(objecttype)", "--follow-symlinks", asked=name)
        kind, _, content = answer.stdout.partition(b"\n")
        if kind != b"blob":
            message = f"at {quote(revision)} there was no file {quote(path.name)}"
            raise OnoError("bad_revision", f"{message}; name a revision that has it")
        return content.removesuffix(b"\n")

    return load_through(Path(source), read)


def _git(folder: Path, *arguments: str, asked: str = "") -> subprocess.CompletedProcess[bytes]:
    command = ["git", "-C", str(folder), *arguments]
    try:
        return subprocess.run(command, input=os.fsencode(asked), capture_output=True, check=False)
    except OSError as error:
        message = f"--since needs git, which could not be run: {error.strerror}"
        raise OnoError("no_git", message) from None
