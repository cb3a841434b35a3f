// Filtering the list of flags, and dismissing one.
(() => {
  if (!byId("flag-filters")) return;
  const flags = [...document.querySelectorAll(".flag")];

  function filter() {
    const query = searchable(byId("flag-search").value.trim());
    const rule = byId("flag-rule").value;
    const words = (flag) => searchable([...flag.querySelectorAll("p")].map((line) => line.textContent).join(" "));
    for (const flag of flags) flag.hidden = (rule && flag.dataset.rule !== rule) || !words(flag).includes(query);
    for (const group of document.querySelectorAll(".flag-group")) {
      group.hidden = !group.querySelector(".flag:not([hidden])");
      if (query || rule) group.open = true;
    }
    const shown = flags.filter((flag) => !flag.hidden).length;
    byId("flag-status").textContent = query || rule ? `${formatted(shown)} of ${formatted(flags.length)} match.` : "";
  }

  function toggle(flag, button) {
    const key = `dismiss ${flags.indexOf(flag)}`;
    if (corrections.has(key)) return corrections.remove(key);
    const mark = flag.querySelector("mark");
    const parts = [mark.previousSibling, mark, mark.nextSibling].map((node) => node?.textContent ?? "");
    const { rule, document, start } = flag.dataset;
    const row = { action: "dismiss", target: corrections.quotation(parts), value: rule, document, start };
    corrections.add(key, row, `Dismiss the flag on “${mark.textContent}”`, () => {
      button.textContent = flag.classList.toggle("dismissed", corrections.has(key)) ? "Restore" : "Dismiss";
    });
  }

  byId("flag-filters").addEventListener("input", filter);
  byId("flags").addEventListener("click", ({ target }) => {
    if (target.matches(".flag > button")) toggle(target.parentNode, target);
  });
})();
