"""Who may open a file, which Windows keeps in a list and not in its mode."""

import re
import sys
from pathlib import Path

assert sys.platform == "win32"

import win32api
import win32security

from crewroom.system.windows.errors import as_os_errors

_LIST = win32security.DACL_SECURITY_INFORMATION
# An entry that allows something to everyone, or to all signed-in, local, interactive or domain users.
_FOR_ALL = re.compile(r"\(A;[^)]*;(?:WD|AU|BU|IU|DU)\)")


def keep_to_this_user(path: Path) -> None:
    """By name, since an administrator's files are owned by a group that PostgreSQL gives up."""
    with as_os_errors(path):
        token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
        user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
        rules = f"D:P(A;OICI;FA;;;{win32security.ConvertSidToStringSid(user)})(A;OICI;FA;;;SY)"
        descriptor = win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(rules, 1)
        win32security.SetFileSecurity(str(path), _LIST, descriptor)


def is_open_to_all(path: Path) -> bool:
    with as_os_errors(path):
        descriptor = win32security.GetFileSecurity(str(path), _LIST)
        rules = win32security.ConvertSecurityDescriptorToStringSecurityDescriptor(descriptor, 1, _LIST)
    return "(" not in rules or bool(_FOR_ALL.search(rules))
