/** The corrections made on this page, and the file that holds them after those already applied. */
const corrections = (() => {
  const { columns, applied } = JSON.parse(byId("corrections-data").textContent);
  const pending = new Map();
  let unsaved = false;

  /** A mention or a flag in its surroundings, which is how a correction finds it in the next edition. */
  function quotation([before, inside, after]) {
    const REACH = 40;
    const near = (text, from, to) => Array.from(text.replace(/\s+/g, " ")).slice(from, to).join("");
    // An ellipsis at either end may be the mark of a clipped sentence, and brackets would mislead the reader.
    const left = near(before.replace(/^…/, ""), -REACH).replace(/.*(\[\[|\]\]|\[$)/, "");
    const right = near(after.replace(/…$/, ""), 0, REACH).replace(/(\[\[|\]\]|^\]).*/, "");
    return `${left}[[${inside}]]${right}`.trim();
  }

  /** A later correction with the same key replaces the earlier. `redraw` is called now, and when it is undone. */
  function add(key, row, description, redraw) {
    pending.delete(key);
    pending.set(key, { row, description, redraw });
    redraw();
    changed();
  }

  function remove(key) {
    const { redraw } = pending.get(key);
    pending.delete(key);
    redraw();
    changed();
  }

  function changed() {
    unsaved = true;
    byId("pending").hidden = !pending.size;
    byId("pending-list").replaceChildren(...[...pending].map(([key, { description }]) => {
      const undo = element("button", { className: "button", ariaLabel: `Undo: ${description}` }, "Undo");
      undo.addEventListener("click", () => {
        remove(key);
        byId("save").focus();
      });
      return element("li", {}, element("p", {}, description), undo);
    }));
    byId("save-bar").hidden = false;
    byId("save-status").textContent = `${pending.size} new correction${pending.size === 1 ? "" : "s"}, not saved`;
  }

  /** The apostrophe keeps a spreadsheet from running the cell as a formula; Evenhand strips it again. */
  function cell(value = "") {
    const text = String(value).replace(/^(?='*[=+\-@\t\r])/, "'");
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  function save() {
    const rows = [...applied, ...[...pending.values()].map(({ row }) => row)];
    const lines = [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))];
    const file = new Blob(["\ufeff", ...lines.map((cells) => `${cells.join(",")}\r\n`)], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: "corrections.csv" }).click();
    unsaved = false;
    byId("save-status").textContent = "Saved. Next, recount with the file";
  }

  byId("save").addEventListener("click", save);
  addEventListener("beforeunload", (event) => unsaved && pending.size && event.preventDefault());
  return { add, remove, quotation, has: (key) => pending.has(key) };
})();
