"""The Win32 calls that the desktop needs, with their C types, since a handle does not fit the default."""

import ctypes
import sys
from ctypes import c_int, c_size_t, c_ssize_t, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LONG, LPCWSTR, LPWSTR, POINT, SHORT, UINT, WCHAR, WORD
from typing import Any

assert sys.platform == "win32"

user32, kernel32, gdi32, dwmapi = (
    ctypes.WinDLL(name, use_last_error=True) for name in ("user32", "kernel32", "gdi32", "dwmapi")
)
EachWindow = ctypes.WINFUNCTYPE(BOOL, HWND, c_ssize_t)

_SIGNATURES: tuple[tuple[Any, ...], ...] = (
    (user32.SetProcessDpiAwarenessContext, BOOL, HANDLE),
    (user32.EnumWindows, BOOL, EachWindow, c_ssize_t),
    (user32.IsWindowVisible, BOOL, HWND),
    (user32.IsIconic, BOOL, HWND),
    (user32.GetWindowTextW, c_int, HWND, LPWSTR, c_int),
    (user32.GetWindowLongW, LONG, HWND, c_int),
    (user32.GetWindowRect, BOOL, HWND, c_void_p),
    (user32.GetWindowThreadProcessId, DWORD, HWND, c_void_p),
    (user32.GetForegroundWindow, HWND),
    (user32.SetForegroundWindow, BOOL, HWND),
    (user32.ShowWindowAsync, BOOL, HWND, c_int),
    (user32.WindowFromPoint, HWND, POINT),
    (user32.GetAncestor, HWND, HWND, UINT),
    (user32.SendMessageW, c_ssize_t, HWND, UINT, c_size_t, c_ssize_t),
    (user32.SendMessageTimeoutW, c_ssize_t, HWND, UINT, c_size_t, c_ssize_t, UINT, UINT, c_void_p),
    (user32.SendInput, UINT, UINT, c_void_p, c_int),
    (user32.VkKeyScanW, SHORT, WCHAR),
    (user32.CreateWindowExW, HWND, DWORD, LPCWSTR, LPCWSTR, DWORD, *[c_int] * 4, *[HANDLE] * 3, c_void_p),
    (user32.SetWindowPos, BOOL, HWND, HWND, *[c_int] * 4, UINT),
    (user32.SetTimer, c_size_t, HWND, c_size_t, UINT, c_void_p),
    (user32.RegisterHotKey, BOOL, HWND, c_int, UINT, UINT),
    (user32.UnregisterHotKey, BOOL, HWND, c_int),
    (user32.GetMessageW, c_int, c_void_p, HWND, UINT, UINT),
    (user32.PostThreadMessageW, BOOL, DWORD, UINT, c_size_t, c_ssize_t),
    (user32.DispatchMessageW, c_ssize_t, c_void_p),
    (kernel32.CreateMutexW, HANDLE, c_void_p, BOOL, LPCWSTR),
    (gdi32.CreateFontW, HANDLE, *[c_int] * 5, *[DWORD] * 8, LPCWSTR),
    (dwmapi.DwmGetWindowAttribute, LONG, HWND, DWORD, c_void_p, DWORD),
)
for function, result, *arguments in _SIGNATURES:
    function.restype, function.argtypes = result, arguments


class MouseInput(ctypes.Structure):
    _fields_ = (
        *(("dx", LONG), ("dy", LONG), ("data", DWORD)),
        *(("flags", DWORD), ("time", DWORD), ("extra", c_size_t)),
    )


class KeyInput(ctypes.Structure):
    _fields_ = (("key", WORD), ("scan", WORD), ("flags", DWORD), ("time", DWORD), ("extra", c_size_t))


class _Either(ctypes.Union):
    _fields_ = (("mouse", MouseInput), ("keyboard", KeyInput))


class _Input(ctypes.Structure):
    _fields_ = (("kind", DWORD), ("event", _Either))


def send(event: MouseInput | KeyInput) -> bool:
    is_a_key = isinstance(event, KeyInput)
    whole = _Input(int(is_a_key), _Either(keyboard=event) if is_a_key else _Either(mouse=event))
    return bool(user32.SendInput(1, ctypes.byref(whole), ctypes.sizeof(whole)))
