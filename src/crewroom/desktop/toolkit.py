"""Starts Qt."""

import os
import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QMessageLogContext, Qt, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from crewroom.desktop import icons
from crewroom.system import identity


class Application(QApplication):
    ending = Signal()
    """The system wants it to quit, as on logging out. A window that closes to the tray would prevent that."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Quit:
            self.ending.emit()
        return super().event(event)


def start(refuse: Callable[[str], None]) -> Application:
    """Where Qt cannot use the display, it ends the process. `refuse` first gets what it said."""
    said: list[str] = []

    def hear(kind: QtMsgType, _where: QMessageLogContext, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:
            refuse(said[0].strip().partition("\n")[0])
            os._exit(1)

    os.environ["QT_API"] = "pyside6"
    if identity.is_root():
        # Chromium refuses to start as root with its sandbox on.
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    if sys.platform == "win32":
        import ctypes

        # Or else the taskbar shows Python's icon. The installer gives its shortcut the same name.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Crewroom.Desktop")
    Application.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    Application.setApplicationName("crewroom")
    Application.setDesktopFileName("crewroom")
    qInstallMessageHandler(hear)
    application = Application(["crewroom"])
    qInstallMessageHandler(None)
    application.setQuitOnLastWindowClosed(False)
    application.setWindowIcon(icons.icon())
    application.commitDataRequest.connect(application.ending)
    return application
