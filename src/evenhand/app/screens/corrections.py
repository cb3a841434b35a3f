"""Every decision so far, to undo, or to bring in from a file or another edition."""

import tempfile
from pathlib import Path

from flask import abort, request
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from evenhand import EvenhandError
from evenhand.app.deciding import back
from evenhand.app.pages import Tab, desk, render, screen, shelf
from evenhand.app.uploads import safe_name

blueprint = screen("corrections")
TAB = Tab("Corrections", "corrections.show")
_ROWS_A_PAGE = 200


@blueprint.get("/corrections")
def show() -> str:
    rows = desk().audit.corrections.reverse()
    pages = max(-(-rows.height // _ROWS_A_PAGE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    return render(
        "corrections.html",
        rows=rows.slice((page - 1) * _ROWS_A_PAGE, _ROWS_A_PAGE).to_dicts(),
        size=rows.height,
        page=page,
        pages=pages,
        others=[it for it in shelf().recent() if it.kind == "audit" and it.name != desk().name],
    )


@blueprint.post("/corrections")
def amend() -> ResponseReturnValue:
    """Takes whole rows, not their numbers, which another tab may have changed."""
    shape = TypeAdapter(list[dict[str, str | int | bool | None]])
    try:
        add, remove = (shape.validate_json(request.form.get(name, "[]")) for name in ("add", "remove"))
    except ValidationError:
        abort(400)
    desk().amend(add, remove)
    return back()


@blueprint.post("/corrections/from")
def bring_in() -> ResponseReturnValue:
    before = desk().audit.corrections
    if (file := request.files.get("file")) and file.filename:
        with tempfile.TemporaryDirectory(dir=desk().folder, prefix=".evenhand-") as folder:
            path = Path(folder, safe_name(file.filename))
            file.save(path)
            try:
                after = desk().amend(path).corrections
            except EvenhandError as error:
                raise EvenhandError(str(error).replace(str(path), path.name)) from error
    elif other := shelf().desk(request.form.get("other", "")):
        after = desk().amend(other.audit.corrections.to_dicts()).corrections
    else:
        raise EvenhandError("choose a file or an audit first.")
    new = after.join(
        before, on=[it for it in after.columns if it not in ("row", "matched", "message")], how="anti"
    )
    if not new["matched"].any():
        desk().amend(remove=new.to_dicts())
        raise EvenhandError("none of those corrections is new and about this text, so nothing has changed.")
    return back()
