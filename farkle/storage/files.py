"""Reading files as people save them, and writing them so that a crash loses nothing."""

import errno
import math
import os
import sys
import tempfile
from contextlib import suppress
from io import FileIO
from pathlib import Path

from farkle.errors import BadInput
from farkle.text import printable

# What Notepad saves. Latin-1 fits any bytes, so a comment in some other code page does no harm.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_CONTROLS = bytes(range(0x09))
_NOT_ASCII = bytes(range(0x80, 0x100))


def write_whole(path: Path, data: bytes, *more: bytes | memoryview) -> None:
    """Put a file in place in one step, readable by its owner only. After a power cut the old
    file or the new one is there, whole. Raises OSError."""
    make_folder(path.parent)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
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
    """Claim an open file until it is closed or this process dies. False if it is taken."""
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


def read_bytes(path: Path, most: int) -> bytes:
    """A file of at most `most` bytes, or BadInput."""
    try:
        if path.exists() and not path.is_file():  # reading a pipe or a device may never end
            raise BadInput(f"{path} is not a file.")
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"Can't read {path}: {reason(error)}.") from None
    if len(data) > most:
        raise BadInput(f"{path} is too large: the limit is {most // 1024:,} KiB.")
    return data


def decode(data: bytes) -> str:
    """Text in any encoding that Notepad saves, with plain line ends."""
    from charset_normalizer import from_bytes  # slow to import, and not every command reads

    # The library ranks by likeness to prose, which misleads in a short file of keys and names.
    # It need rank only one sample, then.
    found = from_bytes(data, steps=1, cp_isolation=_ENCODINGS, threshold=math.inf)
    readings = [str(each) for match in found for each in (match, *match.submatch)]
    return max(readings, key=_plainness).replace("\r\n", "\n").replace("\r", "\n")


def _plainness(text: str) -> float:
    """The share that is ASCII, where a control character counts against it."""
    ascii = text.encode("ascii", "ignore")
    controls = len(ascii) - len(ascii.translate(None, _CONTROLS))
    return (len(ascii) - 2 * controls) / (len(text) or 1)


def decode_torn(data: bytes) -> str:
    """JSON Lines that a crash may have cut inside a character. Whole lines end in ASCII."""
    data = data.rstrip(_NOT_ASCII)
    if len(data) % 2 == 0:
        return decode(data)
    return decode(data + b" ").removesuffix(" ")  # in UTF-16, that completes the character


def reason(error: Exception) -> str:
    """The system's words for a failure, without its error number."""
    words = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return printable(words[0].lower() + words[1:])
