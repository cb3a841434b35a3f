/** The corrections made on this page, and the file that holds them after those already applied. */
const corrections = (() => {
  const { columns, applied } = JSON.parse(byId("corrections-data").textContent);
  const pending = new Map();
  const withdrawn = new Set();
  /** Each gives the key and `redraw` for a loaded row about something on this page. */
  const recognisers = [];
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
    const kept = applied.filter((_, index) => !withdrawn.has(index));
    const rows = [...kept, ...[...pending.values()].map(({ row }) => row).filter(Boolean)];
    const lines = [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))];
    const file = new Blob(["\ufeff", ...lines.map((cells) => `${cells.join(",")}\r\n`)], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: "corrections.csv" }).click();
    unsaved = false;
    byId("save-status").textContent = "Saved. Next, recount with the file";
  }

  /** A correction that is already in the counts is undone by leaving it out of the next file. */
  function withdraw(button) {
    const index = Number(button.dataset.applied);
    const key = `applied ${index}`;
    if (pending.has(key)) return remove(key);
    add(key, null, `Take back: ${described(applied[index])}`, () => {
      withdrawn[pending.has(key) ? "add" : "delete"](index);
      button.textContent = pending.has(key) ? "Keep" : "Undo";
    });
  }

  const described = ({ action, target, value }) => [action, target, value].filter(Boolean).join(" · ");
  const whole = (row) => JSON.stringify(columns.map((column) => String(row[column] ?? "")));

  /** The rows of a CSV file under its header, with whichever separator a spreadsheet chose. */
  function parsed(text) {
    const separator = text.match(/[,;\t]/)?.[0] ?? ",";
    const field = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "gy");
    const lines = [[]];
    for (const [, quoted, bare, end] of text.matchAll(field)) {
      lines.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).replace(/^'(?='*[=+\-@\t\r])/, ""));
      if (end !== separator) lines.push([]);
    }
    const [header = [], ...rows] = lines.filter((cells) => cells.some(Boolean));
    return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name.trim().toLowerCase(), cells[at] ?? ""])));
  }

  /** Adds to what is here and never replaces it, so that a wrong file costs nothing. */
  async function load(file) {
    const rows = file.size > 20e6 ? [] : parsed(await file.text());
    if (!rows.length || !rows.every((row) => row.action && row.target)) {
      return `${file.name} is not a CSV file of corrections, with the columns action and target. Nothing has changed.`;
    }
    const here = new Set([...applied, ...[...pending.values()].map(({ row }) => row ?? {})].map(whole));
    const fresh = rows.filter((row) => !here.has(whole(row)));
    const known = fresh.map((row) => recognisers.map((recognise) => recognise(row)).find(Boolean));
    if (fresh.length === rows.length && rows.every((row) => row.start) && !known.some(Boolean)) {
      return `No row of ${file.name} is about this text. Nothing has changed.`;
    }
    const before = new Set(pending.keys());
    let added = 0;
    fresh.forEach((row, index) => {
      const { key, redraw } = known[index] ?? { key: whole(row), redraw() {} };
      if (before.has(key)) return;
      add(key, row, described(row), redraw);
      added += 1;
    });
    return `Added ${added} of the ${rows.length} in ${file.name}.${added < rows.length ? " The rest are decided here already." : ""}`;
  }

  byId("save").addEventListener("click", save);
  byId("corrections")?.addEventListener("click", ({ target }) => target.dataset.applied && withdraw(target));
  byId("load")?.addEventListener("change", async ({ target }) => {
    if (target.files.length) byId("load-status").textContent = await load(target.files[0]);
    target.value = "";
  });
  addEventListener("beforeunload", (event) => unsaved && pending.size && event.preventDefault());
  return { add, remove, quotation, recognisers, has: (key) => pending.has(key), get: (key) => pending.get(key) };
})();
