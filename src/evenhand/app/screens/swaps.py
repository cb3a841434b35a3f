"""A bank item by item, with the swap of gender that is proposed for each."""

import polars as pl
from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

import evenhand
from evenhand import EvenhandError
from evenhand.app import persons, swapping
from evenhand.app.deciding import decide
from evenhand.app.desk import Desk
from evenhand.app.pages import Tab, desk, render, screen

blueprint = screen("swaps")
_MOST_LISTED = 20


def _is_bank(opened: Desk) -> bool:
    return opened.kind == "audit" and bool(opened.audit.documents["is_record"].any())


TAB = Tab("Swaps", "swaps.show", is_shown=_is_bank)


@blueprint.get("/swaps")
def show() -> ResponseReturnValue:
    """The swap of one `item`, or else the first open one from a `number` on, or from the top."""
    table = swapping.proposed(desk())
    swaps = table.filter(status="swapped").with_row_index("number", 1)
    waiting = swaps.filter(~pl.col("is_accepted"))
    asked = swaps.filter(item=request.args.get("item", "")).to_dicts()
    if not asked and waiting.height:
        later = waiting.filter(pl.col("number") >= request.args.get("number", 0, type=int))
        return redirect(url_for(".show", item=pl.concat([later, waiting])["item"][0]))
    swap, addresses = asked[0] if asked else None, [None, *swaps["item"], None]

    def address(number: int) -> str | None:
        return addresses[number] and url_for(".show", item=addresses[number])

    reasons = table.filter(status="left").group_by("why", maintain_order=True).agg("item")
    return render(
        "swaps.html",
        swap=swap,
        changes=swap and swapping.changes(swap["before"], swap["after"]),
        size=swaps.height,
        left=waiting.height,
        totals=persons.totals(desk().audit),
        first=address(1),
        previous=swap and address(swap["number"] - 1),
        following=swap and address(swap["number"] + 1),
        reasons=reasons.sort(pl.col("item").list.len(), descending=True).head(_MOST_LISTED).rows(),
    )


@blueprint.post("/swaps")
def settle() -> ResponseReturnValue:
    item, people = request.form["item"], request.form["people"]
    if swapping.proposed(desk()).filter(item=item, people=people).is_empty():
        raise EvenhandError("that swap is no longer proposed, after a correction elsewhere. Reload the page.")
    earlier = swapping.accepted(desk()).filter(target=item).to_dicts()
    if request.form["action"] == "keep":
        return decide([{"action": "keep", "target": item}], earlier)
    with desk().keeping(evenhand.propose_swaps):  # Planning again is slow, and would shuffle the rest.
        return decide([{"action": "swap", "target": item, "value": people}], earlier)
