for (const chooser of document.querySelectorAll(".chooser")) {
  const menu = chooser.querySelector("select");
  menu.addEventListener("change", () => {
    chooser.querySelectorAll(".panel").forEach((panel, index) => (panel.hidden = index !== menu.selectedIndex));
  });
}

// A point is no real button, so it needs a button's keys.
document.addEventListener("keydown", (event) => {
  if (event.target.matches(".figure .count") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
});

// The drawer highlights the gender word. This underlines the interest word.
byId("drawer").addEventListener("passage", ({ detail: { passage, node } }) => {
  const word = new Map(passage.facets).get("Word").replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(" ", "[\\s-]+");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${word})(?![\\p{L}\\p{N}])`, "iu");
  for (const text of [...node.querySelector(".passage").childNodes]) {
    if (text.nodeType !== Node.TEXT_NODE) continue;
    text.replaceWith(...text.data.split(pattern).map((part, index) => (index % 2 ? element("u", {}, part) : part)));
  }
});
