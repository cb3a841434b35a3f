"""The report itself, as it stands with every correction."""

from evenhand import Audit
from evenhand.app.pages import Tab, desk, framed, screen

KINDS = ("audit", "dictionary", "comparison", "probe")

blueprint = screen("result", KINDS)
TAB = Tab("Result", "result.show", is_shown=lambda desk: desk.kind in KINDS)


@blueprint.get("/result")
def show() -> str:
    page = desk().derived(Audit.to_html) if desk().kind == "audit" else desk().result().to_html()
    return framed(page, "Result")
