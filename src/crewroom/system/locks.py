"""Locks on files. The system lets go of one when its file is closed, or its process ends in any way."""

import sys
from typing import IO, Any

if sys.platform == "win32":
    import ctypes
    import errno
    import msvcrt
    from ctypes import wintypes

    _AT_ONCE, _EXCLUSIVE, _LOCK_VIOLATION = 1, 2, 33
    # Nobody else can read a locked byte, so it is one far past the end.
    _BYTE = 2**31

    class _Overlapped(ctypes.Structure):
        _fields_ = (
            *(("status", ctypes.c_size_t), ("transferred", ctypes.c_size_t)),
            *(("offset", ctypes.c_uint64), ("event", wintypes.HANDLE)),
        )

    # Not through pywin32, since the set-up scripts lock before anything is installed.
    _KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
else:
    import fcntl


def lock(file: IO[Any], *, shared: bool = False, wait: bool = False) -> None:
    """Raises `BlockingIOError` if another holds it."""
    if sys.platform == "win32":
        handle = wintypes.HANDLE(msvcrt.get_osfhandle(file.fileno()))
        how = (0 if shared else _EXCLUSIVE) | (0 if wait else _AT_ONCE)
        if not _KERNEL.LockFileEx(handle, how, 0, 1, 0, ctypes.byref(_Overlapped(offset=_BYTE))):
            if (code := ctypes.get_last_error()) == _LOCK_VIOLATION:
                raise BlockingIOError(errno.EAGAIN, "Another process has locked it")
            raise ctypes.WinError(code)
    else:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
