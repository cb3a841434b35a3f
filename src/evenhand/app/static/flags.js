// Typing a rewrite in place of the suggested one.
(() => {
  function edit(isOn) {
    byId("editing").hidden = !isOn;
    byId("editing").toggleAttribute("data-editing", isOn);
    byId("deciding").hidden = isOn;
    byId(isOn ? "words" : "edit").focus();
    if (!isOn) return;
    // With the words that are most likely to be retyped selected.
    const word = (document.querySelector("#suggested ins") ?? document.querySelector("#flagged mark")).textContent.trim();
    const at = byId("words").value.search(new RegExp(`(?<!\\p{L})${word.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&")}(?!\\p{L})`, "u"));
    if (at >= 0) byId("words").setSelectionRange(at, at + word.length);
  }

  document.addEventListener("click", ({ target }) => {
    const id = target.closest("button")?.id;
    if (id === "edit" || id === "drop-edit") edit(id === "edit");
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.id !== "words" || event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    byId(event.key === "Enter" ? "keep-edit" : "drop-edit").click();
  });
})();
