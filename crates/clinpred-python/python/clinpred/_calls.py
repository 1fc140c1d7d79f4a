"""Calling the compiled code: settings as JSON, progress, and Ctrl+C."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import numpy as np

from ._native import Job

T = TypeVar("T")

# Work on fewer cells than this, counted once for each tree, takes a fraction of a second.
_BRIEF = 5e7
_TICK_SECONDS = 0.1
_SILENT_SECONDS = 1.0


def to_json(settings: Mapping[str, Any]) -> str:
    """Settings without those that are None, which take their defaults."""
    return json.dumps(_plain("settings", settings))


def call(work: Callable[[Job], T], doing: str, cost: float = np.inf, steps: int = 0) -> T:
    """Does some `work` of so many `steps`, which Ctrl+C stops and a terminal or notebook follows.

    Python handles signals only between its own instructions, so long work gets another thread.
    """
    job = Job()
    if cost < _BRIEF or threading.current_thread() is not threading.main_thread():
        return work(job)
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(work(job))
        except BaseException as error:
            future.set_exception(error)

    start, shown = time.monotonic(), ""
    try:
        threading.Thread(target=attempt, name="clinpred", daemon=True).start()
        while not wait([future], _TICK_SECONDS).done:
            if (seconds := time.monotonic() - start) > _SILENT_SECONDS and _is_watched():
                stage, done, total = job.stage() or (doing, job.steps(), steps)
                count = f" {done}/{total}" if total > 1 else ""
                shown = f"{stage}{count}, {seconds:.0f} s".ljust(len(shown))
                print(f"\r{shown}", end="", file=sys.stderr, flush=True)
        return future.result()
    finally:
        job.cancel()
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _plain(key: str, value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(k): _plain(str(k), item) for k, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [_plain(key, item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and not np.isfinite(value):
        raise ValueError(f"`{key}` is {value} but must be a finite number")
    if not isinstance(value, str | int | float):
        kind = type(value).__name__
        raise TypeError(f"`{key}` is a {kind}; give text, a number, a list or a dict")
    return value
