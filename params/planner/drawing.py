"""Draws strategies as the strategies paper does: a step to the right multiplies, and a step up maps."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from strategy import Strategy

UNIT, MARGIN, PAGE = 12, 40, 1400


def draw_round(parent: Element, strategy: Strategy, names: Sequence[int], title: str) -> None:
    n = len(strategy.steps)
    SubElement(parent, "text", {"y": "-14", "font-size": "13"}).text = title
    # The node for steps [first, end) lies `first` steps up, and n - end to the right.
    across = [
        f"M{UNIT * (n - end)} {UNIT * (n - 1 - first)}h{UNIT * (end - middle)}"
        for first, middle, end in strategy.nodes()
    ]
    up = [
        f"M{UNIT * (n - end)} {UNIT * (n - 1 - first)}v{UNIT * (first - middle)}"
        for first, middle, end in strategy.nodes()
    ]
    for lines, colour in ((across, "#1f5fa8"), (up, "#c8452c")):
        SubElement(
            parent, "path", {"d": "".join(lines), "stroke": colour, "stroke-width": "1.5", "fill": "none"}
        )
    for i, step in enumerate(strategy.steps):
        corner = UNIT * (n - 1 - i)
        SubElement(parent, "circle", cx=str(corner), cy=str(corner), r="2")
        SubElement(parent, "text", x=str(corner + 5), y=str(corner + 2)).text = str(names[step])


def draw_plan(plan: Sequence[Strategy], names: Sequence[int]) -> str:
    """Each distinct strategy once, under the numbers of its rounds."""
    svg = Element(
        "svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "9"}
    )
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    x = y = MARGIN
    width = height = 0
    for strategy in dict.fromkeys(plan):
        numbers = [str(i) + "+" * (i == len(plan)) for i, other in enumerate(plan, 1) if other == strategy]
        title = "Round " + ", ".join(numbers)
        side = UNIT * len(strategy.steps)
        room = max(side + MARGIN, 8 * len(title))
        if x > MARGIN and x + room > PAGE:
            x, y = MARGIN, height + MARGIN
        draw_round(SubElement(svg, "g", transform=f"translate({x} {y})"), strategy, names, title)
        x += room
        width, height = max(width, x), max(height, y + side + MARGIN // 2)
    svg.set("width", str(width))
    svg.set("height", str(height))
    return tostring(svg, encoding="unicode")
