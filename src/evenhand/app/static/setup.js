// Shows the choices that fit the kind of table, and marks the columns that will be read.
(() => {
  const form = byId("setup");

  function show() {
    const choices = new FormData(form);
    const kind = choices.get("kind") ?? form.dataset.kind;
    const read = kind === "glossary" ? [choices.get("headword"), choices.get("definition")] : choices.getAll("text");
    for (const part of form.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== kind;
    for (const cell of form.querySelectorAll("[data-column]")) cell.classList.toggle("read", read.includes(cell.dataset.column));
    for (const box of form.querySelectorAll("[name=by]")) box.parentNode.hidden = read.includes(box.value);
  }

  form?.addEventListener("change", show);
  if (form) show();
})();
