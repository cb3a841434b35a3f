// The figures of the picture in hand, which stay on this page until they are saved.
"use strict";

let figures = [];
let hasCrowd = false;
let shown;

function written({ gender, age, activity, is_in_front }) {
  const { word } = document.querySelector(`[data-gender=${gender}][data-age=${age}]`).dataset;
  return [word, activity, is_in_front && "front"].filter(Boolean).join(" ");
}

function draw() {
  if (!byId("coding")) return;
  const last = figures.at(-1);
  const chip = (className, textContent) => Object.assign(document.createElement("li"), { className, textContent });
  byId("figures").replaceChildren(...(hasCrowd ? [chip("unknown", "crowd")] : []), ...figures.map((it) => chip(it.gender, written(it))));
  for (const button of byId("about").querySelectorAll("[data-activity]")) button.ariaPressed = String(button.dataset.activity === last?.activity);
  byId("front").ariaPressed = String(Boolean(last?.is_in_front));
  byId("about").disabled = !last && !hasCrowd;
  byId("save").value = [...figures.map(written), ...(hasCrowd ? ["crowd"] : [])].join("; ");
  byId("save").disabled = !byId("save").value;
  byId("crowd").value = [...figures.map(written), "crowd"].join("; ");
}

/** The page is also drawn again on coming back to its tab, and that must not lose the figures so far. */
function begin() {
  const form = byId("coding");
  const state = form && `${form.elements.look.value} ${form.dataset.coding}`;
  if (form && state !== shown) {
    figures = JSON.parse(form.dataset.figures);
    hasCrowd = form.dataset.coding.endsWith("crowd");
  }
  shown = state;
  draw();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#coding [type=button]");
  if (!button) return;
  const { gender, age, activity } = button.dataset;
  const last = figures.at(-1);
  if (gender) figures.push({ gender, age, activity: "", is_in_front: false });
  else if (button.id === "drop") hasCrowd = Boolean(figures.pop()) && hasCrowd;
  else if (last && activity) last.activity = last.activity === activity ? "" : activity;
  else if (last) last.is_in_front = !last.is_in_front;
  draw();
});

// Enter saves, unless it is meant for a control that was reached with Tab.
let isTabbing = false;
document.addEventListener("pointerdown", () => (isTabbing = false));

// Keys typed while a picture is being saved are meant for the next one.
const early = [];

document.addEventListener("keydown", (event) => {
  const key = command(event);
  isTabbing = key === "tab" || (isTabbing && (key?.length !== 1 || key === " "));
  if (!key || (key === "enter" && isTabbing) || !/^(\w|enter|backspace)$/.test(key)) return;
  if (waiting) {
    if (!event.repeat) early.push(event.key);
  } else if (key === "enter" && byId("save")) {
    byId("save").click();
  } else return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

new MutationObserver(() => {
  // After a refusal the same picture is still there, and the keys were not meant for it.
  if (byId("alert").textContent) early.length = 0;
  while (early.length && !waiting) document.body.dispatchEvent(new KeyboardEvent("keydown", { key: early.shift(), bubbles: true }));
}).observe(document.body, { attributeFilter: ["aria-busy"] });

document.addEventListener("refreshed", begin);
begin();
