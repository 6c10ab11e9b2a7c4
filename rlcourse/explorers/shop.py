"""Lesson 11: what Mita should order at each level of stock, as her prices and costs change."""

from rlcourse.explorers import Explorer, Frame, Slider
from rlcourse.mdp import MDP
from rlcourse.messages import say
from rlcourse.plots.picture import Picture, sheet
from rlcourse.plots.svg import BLUE, GREY, line, tag, text
from rlcourse.solve import solve

COOLER, COST, GAMMA = 8, 200, 0.99
DEMAND = {0: 0.2, 1: 0.4, 2: 0.3, 3: 0.1}
STEP, TRAY = 34, 22  # pixels from one bar to the next, and from one tray to the next


def shop(van: float, cooling: float, price: float) -> MDP:
    def outcomes(stock: int, order: int) -> list[tuple[float, int, float]]:
        bill = COST * order + (van if order > 0 else 0)
        results = []
        for asked, probability in DEMAND.items():
            sold = min(asked, stock + order)
            left = stock + order - sold
            results.append((probability, left, price * sold - bill - cooling * left))
        return results

    return MDP.from_rules(0, lambda stock: range(COOLER - stock + 1), outcomes)


def view(van: float, cooling: float, price: float) -> Frame:
    best = solve(shop(van, cooling, price), GAMMA)
    orders = best.policy.tolist()  # here each state's and action's number is its name
    return Frame(
        _bars(orders), f"{_advice(orders)} {say('shop.worth', value=round(best.value(0)))}"
    )


def _advice(orders: list[int]) -> str:
    low = orders.index(0)
    advice = "never" if low == 0 else "when_empty" if low == 1 else "top_up"
    return say(f"shop.{advice}", low=low, level=orders[0])


def _bars(orders: list[int]) -> Picture:
    """A pile of trays for each morning: those in stock, and on top of them those ordered."""
    floor, width = 22 + COOLER * TRAY, 20 + STEP * len(orders)
    body = line(f"M10 {floor + 1}H{width - 10}", opacity=0.6)
    for stock, order in enumerate(orders):
        x = 10 + STEP * (stock + 0.5)
        for tray in range(stock + order):
            body += _tray(x, floor - TRAY * (tray + 0.5), ordered=tray >= stock)
        if order:
            body += text(x, floor - TRAY * (stock + order) - 10, f"+{order}")
        body += text(x, floor + 14, stock)
    body += text(width / 2, floor + 35, say("shop.morning"))
    for x, kind in ((70, "in_stock"), (190, "ordered")):
        body += _tray(x, floor + 62, ordered=kind == "ordered")
        body += text(x + 20, floor + 62, say(f"shop.{kind}"), text_anchor="start")
    return sheet(body, width, floor + 80, say("shop.title"))


def _tray(x: float, y: float, ordered: bool) -> str:
    colour, opacity = (BLUE, 0.9) if ordered else (GREY, 0.3)
    return tag("rect", x=x - 14, y=y - 10, width=28, height=20, rx=3, fill=colour, opacity=opacity)


def explorer() -> Explorer:
    return Explorer(
        view,
        Slider("van", say("shop.van"), 0, 200, 10, 50),
        Slider("cooling", say("shop.cooling"), 0, 40, 1, 5),
        Slider("price", say("shop.price"), 200, 400, 10, 300),
    )
