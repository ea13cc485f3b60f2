"""Under Wine: uses Notepad as an agent would, prints what it then holds, and waits to be stopped."""

import ctypes
import subprocess
import threading
import time

from crewroom.computer.desktop.session import Session
from crewroom.computer.desktop.windows import opening
from crewroom.computer.desktop.windows.api import user32
from crewroom.wire.desktop import Act, Look, UseDesktop

WM_GETTEXT = 0xD

# Wine 8 has no UI Automation for clients.
opening.AutomationTree = lambda: None
subprocess.Popen(["notepad.exe"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
stopped = threading.Event()
with opening.opened("scout", stopped.set) as desktop:
    while not (found := [each for each in desktop.screen.windows() if "Notepad" in each.title]):
        time.sleep(0.1)
    session, (x, y) = Session(desktop, stopped), found[0].box.middle
    desktop.screen.activate(found[0])
    desktop.screen.catch_up()
    for order in (
        Look(what="screenshot"),
        Act(action="click", x=x, y=y),
        Act(action="type", text="Maya 李\nwrong"),
        Act(action="key", keys="home shift+end delete shift+a ? escape"),
        Act(action="scroll", x=x, y=y, down=2),
    ):
        session.carry_out(UseDesktop(question="", turn="", agent="scout", stage="do", order=order))
    field, text = user32.FindWindowExW(found[0].id, None, "Edit", None), ctypes.create_unicode_buffer(99)
    user32.SendMessageW(field, WM_GETTEXT, len(text), ctypes.addressof(text))
    print("It holds", ascii(text.value), flush=True)
    stopped.wait()
