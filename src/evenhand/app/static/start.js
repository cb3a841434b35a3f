// Sends the dropped or chosen files, one by one.
(() => {
  const form = byId("drop");
  let isSending = false;

  async function* filesIn(entry) {
    if (entry.isFile) return yield [entry.fullPath, await new Promise((...ends) => entry.file(...ends))];
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
      for (const inner of batch) yield* filesIn(inner);
    }
  }

  async function dropped({ items, files }) {
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    const found = entries.length ? [] : chosen(files);
    for (const entry of entries) for await (const pair of filesIn(entry)) found.push(pair);
    return found;
  }

  const chosen = (files) => [...files].map((file) => [file.webkitRelativePath || file.name, file]);

  async function send(finding) {
    if (isSending) return;
    isSending = true;
    byId("refusal").textContent = "";
    try {
      const files = await finding;
      const body = JSON.stringify(files.map(([path, file]) => [path.toWellFormed(), file.size]));
      const plan = await (await answerTo(form.action, { method: "POST", body, headers: { "Content-Type": "application/json" } })).json();
      const bar = Object.assign(form.querySelector("progress"), { max: files.length });
      byId("sending").hidden = false;
      for (const [number, [, file]] of files.entries()) {
        if (number) bar.value = number;
        byId("sending-name").textContent = `Copying ${file.name}`;
        if (plan.send[number]) await answerTo(plan.send[number], { method: "PUT", body: file });
      }
      location.assign((await answerTo(plan.then, { method: "POST" })).url);
    } catch (error) {
      byId("refusal").textContent = error.message;
    }
    form.reset();
    byId("sending").hidden = true;
    isSending = false;
  }

  form.addEventListener("click", ({ target }) => byId(target.dataset.opens)?.click());
  form.addEventListener("change", ({ target }) => target.files.length && send(chosen(target.files)));
  // A file dropped beside the box would else be opened by the browser.
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      event.preventDefault();
      form.classList.toggle("over", name === "dragover");
      if (name === "drop") send(dropped(event.dataTransfer));
    });
  }
})();
