"""A job object: a process and all that it starts, none of which can leave."""

import sys
from typing import Any, cast

assert sys.platform == "win32"

import subprocess

import psutil
import win32api
import win32con
import win32job

from crewroom.system.windows.errors import as_os_errors

HELD = subprocess.CREATE_NO_WINDOW | win32con.CREATE_SUSPENDED
"""Flags for a process that `Job.release` will get, so that it starts no other before it is inside."""
KILLED = 137

_LIMITS = win32job.JobObjectExtendedLimitInformation
_TICKS_IN_A_SECOND = 10_000_000


class Job:
    def __init__(self, *, ends_with_us: bool = True, memory: int = 0, processor_seconds: int = 0) -> None:
        self._handle = cast(int, win32job.CreateJobObject(None, ""))
        limits = win32job.QueryInformationJobObject(self._handle, _LIMITS)
        limits["ProcessMemoryLimit"] = memory
        limits["BasicLimitInformation"] |= {
            "PerProcessUserTimeLimit": processor_seconds * _TICKS_IN_A_SECOND,
            "LimitFlags": win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE * ends_with_us
            | win32job.JOB_OBJECT_LIMIT_PROCESS_MEMORY * bool(memory)
            | win32job.JOB_OBJECT_LIMIT_PROCESS_TIME * bool(processor_seconds),
        }
        win32job.SetInformationJobObject(self._handle, _LIMITS, limits)

    def take(self, pid: int) -> Any:
        """Returns a handle with which to wait for it."""
        rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE | win32con.SYNCHRONIZE
        with as_os_errors():
            process = win32api.OpenProcess(rights, False, pid)
            win32job.AssignProcessToJobObject(self._handle, process)
        return process

    def release(self, pid: int) -> Any:
        """Takes a process that was started with `HELD`, and lets it run."""
        held = psutil.Process(pid)
        try:
            process = self.take(pid)
        except OSError:
            held.kill()
            raise
        held.resume()
        return process

    def kill(self) -> None:
        win32job.TerminateJobObject(self._handle, KILLED)

    @property
    def is_empty(self) -> bool:
        counts = win32job.QueryInformationJobObject(
            self._handle, win32job.JobObjectBasicAccountingInformation
        )
        return not counts["ActiveProcesses"]
