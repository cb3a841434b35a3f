// Dragging over the page fills in the form, and the form draws the outline.
"use strict";

const SIDES = ["left", "top", "right", "bottom"];
let corner;

function outline() {
  const values = SIDES.map((side) => byId(`side-${side}`).value);
  const [left, top, right, bottom] = values;
  byId("drawn").hidden = values.includes("");
  byId("drawn").style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
}

function pointAt({ clientX, clientY }) {
  const { x, y, width, height } = byId("canvas").getBoundingClientRect();
  return [(clientX - x) / width, (clientY - y) / height].map((share) => Math.round(100 * Math.min(Math.max(share, 0), 1)));
}

document.addEventListener("pointerdown", (event) => (corner = event.target.closest("#canvas") && pointAt(event)));

document.addEventListener("pointermove", (event) => {
  if (!corner) return;
  const point = pointAt(event);
  const edges = [Math.min, Math.max].flatMap((pick) => [0, 1].map((axis) => pick(corner[axis], point[axis])));
  SIDES.forEach((side, index) => (byId(`side-${side}`).value = edges[index]));
  outline();
});

document.addEventListener("pointerup", () => {
  if (corner) byId("add-region").focus({ preventScroll: true });
  corner = null;
});

document.addEventListener("input", outline);
