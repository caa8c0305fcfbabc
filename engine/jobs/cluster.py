"""Sending batches to the workers of a Dask scheduler, and taking their results in order."""

import logging
import pickle
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, NamedTuple

from ..errors import InputError
from ..passes import Passes, Work
from ..stamps import digest, own_version
from .backlog import Backlog
from .origin import Origin, weights_of
from .worker import Answer, Order, read_answer, serve

try:
    from distributed import Client, Future, KilledWorker
    from distributed.comm import CommClosedError
except ImportError:
    raise InputError("a scheduler needs Dask; run `pip install 'phrasebeam[dask]'`") from None

TASK_SECONDS = 0.75
"""Long enough to hide what a task costs."""
DISPATCH_SECONDS = 0.01
DISPATCH_BYTES_PER_SECOND = 50e6
"""What a task may cost the client and the scheduler. With many threads, this decides a task's length."""
MAX_TASK_BYTES = 4 << 20
TASKS_PER_THREAD = 3
"""Tasks that are sent or wait to be written. This bounds the memory of client, scheduler and workers."""
MAX_LOGGED_BYTES = 16 << 20
POLL_SECONDS = 0.1
CENSUS_SECONDS = 1.0

log = logging.getLogger(__name__)


@contextmanager
def connect(scheduler: str, passes: Passes, origin: Origin, device: str) -> Iterator["Cluster"]:
    try:
        client = Client(scheduler, set_as_default=False, direct_to_workers=False)
    except (OSError, ValueError):
        message = "no Dask scheduler answers here; give the address that it printed, such as tcp://HOST:8786"
        raise InputError(message, scheduler) from None
    cluster, ended = Cluster(client, scheduler, passes, origin, device), threading.Event()
    with client:
        threading.Thread(target=cluster.watch, args=(ended,), daemon=True).start()
        try:
            yield cluster
        finally:
            ended.set()


class _Call(NamedTuple):
    """Unpickles as the result of `serve`.

    So the scheduler needs no phrasebeam, and on a worker that lacks it the task fails like any other.
    """

    version: str
    order: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return serve, tuple(self)


class Cluster:
    """Dask runs the tasks of a dead worker again, and gives waiting ones to a new worker."""

    def __init__(self, client: Client, scheduler: str, passes: Passes, origin: Origin, device: str):
        self._client, self._scheduler, self._passes, self._device = client, scheduler, passes, device
        self._origin = pickle.dumps(origin)
        self._key = digest(origin.folder, origin.marks)
        self._version = own_version()
        # Tasks that share a name are one group, of which the scheduler keeps one record.
        self._name, self._numbers = f"phrasebeam-{uuid.uuid4().hex}", count()
        self._threads, self._logged = 1, 0

    def watch(self, ended: threading.Event) -> None:
        """Count the workers' threads. It runs apart, as the last worker may die while a result is fetched."""
        with suppress(Exception):  # Whoever waits for results reports a lost connection.
            while not ended.is_set():
                threads = sum(self._client.nthreads().values())
                if self._threads and not threads:
                    log.warning(f"The scheduler at {self._scheduler} has no workers; waiting for one.")
                self._threads = threads
                ended.wait(CENSUS_SECONDS)

    def batch_bytes(self, n: int) -> int:
        """The size that suits a worker's device."""
        with self._explained():
            return read_answer(self._submit(Passes.batch_bytes, [n]).result(), self._passes).results[0]

    def map(self, work: Work, batches: Iterable[Any], size: int) -> Iterator[Any]:
        """Each task takes a number of batches that follows the workers' speed."""
        most, wanted, pending = max(MAX_TASK_BYTES // max(size, 1 << 13), 2), 1, deque[Future]()
        with Backlog(batches, most) as backlog:
            while True:
                # The end of the input, or an error in it, is met only when all before it is done.
                while not pending or (backlog.waiting and len(pending) < TASKS_PER_THREAD * self._threads):
                    if not (items := backlog.take(wanted, self._threads)):
                        return
                    with self._explained():
                        pending.append(self._submit(work, items))
                with self._explained():
                    answer = self._answer(pending[0])
                if answer:
                    pending.popleft().release()
                    yield from answer.results
                    if answer.error:
                        raise answer.error
                    fitting = round(len(answer.results) * self._task_seconds / max(answer.seconds, 1e-6))
                    wanted = max(1, min(fitting, 2 * wanted, most))

    @property
    def _task_seconds(self) -> float:
        dispatch = DISPATCH_SECONDS + len(self._origin) / DISPATCH_BYTES_PER_SECOND
        return max(TASK_SECONDS, self._threads * dispatch)

    def _submit(self, work: Callable[[Passes, Any], Any], items: list[Any]) -> Future:
        weights, rescore = weights_of(self._passes.decoder.model), bool(self._passes.rescorer)
        order = Order(self._key, self._origin, self._device, weights, rescore, work, items)
        call = pickle.dumps(_Call(self._version, pickle.dumps(order)))
        self._logged += len(call)
        if self._logged > MAX_LOGGED_BYTES:
            self._clear_message_logs()
        return self._client.submit(pickle.loads, call, key=(self._name, next(self._numbers)))

    def _answer(self, future: Future) -> Answer | None:
        """None if it is not there after a moment."""
        try:
            future.exception(POLL_SECONDS)  # A limit on `result` would cut off the transfer too.
        except TimeoutError:
            return None
        return read_answer(future.result(), self._passes)

    def _clear_message_logs(self) -> None:
        """For its developers, Dask keeps each connection's last 1,000 messages: up to 1 GB of our text."""

        def clear(dask_scheduler: Any) -> None:  # A local function travels by value.
            for connection in dask_scheduler.stream_comms.values():
                connection.recent_message_log.clear()

        self._logged = 0
        with suppress(AttributeError):  # These logs are no public part of Dask.
            self._client.scheduler_comm.recent_message_log.clear()
            self._client.run_on_scheduler(clear)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn the cluster's failures into messages."""
        try:
            yield
        except KilledWorker:
            problem = "several workers died with the same lines; give them more memory, and --memory-limit 0"
        except ImportError as error:
            problem = f"a worker lacks {error.name}; start the workers in the same environment as the client"
        except Exception as error:  # Which one a closed connection gives depends on who notices first.
            if self._client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            problem = "the connection to the scheduler is lost; start it again"
        else:
            return
        raise InputError(problem, self._scheduler)
