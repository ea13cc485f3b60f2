"""A mail's HTML, with nothing left that runs or fetches."""

import re

import nh3

_TAGS = nh3.ALLOWED_TAGS - {"area", "map"} | {"font", "tfoot", "big", "address", "section", "main"}
_DROPPED_WHOLE = {"script", "style", "title", "template", "svg", "math", "iframe", "object", "select"}
_ATTRIBUTES = {
    "*": {"style", "dir", "lang", "title", "align", "valign", "width", "height", "bgcolor", "hidden"},
    "a": {"href"},
    "img": {"src", "alt"},
    "font": {"color", "face", "size"},
    "ol": {"start", "type"},
    "table": {"border", "cellpadding", "cellspacing"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_SIDES = ("", "-top", "-right", "-bottom", "-left")
_STYLES = {
    *("color", "background", "background-color", "display", "visibility", "opacity", "overflow", "direction"),
    *("font", "font-family", "font-size", "font-style", "font-weight", "line-height", "letter-spacing"),
    *("text-align", "text-decoration", "text-indent", "text-transform", "vertical-align", "white-space"),
    *("width", "height", "min-width", "max-width", "max-height", "word-break", "list-style-type"),
    *("border-collapse", "border-spacing", "border-radius", "border-color", "border-style", "border-width"),
    *(box + side for box in ("margin", "padding", "border") for side in _SIDES),
}
# No function but a colour's, and no escape, so no way to spell `url(`.
_STYLE_VALUE = re.compile(r"(?:(?:rgb|hsl)a?\([\d\s.,%/]*+\)|[\w\s#%.,'\"!/+-])++", re.IGNORECASE)
_LINK = re.compile(r"(https?://|mailto:|tel:)", re.IGNORECASE)
_PICTURE = re.compile(r"cid:|data:image/(png|jpeg|gif|webp);base64,", re.IGNORECASE)


def sanitised(html: str) -> str:
    return nh3.clean(
        html,
        tags=_TAGS,
        clean_content_tags=_DROPPED_WHOLE,
        attributes=_ATTRIBUTES,
        attribute_filter=_kept,
        url_schemes={"http", "https", "mailto", "tel", "cid", "data"},
        link_rel="noopener noreferrer nofollow",
        set_tag_attribute_values={"a": {"target": "_blank"}},
    ).strip()


def _kept(_tag: str, attribute: str, value: str) -> str | None:
    match attribute:
        case "href":
            return value.strip() if _LINK.match(value.strip()) else None
        case "src":
            return value.strip() if _PICTURE.match(value.strip()) else None
        case "style":
            return ";".join(f"{name}:{each}" for name, each in styles_in(value).items()) or None
    return value


def styles_in(style: str) -> dict[str, str]:
    declared = [each.partition(":") for each in style.split(";")]
    return {
        name.strip().lower(): value.strip()
        for name, _, value in declared
        if name.strip().lower() in _STYLES and _STYLE_VALUE.fullmatch(value)
    }
