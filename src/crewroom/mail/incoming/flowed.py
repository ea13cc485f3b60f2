"""Joins the lines of `format=flowed` text (RFC 3676) into its paragraphs."""


def unwrapped(text: str, *, delete_space: bool) -> str:
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for whole in text.split("\n"):
        line = whole.lstrip(">")
        depth, line = len(whole) - len(line), line.removeprefix(" ")
        if not flowing or depth != paragraphs[-1][0] or line == "-- ":
            paragraphs.append((depth, []))
        flowing = line.endswith(" ") and line != "-- "
        paragraphs[-1][1].append(line[:-1] if flowing and delete_space else line)
    return "\n".join(f"{'>' * depth}{' ' * bool(depth)}{''.join(lines)}" for depth, lines in paragraphs)
