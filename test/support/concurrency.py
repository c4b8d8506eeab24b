"""Running clients side by side, and waiting for states instead of sleeping."""

import threading
import time
from concurrent.futures import Future

from support.queries import value

# Only there to end a test that hangs. A million rows can take minutes on a slow, busy machine.
PATIENCE_SECONDS = 600


def wait_until(condition, what="the condition"):
    """Polls until `condition()` is true, and returns its result."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


def wait_until_blocked(observer, connection):
    """Waits until `connection`, busy in another thread, waits for another backend's lock."""
    pid = connection.info.backend_pid
    wait_until(
        lambda: value(observer, "SELECT pg_catalog.pg_blocking_pids(%s)", [pid]),
        f"backend {pid} to block",
    )


def in_background(function, *arguments, **keywords):
    """Calls the function in a thread. The Future's result() returns or raises as it did."""
    future = Future()

    def call():
        try:
            future.set_result(function(*arguments, **keywords))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


def run_clients(count, connect, work):
    """Starts `work(connection, index)` on `count` new connections at once; returns the results."""
    connections = [connect() for _ in range(count)]
    start = threading.Barrier(count)

    def client(index):
        # Closing at once frees the locks of a client that fails, so the others can end.
        with connections[index] as connection:
            start.wait()
            return work(connection, index)

    futures = [in_background(client, index) for index in range(count)]
    for future in futures:
        future.exception()
    return [future.result() for future in futures]
