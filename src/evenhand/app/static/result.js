// On its own the report gathers corrections for a file. Here each one is saved at once.
addEventListener("DOMContentLoaded", () => {
  const form = byId("amend");
  const { applied } = JSON.parse(byId("corrections-data").textContent);

  function send(field, row) {
    form.elements[field].value = JSON.stringify([row]);
    sessionStorage.scrolled = scrollY;
    form.submit();
  }

  // The first screen's next steps lead to the screens that are made for them.
  for (const link of document.querySelectorAll(".steps a")) link.href = form.dataset[link.hash.slice(1)] ?? link.href;
  corrections.add = (_, row) => send("add", row);
  document.addEventListener("click", (event) => {
    if (!event.target.dataset.applied) return;
    event.stopPropagation();
    send("remove", applied[event.target.dataset.applied]);
  }, true);
  document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (key === "z" && !ctrlKey && !metaKey && !target.closest("input, select, dialog")) byId("undo")?.click();
  });
  if (sessionStorage.scrolled) scrollTo(0, Number(sessionStorage.scrolled));
  sessionStorage.removeItem("scrolled");
});
