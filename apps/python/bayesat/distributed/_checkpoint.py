"""A job's pieces on disk, in one SQLite file that also holds the whole job.

The rows always partition the job, since a split replaces a row by its parts in one transaction. The format is
described in docs/clusters.md; a change to it needs a new VERSION, and a reader for the old one.
"""

import hashlib
import itertools
import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from bayesat._support import InputError

APPLICATION = int.from_bytes(b"bsat")
VERSION = 1
CHUNK_BYTES = 1 << 26  # SQLite holds no value longer than a gigabyte.


class Row(NamedTuple):
    piece: str
    retries: int  # How many of its ancestors ran out of time or memory.
    sums: str | None
    seconds: float | None


class Taken(InputError):
    """The file holds something else, or serves another job or another run of this one."""


def _holds_other_data(path: Path) -> bool:
    """Looks without writing. Opened for writing, SQLite takes over any file that it considers empty, such
    as one of a single byte. It does the looking too, since closing a file of our own would drop its locks.
    """
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return False
    if not path.is_file():
        return True
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as database:
        try:
            return bool(database.execute("PRAGMA application_id").fetchone() != (APPLICATION,))
        except sqlite3.DatabaseError as error:  # A write that was cut short is mended by opening the file.
            return error.sqlite_errorcode == sqlite3.SQLITE_NOTADB


class Checkpoint:
    """Changes last once `commit` returns. The file stays locked while it is open."""

    def __init__(self, path: Path | None, job: str) -> None:
        self.path = path
        if path and _holds_other_data(path):
            raise Taken(f"{path}: this file is not a checkpoint, and would be overwritten; choose another")
        self._db = sqlite3.connect(path.absolute() if path else ":memory:", timeout=0)
        try:
            self._lock_for(job.encode())
        except BaseException:
            self.close()
            raise

    def _lock_for(self, job: bytes) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        try:
            self._db.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise Taken(f"{self.path}: another run is using this checkpoint") from None
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application == tables == 0:
            self._create(job)
        elif application != APPLICATION:
            raise Taken(f"{self.path}: this database is not a checkpoint")
        elif version != VERSION:
            raise Taken(f"{self.path}: this checkpoint has format {version}, which needs a later bayesat")
        elif job != b"".join(
            zlib.decompress(chunk) for (chunk,) in self._db.execute("SELECT chunk FROM job ORDER BY rowid")
        ):
            raise Taken(f"{self.path}: this checkpoint belongs to another job")
        self.commit()

    def _create(self, job: bytes) -> None:
        self._db.execute(f"PRAGMA application_id = {APPLICATION}")
        self._db.execute(f"PRAGMA user_version = {VERSION}")
        self._db.execute("CREATE TABLE job (chunk BLOB NOT NULL)")
        self._db.execute(
            "CREATE TABLE pieces (piece TEXT PRIMARY KEY, retries INTEGER NOT NULL, sums TEXT, seconds REAL)"
        )
        for start in range(0, len(job), CHUNK_BYTES):
            self._db.execute(
                "INSERT INTO job VALUES (?)", [zlib.compress(job[start : start + CHUNK_BYTES], 1)]
            )
        self._db.execute("INSERT INTO pieces (piece, retries) VALUES ('', 0)")

    def rows(self) -> list[Row]:
        found = self._db.execute("SELECT piece, retries, sums, seconds FROM pieces ORDER BY rowid")
        return [Row(*row) for row in found]

    def finish(self, piece: str, sums: str, seconds: float) -> None:
        self._db.execute("UPDATE pieces SET sums = ?, seconds = ? WHERE piece = ?", (sums, seconds, piece))

    def replace(self, piece: str, parts: Sequence[str], retries: int) -> None:
        self._db.execute("DELETE FROM pieces WHERE piece = ?", (piece,))
        self._db.executemany(
            "INSERT INTO pieces (piece, retries) VALUES (?, ?)", [(part, retries) for part in parts]
        )

    def commit(self) -> None:
        self._db.commit()

    def close(self) -> None:
        self._db.close()


@contextmanager
def open_checkpoint(where: str | os.PathLike[str] | bool | None, job: str) -> Iterator[Checkpoint]:
    """The file that the caller names; one in memory for False; or else one that goes once the job is done."""
    named = None if where is None or isinstance(where, bool) else Path(where).expanduser()
    try:
        with closing(Checkpoint(named, job) if named or where is False else _in_cache(job)) as checkpoint:
            yield checkpoint
            if checkpoint.path and not named:
                checkpoint.path.unlink(missing_ok=True)
    except (sqlite3.Error, zlib.error) as error:
        raise InputError(f"{named or _cache()}: cannot use the checkpoint: {error}") from error


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bayesat", "jobs")


def _in_cache(job: str) -> Checkpoint:
    """The hash only says where to look: the job in the file is still compared whole."""
    try:
        _cache().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{_cache()}: {error.strerror}; pass checkpoint=FILE or checkpoint=False") from error
    stem = hashlib.sha256(job.encode()).hexdigest()[:16]
    numbers = itertools.count()
    while True:
        try:
            return Checkpoint(_cache() / f"{stem}-{next(numbers)}.sqlite", job)
        except Taken:
            continue
