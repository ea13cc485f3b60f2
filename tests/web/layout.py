"""What makes a page hard to use on a phone."""

# These scroll sideways within themselves: code, tables, the graph, the board's columns, and strips of tabs.
_PANNED = """pre, pre *, table, :has(> table), [role=group]:has([data-cell]), .scroll-px-2:has([data-column]),
    [role=tablist], nav, search"""
_TOO_WIDE = """([parts, panned]) => [...document.querySelectorAll(parts)].filter((each) => {
    if (!each.checkVisibility({ visibilityProperty: true }) || each.clientWidth <= 1) return false;
    const scrolls = each.matches("html, main") || /auto|scroll/.test(getComputedStyle(each).overflowX);
    return scrolls && each.scrollWidth > each.clientWidth + 1 && !each.matches(panned);
}).map((each) => `${each.textContent.slice(0, 40)}: ${each.cloneNode().outerHTML}`)"""

_CONTROLS = "button, a, textarea, input, select, summary, [role^=menuitem]"
# Words in a line of text may be any size.
_IN_TEXT = ":is(p, .markdown) :is(a, button)"
# Where 44 px would crowd out what is shown, the least is WCAG's 24 px: a byline, receipts, a line of
# a diff, and a node of the graph. Events in the calendar's grid are full size in its agenda.
_DENSE = "a:has(time), div:has(> * > a > time) > button, li > button[title], [data-stop], [data-cell] > *"
_IN_GRID = "[data-item], [data-item] ~ button"
# A control's label counts, and so does the area that it draws around itself.
_TOO_SMALL = """([within, controls, exempt, dense]) => [
    ...document.querySelectorAll(`${within} :is(${controls})`)]
    .filter((each) => each.checkVisibility({ visibilityProperty: true }) && !each.matches(exempt))
    .filter((each) => !each.closest("[aria-hidden], [inert]") && !each.matches(".floating.fixed"))
    .filter((each) => ![each, ...(each.labels ?? [])].some((part) => {
        const least = each.matches(dense) ? 23.5 : 43.5;
        const around = ["::before", "::after"].map((side) => getComputedStyle(part, side));
        const boxes = [part.getBoundingClientRect(), ...around];
        return boxes.some(({ width, height }) => parseFloat(width) > least && parseFloat(height) > least);
    }))
    .map((each) => `${each.ariaLabel ?? each.textContent.slice(0, 40)}: ${each.cloneNode().outerHTML}`)"""


async def too_wide(page, within="#app"):
    """The parts that scroll sideways, or are cut off."""
    return await page.evaluate(_TOO_WIDE, [f"html, {within}, {within} *", _PANNED])


async def too_small(page, within="body"):
    """The controls that a finger would miss."""
    return await page.evaluate(_TOO_SMALL, [within, _CONTROLS, f"{_IN_TEXT}, {_IN_GRID}", _DENSE])
