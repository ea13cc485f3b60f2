"""The Windows backend's windows, screenshots, input and sign, under Wine."""

from pathlib import Path

import pytest

from tests.support import wine
from tests.support.crew import eventually
from tests.support.screen import Screen


@pytest.mark.full
@pytest.mark.timeout(900)
async def test_an_agent_types_in_notepad_until_a_person_clicks_the_sign(tmp_path):
    with Screen(tmp_path / "screen", (1024, 768)) as screen:
        windows = wine.Windows(tmp_path)
        windows.environment |= screen.environment
        async with windows:
            user = await windows.start(
                "-P", wine.on_windows(Path(wine.__file__).with_name("notepad_user.py"))
            )
            await eventually(lambda: "It holds" in user.output or user.process.returncode is not None, 200)
            assert ascii("Maya 李\r\nA?") in user.output, user.output
            assert user.process.returncode is None
            screen.xdotool("mousemove", 512, 10, "click", 1)
            assert await user.ended() == 0, user.output
