"""Capacitor's own script for the page, in Chromium, with a stand-in for the Android code behind it."""

import asyncio
import json
from pathlib import Path

from tests.support.crew import eventually
from tests.web.browsing import PHONE

MOBILE = Path(__file__).parents[2] / "mobile"
BRIDGE = MOBILE / "node_modules/@capacitor/android/capacitor/src/main/assets/native-bridge.js"
IN_APP = PHONE | {
    "user_agent": "Mozilla/5.0 (Linux; Android 15; wv) Chrome/140.0 Mobile Safari/537.36 CrewroomApp"
}
# What Android puts in the page before and after that script.
BEFORE = """
window.androidBridge = { postMessage: (text) => toNative(text) };
window.CapacitorCookiesAndroidInterface = window.CapacitorHttpAndroidInterface = { isEnabled: () => false };
window.Capacitor = { DEBUG: false, isLoggingEnabled: false, Plugins: {} };
"""
AFTER = "\n;window.Capacitor.PluginHeaders = %s;"


class NativeSide:
    """`answers` has, for each `Plugin.method`, its result or an async function of its options."""

    def __init__(self, page, answers):
        self.page, self.answers, self.calls, self._listeners = page, answers, [], {}

    async def attach(self):
        plugins = {}
        for plugin, method in (name.split(".") for name in self.answers):
            plugins.setdefault(plugin, [{"name": "addListener"}]).append({"name": method, "rtype": "promise"})
        headers = json.dumps([{"name": name, "methods": methods} for name, methods in plugins.items()])
        await self.page.expose_function("toNative", self._take)
        await self.page.add_init_script(
            BEFORE + await asyncio.to_thread(BRIDGE.read_text, "utf-8") + AFTER % headers
        )
        return self

    async def called(self, name):
        """The options of the oldest such call that has not been looked at."""
        call = await eventually(lambda: next((each for each in self.calls if each[0] == name), None))
        self.calls.remove(call)
        return call[1]

    async def emit(self, event, data):
        await self._answer(await eventually(lambda: self._listeners.get(event)), data=data, save=True)

    async def _take(self, text):
        call = json.loads(text)
        if "pluginId" not in call:
            return
        plugin, method, options = call["pluginId"], call["methodName"], call["options"]
        if method == "addListener":
            self._listeners[f"{plugin}.{options['eventName']}"] = call
        elif method == "removeListener":
            self._listeners.pop(f"{plugin}.{options['eventName']}", None)
        else:
            self.calls.append((name := f"{plugin}.{method}", options))
            answer = self.answers[name]
            try:
                await self._answer(call, data=await answer(options) if callable(answer) else answer)
            except ConnectionError as error:
                await self._answer(call, success=False, error={"message": str(error)})

    async def _answer(self, call, **result):
        await self.page.evaluate(
            "(result) => Capacitor.fromNative(result)", call | {"success": True} | result
        )
