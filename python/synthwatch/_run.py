"""Calls the engine so that Ctrl-C, progress and the user's functions behave as in ordinary Python."""

import functools
import numbers
import queue
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, ParamSpec, TypeVar

from . import _engine
from ._progress import ProgressBar

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

POLL_SECONDS = 0.05


class Run:
    """The engine works on threads of its own, without the GIL. The caller's thread waits, where signals reach
    it, and runs the user's functions one at a time, so they need not be thread-safe. No thread outlives
    a call.
    """

    def __init__(self, options: Mapping[str, Any]) -> None:
        threads = options.get("threads")
        if threads is not None and not (isinstance(threads, numbers.Integral) and int(threads) >= 1):
            raise _engine.Error("threads must be a whole number of at least 1")
        self.threads = None if threads is None else int(threads)
        self.encoding = options.get("encoding") or "UTF-8"
        self._monitor = _engine.Monitor(self.threads or 0)
        self._bar = ProgressBar()
        self._show = options.get("progress") or (None if options.get("quiet") else self._bar.show)
        self._requests: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._stopped = threading.Event()

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Returns `function(*arguments, monitor)`."""
        outcome: Future[Result] = Future()
        outcome.add_done_callback(lambda _: self._requests.put(lambda: None))
        work = functools.partial(function, *arguments, self._monitor)
        worker = threading.Thread(target=_settle, args=(outcome, work), name="synthwatch")
        try:
            worker.start()
            while not outcome.done():
                self._serve()
                self.show_progress()
        except BaseException:
            self._monitor.stop()
            self._stopped.set()
            raise
        finally:
            if worker.is_alive():
                worker.join()
            self._bar.clear()
        return outcome.result()

    def on_calling_thread(self, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        """`function`, for the engine's threads to call."""

        def request(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            outcome: Future[Result] = Future()
            finished = threading.Event()
            outcome.add_done_callback(lambda _: finished.set())
            self._requests.put(lambda: _settle(outcome, lambda: function(*arguments, **keywords)))
            while not finished.wait(POLL_SECONDS):
                if self._stopped.is_set():
                    raise KeyboardInterrupt
            return outcome.result()

        return request

    def show_progress(self) -> None:
        stage, done = self._monitor.progress()
        if self._show and stage:
            self._show(stage, done)

    def _serve(self) -> None:
        try:
            request = self._requests.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return
        request()


def _settle(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
