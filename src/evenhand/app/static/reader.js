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
