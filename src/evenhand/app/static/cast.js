// Moving through the table by keyboard.
(() => {
  const rows = () => [...document.querySelectorAll(".cast-table tbody tr")];
  const current = () => rows().indexOf(document.activeElement.closest("tr"));
  let place = -1;

  function move(step) {
    rows()[Math.min(Math.max(current() + step, 0), rows().length - 1)]?.focus();
  }

  document.addEventListener("keydown", (event) => {
    const isInTable = current() >= 0;
    const step = { j: 1, k: -1, arrowdown: isInTable && 1, arrowup: isInTable && -1 }[command(event)];
    const leavesSearch = event.target.id === "search" && ["Enter", "ArrowDown"].includes(event.key);
    if (panel.open || !(step || leavesSearch)) return;
    event.preventDefault();
    move(step || 1);
  });
  document.addEventListener("keyed", ({ target }) => target.matches(".cast-table button") && move(1));
  // A row that is merged or removed hands the focus to the one that takes its place.
  document.addEventListener("refreshing", () => (place = current()));
  document.addEventListener("refreshed", () => place >= 0 && current() < 0 && (rows()[place] ?? rows().at(-1))?.focus());
})();
