"""Reading files as people save them, and writing them so that a crash loses nothing."""

import errno
import locale
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b, sha256
from io import FileIO
from pathlib import Path

from farkle.errors import BadInput, FarkleError
from farkle.storage.folders import locks_folder
from farkle.text import printable

DRAFT = ".part"  # ends the name of a file that is not yet in its place
LONGEST_WAIT = 10  # seconds, for another farkle to finish changing a file
# A read sets aside all the memory that it asks for. Asking for less first is three times as fast.
_USUAL_SIZE = 1 << 16

# What Notepad saves. There is one code page, since a short file can't tell two of them apart.
_CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", _CODE_PAGE]


@contextmanager
def changing(path: Path) -> Iterator[Path]:
    """Hold this from reading a file to writing it, so that no other farkle's change is lost.
    It yields the path to write, so that a link to the file stays a link. Raises OSError.

    Unlike `lock`, it waits its turn, and locks another file, since this one is replaced.
    """
    from filelock import FileLock, Timeout  # slow to import, and most commands change nothing

    make_folder(locks_folder())
    real = os.path.realpath(path)
    name = blake2b(os.fsencode(os.path.normcase(real)), digest_size=8)
    try:
        held = FileLock(locks_folder() / name.hexdigest()).acquire(LONGEST_WAIT)
    except Timeout:
        raise OSError("another farkle is still changing it") from None
    with held:
        yield Path(real)


def write_whole(path: Path, data: bytes, *more: bytes | memoryview) -> None:
    """Put a file in place in one step, readable by its owner only. After a power cut the old
    file or the new one is there, whole. Raises OSError."""
    make_folder(path.parent)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=DRAFT)
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines([data, *more])
            file.flush()
            sync_file(handle)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
    sync_folder(path.parent)


def make_folder(folder: Path) -> None:
    """Make a folder, and any above it, so that they outlast a power cut. Raises OSError."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for made in missing:
        sync_folder(made.parent)


def sync_file(descriptor: int) -> None:
    """Wait until what was written is on the drive. Raises OSError."""
    if sys.platform == "darwin":  # where fsync stops at the drive's own cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some file systems have no sync
            raise


def sync_folder(folder: Path) -> None:
    """Wait until a folder's list of names is on the drive. Windows has no such call."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


def lock(file: FileIO) -> bool:
    """Claim an open file until it is closed or this process dies. False if it is taken.

    Unlike `changing`, it never waits, and any release and any path to the file can see it.
    """
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(1 << 30)  # Windows locks block readers, so lock a byte far past the end
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # a file system without locks should not stop the game
    return True


def claim(path: Path) -> FileIO | None:
    """Open a file and `lock` it. A missing one is made, readable by its owner only. None if it
    is taken. Raises OSError."""
    make_folder(path.parent)
    file = FileIO(path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, 0o600))
    if lock(file):
        return file
    file.close()
    return None


def read_or_create(path: Path, new: str) -> bytes:
    """A short secret that is made at its first use. Raises OSError or BadInput."""
    if not path.exists():
        write_whole(path, new.encode())
    return read_bytes(path, 1024)


def edition(path: Path) -> tuple[int, int, int]:
    """It changes whenever the file does. Raises OSError."""
    facts = os.stat(path)
    return facts.st_size, facts.st_mtime_ns, facts.st_ino


def file_key(text: str, length: int) -> str:
    """Stands for any text where only a short and safe name will do."""
    return sha256(text.encode(errors="replace")).hexdigest()[:length]


def read_bytes(path: Path, most: int) -> bytes:
    """A file of at most `most` bytes, or BadInput."""
    try:
        if not path.is_file() and path.exists():  # reading a pipe or a device may never end
            raise BadInput(f"{path} is not a file.")
        with path.open("rb") as file:
            data = file.read(_USUAL_SIZE)
            if len(data) == _USUAL_SIZE <= most:
                data += file.read(most + 1 - len(data))
    except (OSError, ValueError) as error:
        raise BadInput(f"Can't read {path}: {reason(error)}.") from None
    if len(data) > most:
        raise BadInput(f"{path} is too large: the limit is {most // 1024:,} KiB.")
    return data


def encoding_of(data: bytes) -> str | None:
    """Python's name for the encoding of these bytes, or None if they are not text."""
    import chardet  # slow to load, and not every command reads

    return chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding=_CODE_PAGE,
        prefer_superset=False,
        compat_names=False,
    )["encoding"]


def decode(data: bytes, path: Path, errors: str = "replace") -> tuple[str, str]:
    """The text of a file, and its encoding."""
    if (encoding := encoding_of(data)) is None:
        raise BadInput(f"{path} is not a text file. Save it as plain text, in UTF-8.")
    return data.decode(encoding, errors), encoding


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, most: int) -> str:
    """A file of at most `most` bytes, in any encoding that Notepad saves, or BadInput."""
    return plain_line_ends(decode(read_bytes(path, most), path)[0])


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """For a file that someone asked to have written, so that a failure is theirs to hear of."""
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise FarkleError(cant_save(path, error)) from None


def cant_save(path: Path, error: OSError | UnicodeError) -> str:
    return f"Can't save to {path}: {reason(error)}."


def reason(error: Exception) -> str:
    """The system's words for a failure, without its error number."""
    words = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return printable(words[0].lower() + words[1:])
