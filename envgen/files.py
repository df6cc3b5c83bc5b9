"""Reading text as people save it, and writing files and folders so that a crash spoils none."""

import ctypes
import hashlib
import math
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from envgen.errors import EnvgenError

WINDOWS = "cp1252"
_ENCODINGS = ["utf_16", "utf_8", WINDOWS]


def read_text(path: Path, limit: int) -> str:
    """The text of a file of at most `limit` bytes, whatever its BOM and line ends."""
    return text_and_encoding(path, limit)[0]


def text_and_encoding(path: Path, limit: int) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise EnvgenError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise EnvgenError(f"{path} is larger than the limit of {limit:,} bytes.")
    # Our order decides, and not the library's scores, by which a short UTF-8 "£5" is "Â£5".
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    with suppress(UnicodeDecodeError):  # of a large file, only samples have been tried
        if best is not None and "\0" not in (text := str(best)):
            return text.replace("\r\n", "\n").replace("\r", "\n"), best.encoding
    raise EnvgenError(f"{path} is not a text file. Save it as UTF-8.")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_hash(path: Path, expected: object) -> bool:
    """Whether the file has this SHA-256, or had it before git changed the ends of its lines."""
    if sha256(path) == expected:
        return True
    unix, windows = hashlib.sha256(), hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            if b"\0" in line:  # git leaves such a file alone
                return False
            line = line.replace(b"\r\n", b"\n")
            unix.update(line)
            windows.update(line.replace(b"\n", b"\r\n"))
    return expected in (unix.hexdigest(), windows.hexdigest())


def write_whole(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so that no reader meets half of it."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe is not to be replaced
            path.write_bytes(data)
            return
        real = path.resolve()
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{real.name}.draft-{os.getpid()}")
        try:
            draft.write_bytes(data)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise EnvgenError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields an empty folder that takes the place of `target` once the block has succeeded."""
    target = target.resolve()
    draft = target.with_name(f".{target.name}.draft-{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _sweep(target)
        draft.mkdir()
        yield draft
        for path in draft.rglob("*"):
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        _swap(draft, target)
    except OSError as error:
        raise EnvgenError(
            f"Cannot write {target}: {error.strerror or error}. What was there is unchanged."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _sweep(target: Path) -> None:
    """Removes the drafts that killed processes left."""
    prefix = f".{target.name}.draft-"
    for path in target.parent.iterdir():
        pid = path.name.removeprefix(prefix)
        if path.name.startswith(prefix) and pid.isdigit() and not _running(int(pid)):
            shutil.rmtree(path, ignore_errors=True)


def _running(pid: int) -> bool:
    if pid == os.getpid():
        return False
    if os.name != "posix":
        return True
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _swap(draft: Path, target: Path) -> None:
    if not target.exists():
        draft.rename(target)
    elif not _exchange(draft, target):
        old = target.with_name(f"{target.name}.old-{os.getpid()}")
        target.rename(old)
        try:
            draft.rename(target)
        except OSError:
            old.rename(target)
            raise
        shutil.rmtree(old, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swaps two paths in one step, where the system can."""
    if os.name != "posix":
        return False
    libc = ctypes.CDLL(None)
    swap, here = 2, -100  # RENAME_EXCHANGE (RENAME_SWAP on macOS) and AT_FDCWD
    if sys.platform == "darwin":
        return bool(libc.renamex_np(bytes(first), bytes(second), swap) == 0)
    rename = getattr(libc, "renameat2", None)
    return rename is not None and rename(here, bytes(first), here, bytes(second), swap) == 0
