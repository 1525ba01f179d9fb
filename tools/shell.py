"""Runs commands, and remembers which downloads are complete."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "beehaul"
CORES = len(os.sched_getaffinity(0))
Word = str | Path


class Failure(Exception):
    """Ends ./dev with a message."""


def run(*command: Word, cwd: Path = PROJECT, env: Mapping[str, str] | None = None) -> None:
    if subprocess.run(command, cwd=cwd, env={**os.environ, **(env or {})}).returncode:
        raise Failure(f"failed: {' '.join(map(str, command))[:200]}")


def output(*command: Word, cwd: Path = PROJECT, env: Mapping[str, str] | None = None) -> str:
    """Runs quietly. A failure shows all that the command printed."""
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True
    )
    if done.returncode:
        raise Failure(f"failed: {' '.join(map(str, command))[:200]}\n{done.stdout}{done.stderr}")
    return done.stdout


@contextmanager
def step(title: str) -> Iterator[None]:
    print(f"==> {title}", file=sys.stderr, flush=True)
    start = time.monotonic()
    yield
    print(f"==> {title}: {time.monotonic() - start:.0f} s", file=sys.stderr, flush=True)


@contextmanager
def alone(name: str) -> Iterator[None]:
    """Keeps out other threads and other runs of ./dev."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, recipe: str, make: Callable[[Path], object]) -> Path:
    """A folder outside the checkout, made again only when `recipe` changes."""
    folder, version = CACHE / name, hashlib.sha256(recipe.encode()).hexdigest()
    mark = folder / ".complete"
    with alone(name):
        if not mark.exists() or mark.read_text() != version:
            shutil.rmtree(folder, ignore_errors=True)
            with step(f"preparing {name}"):
                make(folder)
            mark.write_text(version)
    return folder
