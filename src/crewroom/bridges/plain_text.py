"""Markdown as plain text, for a platform that shows no markup."""

from markdown_it.tree import SyntaxTreeNode

from crewroom.bridges.markdown import DEEPEST, tokens_of

_BETWEEN_CHILDREN = {
    **dict.fromkeys(["root", "blockquote"], "\n\n"),
    **dict.fromkeys(["bullet_list", "ordered_list", "list_item", "table", "thead", "tbody"], "\n"),
    "tr": " | ",
}


def plain(markdown: str) -> str:
    blocks = tokens_of(markdown, without="strikethrough")
    # The parser drops what is nested too deeply.
    if any(block.level >= DEEPEST - 1 for block in blocks):
        return markdown
    for block in blocks:
        # Emphasis has no look here, and is the one thing that can nest without limit.
        block.children = [each for each in block.children or () if each.tag not in ("em", "strong")]
    return _text(SyntaxTreeNode(blocks)).strip("\n")


def in_parts(text: str, most: int) -> list[str]:
    """Each ends with a line, or else a word, where one ends in its second half."""
    parts, start = [], 0
    while len(text) - start > most:
        ends = (text.rfind(gap, start + most // 2, start + most) + 1 for gap in "\n。 ")
        end = next(filter(None, ends), start + most)
        parts.append(text[start:end])
        start = end
    return [part.strip("\n") for part in [*parts, text[start:]] if part.strip()]


def _text(node: SyntaxTreeNode) -> str:
    inner = _BETWEEN_CHILDREN.get(node.type, "").join(_text(child) for child in node.children)
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "fence" | "code_block":
            return node.content.removesuffix("\n")
        case "softbreak" | "hardbreak":
            return "\n"
        case "hr":
            return "———"
        case "link" | "image":
            address = node.attrs.get("href") or node.attrs.get("src")
            return inner if node.markup == "autolink" or address == inner else f"{inner} ({address})"
        case "list_item":
            return (f"{node.info}. " if node.info else "• ") + inner.replace("\n", "\n  ")
        case "blockquote":
            return "> " + inner.replace("\n", "\n> ")
        case _:
            return inner
