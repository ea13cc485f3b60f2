"""The window's cookies and storage, and the files that it downloads."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest, QWebEngineProfile, QWebEngineSettings

from crewroom import __version__
from crewroom.desktop.notices import Notice
from crewroom.desktop.preferences import folder
from crewroom.desktop.words import Words

_Setting = QWebEngineSettings.WebAttribute
_State = QWebEngineDownloadRequest.DownloadState


def open_profile(words: Words, notify: Callable[[Notice], None]) -> QWebEngineProfile:
    profile = QWebEngineProfile("crewroom")
    profile.setPersistentStoragePath(str(folder() / "web"))
    profile.setCachePath(str(folder() / "cache"))
    profile.setPersistentPermissionsPolicy(QWebEngineProfile.PersistentPermissionsPolicy.AskEveryTime)
    profile.setHttpUserAgent(f"{profile.httpUserAgent()} CrewroomApp/{__version__}")
    profile.setHttpAcceptLanguage(
        ",".join(tag for tag in QLocale.system().uiLanguages() if tag != "C") or "en"
    )
    for setting in _Setting.JavascriptCanAccessClipboard, _Setting.AllowWindowActivationFromJavaScript:
        profile.settings().setAttribute(setting, True)
    # Or a link or file that is dropped beside the composer would be loaded in place of the app.
    profile.settings().setAttribute(_Setting.NavigateOnDropEnabled, False)
    profile.downloadRequested.connect(partial(_save, words, notify))
    return profile


def _save(words: Words, notify: Callable[[Notice], None], download: QWebEngineDownloadRequest) -> None:
    """Qt has chosen a name in the Downloads folder that no file has yet."""
    name, place = download.downloadFileName(), download.downloadDirectory()
    # The folder, since opening the file itself could run it.
    show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(place))

    def report(state: QWebEngineDownloadRequest.DownloadState) -> None:
        if state == _State.DownloadCompleted:
            notify(Notice(words("saved", name=name), str(Path(place)), "download", show))
        elif state == _State.DownloadInterrupted:
            notify(Notice(words("not_saved", name=name), download.interruptReasonString(), "download", show))

    download.stateChanged.connect(report)
    download.accept()
