"""The child that has the desktop for one turn: an order to a line of stdin, an answer to a line of stdout."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from crewroom.computer.desktop.keeper import STOPPED_STATUS
from crewroom.computer.desktop.parts import Desktop, Refused
from crewroom.computer.desktop.session import Session
from crewroom.wire.desktop import Seen, UseDesktop


def _opened(agent: str, stop: Callable[[], None]) -> AbstractContextManager[Desktop]:
    if sys.platform == "win32":
        from crewroom.computer.desktop.windows.opening import opened
    else:
        from crewroom.computer.desktop.linux.opening import opened
    return opened(agent, stop)


def main(agent: str) -> int:
    # Xlib prints its warnings.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    orders: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    ended, by_a_person = threading.Event(), threading.Event()

    def end() -> None:
        ended.set()
        orders.put(b"")

    def stop() -> None:
        by_a_person.set()
        end()

    def listen() -> None:
        # Not through sys.stdin, whose lock this thread would still hold when the interpreter exits.
        for line in os.fdopen(os.dup(sys.stdin.fileno()), "rb"):
            orders.put(line)
        end()

    with ExitStack() as stack:
        session: Session | Refused
        try:
            session = Session(stack.enter_context(_opened(agent, stop)), ended)
        except Refused as refused:
            session = refused
        # Only now: on Windows, a library cannot load while a thread waits on stdin.
        threading.Thread(target=listen, daemon=True).start()
        while line := orders.get():
            answers.write(_answer(session, UseDesktop.model_validate_json(line)).model_dump_json().encode())
            answers.write(b"\n")
            answers.flush()
    return STOPPED_STATUS if by_a_person.is_set() else 0


def _answer(session: Session | Refused, order: UseDesktop) -> Seen:
    try:
        if isinstance(session, Refused):
            raise session
        return session.carry_out(order)
    except Refused as refused:
        return Seen(refusal=refused.reason, text=str(refused))


if __name__ == "__main__":
    logging.basicConfig(format="desktop: %(message)s")
    sys.exit(main(sys.argv[1]))
