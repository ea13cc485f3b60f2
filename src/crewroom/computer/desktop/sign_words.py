"""What the sign on the screen says."""

WORDS = {
    "en": ("@{} is using this desktop", "Stop (Esc)"),
    "zh": ("@{} 正在使用此桌面", "停止 (Esc)"),
}


def sign_words(agent: str, *, chinese: bool) -> tuple[str, str]:
    """The news, and the button's label."""
    news, stop = WORDS["zh" if chinese else "en"]
    return news.format(agent), stop
