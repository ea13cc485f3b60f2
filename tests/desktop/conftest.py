import pytest

from tests.support.desktop_app import DesktopApp
from tests.support.screen import Screen


@pytest.fixture
def screen(tmp_path):
    with Screen(tmp_path / "screen", size=(1400, 900)) as started:
        yield started


@pytest.fixture
def app(screen, tmp_path):
    """Not yet started."""
    made = DesktopApp(screen, tmp_path)
    made.add_tray()
    made.add_notification_service()
    return made
