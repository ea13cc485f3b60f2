"""The quickest event loop that this system has, for a server."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

Result = TypeVar("Result")

if sys.platform == "win32":
    import socket

    # The network name is gone, the connection was aborted, or it was reset.
    _CLIENT_LEFT = {64, 1236, 10054}

    class _Proactor(asyncio.IocpProactor):
        """asyncio closes a listener for good if a client leaves while it is being accepted."""

        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(self._accept_one_that_stays(listener))

        async def _accept_one_that_stays(self, listener: socket.socket) -> Any:
            while True:
                try:
                    return await super().accept(listener)
                except OSError as error:
                    if error.winerror not in _CLIENT_LEFT:
                        raise

    def run(work: Coroutine[Any, Any, Result]) -> Result:
        with asyncio.Runner(loop_factory=lambda: asyncio.ProactorEventLoop(_Proactor())) as runner:
            return runner.run(work)

else:
    import uvloop

    def run(work: Coroutine[Any, Any, Result]) -> Result:
        return uvloop.run(work)
