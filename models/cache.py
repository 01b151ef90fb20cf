"""What is slow to make and can be made again, kept in the user's cache folder."""

import contextlib
import hashlib
import os
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from platformdirs import user_cache_path

from textloop.models.atomic import write_atomically

_BLOCK = 64  # lines


def cached(shelf: str, key: object, make: Callable[[], bytes], kept: int) -> bytes:
    """What `make` returns, which may depend on nothing but the `repr` of `key`. A shelf holds the `kept` last used."""
    found = cached_file(shelf, key, make, kept)
    return found.read_bytes() if isinstance(found, Path) else found


def cached_file(shelf: str, key: object, make: Callable[[], bytes], kept: int) -> Path | bytes:
    """The same, but left in its file if it was on the shelf."""
    path = user_cache_path("textloop") / shelf / hashlib.sha256(repr(key).encode()).hexdigest()[:32]
    with contextlib.suppress(OSError):
        os.utime(path)
        return path

    content = make()
    # A cache that cannot be written costs time at each start, and nothing else.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        for stale in sorted(path.parent.iterdir(), key=lambda file: file.stat().st_mtime)[:-kept]:
            stale.unlink()
    return content


def file_digest(path: Path) -> str:
    """A file's SHA-256, computed again only when the file has changed."""

    def compute() -> bytes:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()

    stat = path.stat()
    return cached("digests", (str(path.resolve()), stat.st_size, stat.st_mtime_ns), compute, kept=256).decode()


class SortedTable(Mapping[str, str]):
    """Sorted lines of a key, a tab and a value, in blocks. It opens many times faster than a dict is built.

    Each line follows a line feed, and a carriage return parts the blocks.
    """

    def __init__(self, content: bytes) -> None:
        self._blocks = content.split(b"\r")

    def __getitem__(self, key: str) -> str:
        start = f"\n{key}\t".encode(errors="surrogatepass")
        # No UTF-8 text has this last byte, so a block that opens with the key comes before it.
        block = self._blocks[bisect(self._blocks, start + b"\xff") - 1]
        _, found, rest = block.partition(start)
        if not found:
            raise KeyError(key)
        return rest.partition(b"\n")[0].decode()

    def __iter__(self) -> Iterator[str]:
        return (line.partition("\t")[0] for block in self._blocks for line in block.decode().split("\n")[1:])

    def __len__(self) -> int:
        return sum(block.count(b"\n") for block in self._blocks)


def cached_table(key: object, make: Callable[[], Mapping[str, str]]) -> SortedTable:
    """A large table that depends on `key` alone. Its keys and values must hold no tab and no line break."""

    def content() -> bytes:
        lines = sorted(f"\n{word}\t{value}" for word, value in make().items())
        return "\r".join("".join(lines[at : at + _BLOCK]) for at in range(0, len(lines), _BLOCK)).encode()

    return SortedTable(cached("tables", (_BLOCK, key), content, kept=16))
