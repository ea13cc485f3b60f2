"""The pages that the app shows while it has none from a server."""

from html import escape
from importlib.resources import files

from crewroom.desktop.icons import LOGO
from crewroom.desktop.words import Words

_SCRIPT = """
addEventListener("submit", (event) => {
  event.preventDefault();
  crewroomDesktop.send({ type: event.submitter.value, address: event.target.address?.value ?? "" });
});
"""


def waiting(words: Words, title: str, hint: str) -> str:
    buttons = _button(words("change_server"), "choose_server")
    return _page(words, title, f"<p>{escape(hint)}</p><progress></progress><form>{buttons}</form>", "late")


def trouble(words: Words, title: str, hint: str, cause: str, retry: str) -> str:
    buttons = _button(retry, "retry", "primary") + _button(words("change_server"), "choose_server")
    detail = f"<pre>{escape(cause)}</pre>" if cause else ""
    return _page(words, title, f'<p role="alert">{escape(hint)}</p>{detail}<form>{buttons}</form>')


def chooser(words: Words, home: str, address: str, problem: str, *, stops: bool, may_cancel: bool) -> str:
    here = f"""
    <section>
      <h2>{words("here")}</h2>
      <p>{escape(words("here_hint", home=home))}</p>
      <form>{_button(words("use_here"), "use_here", "primary")}</form>
    </section>"""
    elsewhere = f"""
    <section>
      <h2><label for="address">{words("elsewhere")}</label></h2>
      <p>{words("elsewhere_hint")} {words("leaving_stops") if stops else ""}</p>
      <form>
        <input id="address" name="address" value="{escape(address)}" placeholder="https://crew.example.com"
          required autofocus spellcheck="false" maxlength="2000">
        {_button(words("connect"), "connect")}
      </form>
      {f'<p role="alert" class="problem">{escape(problem)}</p>' if problem else ""}
    </section>"""
    cancel = f"<form>{_button(words('cancel'), 'cancel', 'quiet')}</form>" if may_cancel else ""
    return _page(words, words("choose"), here + elsewhere + cancel)


def _button(label: str, value: str, look: str = "") -> str:
    return f'<button value="{value}" class="{look}">{escape(label)}</button>'


def _page(words: Words, title: str, body: str, look: str = "") -> str:
    style = files("crewroom.desktop").joinpath("own_pages.css").read_text("utf-8")
    return f"""<!doctype html>
<html lang="{"zh-CN" if words.language == "zh" else "en"}">
<meta charset="utf-8">
<title>{escape(title)} · Crewroom</title>
<style>{style}</style>
<main class="{look}">{LOGO}<h1>{escape(title)}</h1>{body}</main>
<script>{_SCRIPT}</script>
</html>"""
