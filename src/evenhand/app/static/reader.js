// Moving from mark to mark in the text, and adding a person who was missed.
(() => {
  const marks = (which = "a") => [...byId("text").querySelectorAll(which)];
  let sought, last, place = -1;

  function go(mark) {
    mark?.focus({ preventScroll: true });
    mark?.scrollIntoView({ block: "nearest" });
  }

  function step(by) {
    const all = marks();
    const at = all.indexOf(document.activeElement);
    go(at < 0 ? all.find((mark) => mark.getBoundingClientRect().top > 60) : all[at + by]);
  }

  function pickOut() {
    for (const mark of marks()) mark.classList.toggle("sought", Boolean(sought) && mark.dataset.person === sought);
  }

  function find(person) {
    sought = person;
    pickOut();
    const theirs = marks(".sought");
    last = theirs[(theirs.indexOf(last) + 1) % theirs.length];
    go(last);
  }

  /** Offers to add the selected words, if they lie in one paragraph and outside every mark. */
  function offer() {
    const selection = getSelection();
    const range = selection.isCollapsed ? null : selection.getRangeAt(0);
    const paragraph = range?.startContainer.parentElement.closest("#text > [data-start]");
    const words = range?.toString().trim() ?? "";
    const isFit = paragraph?.contains(range.endContainer) && /^\S+(\s\S+){0,5}$/.test(words);
    const button = byId("add-selected");
    button.hidden = !isFit || [...paragraph.querySelectorAll(".mention")].some((mark) => selection.containsNode(mark.firstChild));
    byId("add").dataset.key = button.hidden ? "+" : "";
    button.dataset.key = button.hidden ? "" : "+";
    if (button.hidden) return;
    const before = new Range();
    before.setStart(paragraph, 0);
    before.setEnd(range.startContainer, range.startOffset);
    // The audit counts code points, not UTF-16 units.
    const start = Number(paragraph.dataset.start) + Array.from(before.toString()).length;
    button.search = new URLSearchParams({ at: `${start}-${paragraph.dataset.document}`, words });
    button.textContent = `Add “${words}” as a person`;
    const { left, bottom } = range.getBoundingClientRect();
    button.style.setProperty("--left", `${left + scrollX}px`);
    button.style.top = `${bottom + scrollY + 6}px`;
  }

  document.addEventListener("selectionchange", offer);
  addEventListener("resize", offer);
  byId("add-selected").addEventListener("mousedown", (event) => event.preventDefault());
  panel.addEventListener("close", offer);
  document.addEventListener("keydown", (event) => {
    const by = !panel.open && { j: 1, k: -1 }[command(event)];
    if (by) step(by);
  });
  document.addEventListener("click", ({ target }) => {
    const person = target.closest("[data-find]")?.dataset.find;
    if (person) find(person);
  });
  document.addEventListener("refreshing", () => (place = marks().indexOf(document.activeElement)));
  document.addEventListener("refreshed", () => {
    pickOut();
    if (place >= 0 && document.activeElement === document.body) marks()[place]?.focus({ preventScroll: true });
  });
})();
