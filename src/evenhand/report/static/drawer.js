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

/** Tests whether a text has a word that starts as the query does, so that "male" does not find "female". */
function finder(query) {
  const wanted = searchable(query.trim());
  const boundary = /^[\p{L}\p{N}]/u.test(wanted) ? "(?<![\\p{L}\\p{N}])" : "";
  const pattern = new RegExp(boundary + wanted.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&"), "u");
  return (text) => !wanted || pattern.test(searchable(text));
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
      const { noun, lists, pool, passages, images } = JSON.parse(byId("drawer-data").textContent);
      const unpack = ([text, start, end, place, note, facets, person, document, offset, ...word], row) => ({
        text: pool[text], start, end, place: pool[place], note: pool[note],
        facets: pool[facets], person: pool[person], document: pool[document], offset, word: word.length ? word : null,
        image: pool[images[row]],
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
      const options = [...counts.keys()].map((value) => new Option(value, value));
      return element("label", {}, name, element("select", { name }, new Option("All", ""), ...options));
    });
  }

  function filter() {
    const query = byId("drawer-search").value.trim();
    const menus = [...byId("drawer-facets").querySelectorAll("select")];
    const chosen = menus.filter((menu) => menu.selectedIndex);
    const valueIn = (passage, menu) => passage.facets.find(([name]) => name === menu.name)?.[1];
    const fits = (passage, others) => others.every((menu) => valueIn(passage, menu) === menu.value);
    const holds = finder(query);
    const searched = list.passages.filter((passage) => holds(passage.image ? `${passage.text} ${passage.note}` : passage.text));
    matches = searched.filter((passage) => fits(passage, chosen));
    // Each option says how many it would show, given the search and the other menus.
    for (const menu of menus) {
      const counts = new Map();
      const others = chosen.filter((other) => other !== menu);
      for (const passage of searched.filter((passage) => fits(passage, others))) {
        counts.set(valueIn(passage, menu), (counts.get(valueIn(passage, menu)) ?? 0) + 1);
      }
      for (const option of [...menu.options].slice(1)) option.text = `${option.value} (${formatted(counts.get(option.value) ?? 0)})`;
    }

    const size = formatted(list.passages.length);
    const whole = list.passages.length < list.total
      ? `A random sample of ${size} from ${formatted(list.total)}. The audit's tables hold them all.`
      : `${size} in all.`;
    const sentences = new Set(matches.map((passage) => `${passage.document} ${passage.offset - passage.start} ${passage.text}`)).size;
    const within = sentences < matches.length && matches[0].document ? `, in ${formatted(sentences)} sentence${sentences > 1 ? "s" : ""}` : "";
    const found = query || chosen.length ? `${formatted(matches.length)} matching${within}. ` : "";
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
    if (passage.image) node.prepend(element("img", { className: "thumbnail", src: passage.image, alt: "The picture" }));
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

// A link never leads to something that is folded shut.
document.addEventListener("click", ({ target }) => {
  const hash = target.closest("a")?.hash;
  for (let node = hash && byId(decodeURIComponent(hash.slice(1))); node; node = node.parentElement) {
    if (node.matches("details")) node.open = true;
  }
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open], .optional, .screen-only)");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
