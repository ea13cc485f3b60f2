"""Listening on a port."""

import socket
import sys


def allow_quick_restart(listener: socket.socket) -> None:
    """Connections of a run that just ended must not keep the next one from its port.

    On Windows they never do, and this option would take the port from a program that is using it.
    """
    if sys.platform != "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
