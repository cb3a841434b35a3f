"use strict";

const byId = (id) => document.getElementById(id);
const formatted = (number) => number.toLocaleString("en");

/** Children that are strings become text nodes, so a book's text is never read as markup. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Case, curly quotes and line breaks make no difference to a search. */
function searchable(text) {
  return text.toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ");
}

/** The text before, in and after a passage's highlight. Offsets count code points, not UTF-16 units. */
function pieces({ text, start, end }) {
  const points = Array.from(text);
  return [points.slice(0, start), points.slice(start, end), points.slice(end)].map((part) => part.join(""));
}

/** With the person marked, and the verb or describing word that was counted if there is one. */
function highlighted({ text, start, end, word }) {
  const points = Array.from(text);
  const nodes = [];
  let done = 0;
  for (const [from, to, className] of [[start, end, ""], [...(word ?? [0, 0]), "word"]].sort((a, b) => a[0] - b[0])) {
    if (from < done || from === to) continue;
    nodes.push(points.slice(done, from).join(""), element("mark", { className }, points.slice(from, to).join("")));
    done = to;
  }
  return [...nodes, points.slice(done).join("")];
}

const drawer = (() => {
  const PAGE = 50;
  const dialog = byId("drawer");
  let unpacked, list, matches;

  /** Unpacked at the first click, so that the page opens at once. */
  function data() {
    if (!unpacked) {
      const { noun, lists, pool, passages } = JSON.parse(byId("drawer-data").textContent);
      const unpack = ([text, start, end, place, note, facets, person, document, offset, ...word]) => ({
        text: pool[text], start, end, place: pool[place], note: pool[note],
        facets: pool[facets], person: pool[person], document: pool[document], offset, word: word.length ? word : null,
      });
      unpacked = { noun, lists, passages: passages.map(unpack) };
    }
    return unpacked;
  }

  function open(key) {
    const { title, total, rows } = data().lists[key];
    list = { total, passages: rows.map((row) => data().passages[row]) };
    byId("drawer-title").textContent = title;
    byId("drawer-search").value = "";
    byId("drawer-facets").replaceChildren(...facetMenus(list.passages));
    dialog.showModal();
    filter();
  }

  function facetMenus(passages) {
    const facets = new Map();
    for (const [name, value] of passages.flatMap((passage) => passage.facets)) {
      if (!facets.has(name)) facets.set(name, new Map());
      facets.get(name).set(value, (facets.get(name).get(value) ?? 0) + 1);
    }
    const divides = (counts) => counts.size > 1 || [...counts.values()][0] < passages.length;
    return [...facets].filter(([, counts]) => divides(counts)).map(([name, counts]) => {
      const options = [...counts].map(([value, count]) => new Option(`${value} (${formatted(count)})`, value));
      return element("label", {}, name, element("select", { name }, new Option("All", ""), ...options));
    });
  }

  function filter() {
    const query = searchable(byId("drawer-search").value.trim());
    const chosen = [...byId("drawer-facets").querySelectorAll("select")].filter((menu) => menu.selectedIndex);
    const has = (passage, menu) => passage.facets.some(([name, value]) => name === menu.name && value === menu.value);
    matches = list.passages.filter((passage) =>
      chosen.every((menu) => has(passage, menu)) &&
      (!query || searchable(`${passage.text} ${passage.note} ${passage.place}`).includes(query)));

    const size = formatted(list.passages.length);
    const whole = list.passages.length < list.total
      ? `A random sample of ${size} from ${formatted(list.total)}. The audit's tables hold them all.`
      : `${size} in all.`;
    const found = query || chosen.length ? `${formatted(matches.length)} matching. ` : "";
    byId("drawer-status").textContent = found + whole;
    byId("drawer-list").replaceChildren();
    if (dialog.open) byId("drawer-body").scrollTop = 0;
    showMore();
  }

  function showMore() {
    const shown = byId("drawer-list").children.length;
    const items = matches.slice(shown, shown + PAGE).map(item);
    byId("drawer-list").append(...items);
    const left = matches.length - shown - items.length;
    Object.assign(byId("drawer-more"), { hidden: !left, textContent: `Show more (${formatted(left)} left)` });
    return items;
  }

  function item(passage) {
    const node = element("li", { tabIndex: -1 },
      element("p", { className: "passage" }, ...highlighted(passage)),
      ...[passage.note, passage.place].filter(Boolean).map((line) => element("p", { className: "place" }, line)));
    dialog.dispatchEvent(new CustomEvent("passage", { detail: { passage, node } }));
    return node;
  }

  document.addEventListener("click", ({ target }) => {
    const count = target.closest(".count");
    if (count) open(count.dataset.list);
    // A click on the backdrop lands on the dialog itself.
    else if (target === dialog) dialog.close();
  });
  dialog.addEventListener("input", filter);
  byId("drawer-more").addEventListener("click", () => showMore()[0].focus());
  return { data };
})();

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open], .optional, .screen-only)");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
