// Copying the table of counts, as a real table for Word and as columns for a spreadsheet.
byId("copy-table")?.addEventListener("click", () => {
  const rows = [...byId("review-table").rows].map((row) => [...row.cells].map((cell) => cell.textContent.trim()));
  const table = element("table", { border: "1", cellPadding: "4", cellSpacing: "0" }, ...rows.map((cells, number) =>
    element("tr", {}, ...cells.map((text, column) =>
      element(number ? "td" : "th", { align: column && column < cells.length - 1 ? "right" : "left" }, text)))));
  const fill = (event) => {
    event.clipboardData.setData("text/html", table.outerHTML);
    event.clipboardData.setData("text/plain", rows.map((cells) => cells.join("\t")).join("\n"));
    event.preventDefault();
  };
  // Unlike navigator.clipboard, this needs no permission in a page opened from a file.
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  byId("copy-status").textContent = copied ? "Copied. Paste it into your review." : "Select the table and copy it.";
});
