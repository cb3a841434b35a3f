// Filtering the list of flags, and dismissing one.
(() => {
  if (!byId("flag-filters")) return;
  const flags = [...document.querySelectorAll(".flag")];

  function filter() {
    const query = byId("flag-search").value.trim();
    const holds = finder(query);
    const rule = byId("flag-rule").value;
    const found = new Set(flags.filter((flag) => holds(flag.querySelector(".passage").textContent)));
    for (const flag of flags) flag.hidden = !found.has(flag) || Boolean(rule && flag.dataset.rule !== rule);
    for (const group of document.querySelectorAll(".flag-group")) {
      const left = group.querySelectorAll(".flag:not([hidden])").length;
      const total = group.querySelector("summary small");
      total.dataset.all ??= total.textContent;
      total.textContent = query || rule ? `${formatted(left)} of ${total.dataset.all}` : total.dataset.all;
      group.hidden = !left;
      if (query || rule) group.open = true;
    }
    const shown = flags.filter((flag) => !flag.hidden).length;
    byId("flag-status").textContent = query || rule ? `${formatted(shown)} of ${formatted(flags.length)} match.` : "";
  }

  function dismissal(flag) {
    const key = `dismiss ${flags.indexOf(flag)}`;
    const redraw = () => {
      flag.querySelector("button").textContent = flag.classList.toggle("dismissed", corrections.has(key)) ? "Restore" : "Dismiss";
    };
    return { key, redraw };
  }

  function toggle(flag) {
    const { key, redraw } = dismissal(flag);
    if (corrections.has(key)) return corrections.remove(key);
    const mark = flag.querySelector("mark");
    const parts = [mark.previousSibling, mark, mark.nextSibling].map((node) => node?.textContent ?? "");
    const { rule, document, start } = flag.dataset;
    const row = { action: "dismiss", target: corrections.quotation(parts), value: rule, document, start };
    corrections.add(key, row, `Dismiss the flag on “${mark.textContent}”`, redraw);
  }

  corrections.recognisers.push((row) => {
    const isIts = ({ dataset }) => dataset.document === row.document && dataset.start === row.start && dataset.rule === row.value;
    const flag = row.action === "dismiss" && flags.find(isIts);
    return flag && dismissal(flag);
  });
  byId("flag-filters").addEventListener("input", filter);
  byId("flags").addEventListener("click", ({ target }) => {
    if (target.matches(".flag > button")) toggle(target.parentNode);
  });
})();
