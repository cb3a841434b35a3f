// What every screen shares. The server draws all of a page; this only saves the reload, and adds keys.
"use strict";

const byId = (id) => document.getElementById(id);
const panel = byId("panel");
const STOPPED = "Evenhand has stopped, so that was not saved. Start it again, and open the address it prints.";

async function answerTo(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Error(STOPPED)));
  if (response.ok) return response;
  const text = await response.text();
  throw new Error(parsed(text).getElementById("problem")?.textContent ?? text);
}

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

async function pageAt(address, options) {
  const response = await answerTo(address, options);
  return { page: parsed(await response.text()), address: response.url };
}

function complain(error) {
  (panel.open ? panel.querySelector(".alert") : byId("alert")).textContent = error?.message ?? "";
}

/** Puts the fresh page's live parts in place of ours, and keeps the focus where it was. */
function refresh(page, within = document) {
  const focused = document.activeElement?.id;
  document.dispatchEvent(new Event("refreshing"));
  for (const part of within.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && !fresh.isEqualNode(part)) part.replaceWith(fresh);
  }
  if (document.activeElement === document.body) (byId("step") ?? byId(focused))?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("refreshed"));
}

// Decisions are sent in the order they were made, and the page is drawn again after the last.
let queue = Promise.resolve();
let waiting = 0;

function inTurn(request, after = () => {}) {
  waiting += 1;
  document.body.ariaBusy = "true";
  complain();
  queue = queue.then(async () => {
    try {
      const fresh = await request();
      after(fresh);
      if (waiting === 1) refresh(fresh.page);
    } catch (error) {
      complain(error);
      // A button may be showing a choice that was not saved.
      if (waiting === 1) await pageAt(location.href).then(({ page }) => refresh(page), () => {});
    }
    if (!--waiting) document.body.ariaBusy = null;
  });
}

function follow({ address, page }) {
  history.replaceState(null, "", address);
  document.title = page.title;
}

function save(form, submitter) {
  const body = new FormData(form, submitter);
  const isUndo = "undo" in form.dataset;
  // Until the page is drawn again, Undo would name the decision before the last.
  if (isUndo && waiting) return queue.then(() => byId("undo")?.click());
  // And a second key would be taken for the step that the first has settled.
  if ("next" in form.dataset && waiting) return;
  if (!("next" in form.dataset)) body.set("back", location.pathname + location.search);
  if (submitter?.ariaPressed) {
    for (const choice of submitter.parentNode.children) choice.ariaPressed = String(choice === submitter);
  }
  const undone = isUndo && byId("latest-message").lastChild.textContent;
  const wasInPanel = panel.contains(form);
  // An input called "action" hides the form's own property.
  inTurn(() => pageAt(form.getAttribute("action"), { method: "POST", body }), (fresh) => {
    if (wasInPanel) panel.close();
    if ("next" in form.dataset) follow(fresh);
    byId("said").textContent = isUndo ? `Undone: ${undone}` : fresh.page.getElementById("latest-message")?.textContent ?? "Done.";
  });
}

let searches = 0;

async function search(form) {
  const number = ++searches;
  const address = `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`;
  await new Promise((resolve) => setTimeout(resolve, 120));
  const fresh = number === searches && (await pageAt(address).catch(complain));
  if (!fresh || number !== searches) return;
  refresh(fresh.page, panel.contains(form) ? panel : document);
  if (!panel.contains(form)) follow(fresh);
}

/** Through a request of our own, so that the wait shows and a refusal stays on this page. */
async function download(form, submitter) {
  if (submitter.ariaBusy) return;
  const body = form.method === "post" ? new FormData(form, submitter) : undefined;
  submitter.ariaBusy = "true";
  complain();
  try {
    const response = await answerTo(form.action, { method: form.method, body });
    const names = response.headers.get("Content-Disposition");
    const wide = names.match(/filename\*=UTF-8''([^;]+)/);
    const name = wide ? decodeURIComponent(wide[1]) : names.match(/filename="?([^"]+)/)[1];
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(await response.blob()), download: name }).click();
    const summary = response.headers.get("Evenhand-Summary");
    if (summary) form.querySelector("[role=status]").textContent = decodeURIComponent(summary);
  } catch (error) {
    complain(error);
  }
  submitter.ariaBusy = null;
}

async function openPanel(address) {
  await queue;
  const fresh = await pageAt(address).catch(complain);
  if (!fresh) return;
  complain();
  panel.replaceChildren(fresh.page.getElementById("panel-body"));
  if (!panel.open) panel.showModal();
  panel.querySelector("[autofocus], [aria-pressed=true]")?.focus();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const way = Object.entries({ save, search, download }).find(([name]) => name in form.dataset)?.[1];
  if (!way) return;
  event.preventDefault();
  way(form, submitter);
});

document.addEventListener("input", ({ target }) => target.form?.matches("[data-search]") && search(target.form));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-panel], a[data-turn]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if ("panel" in link.dataset) openPanel(link.href);
    else if (!waiting) inTurn(() => pageAt(link.href), follow);
  } else if (event.target === panel || event.target.closest("[data-back], .panel a")) {
    if (panel.open) panel.close();
    else history.back();
  }
});

/** The letter of a key that is meant as a command, and not as typing. */
function command(event) {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  return isTyping || event.ctrlKey || event.metaKey || event.altKey ? null : event.key.toLowerCase();
}

// A key presses the control that has it as data-key: in the dialog, the row in focus, or else the page.
document.addEventListener("keydown", (event) => {
  const key = command(event);
  if (!key || event.repeat) return;
  const scope = panel.open ? panel : event.target.closest("[data-keys]");
  const isInScope = (control) => (control.closest("[data-keys], dialog") ?? (panel.open ? false : scope)) === scope;
  const control = [...document.querySelectorAll("[data-key]")].find((it) => it.dataset.key === key && isInScope(it));
  if (!control) return;
  event.preventDefault();
  if (control.matches("input, textarea")) control.focus();
  else control.click();
  control.dispatchEvent(new Event("keyed", { bubbles: true }));
});

// Another tab, or a command, may have changed the audit.
document.addEventListener("visibilitychange", () => {
  const isIdle = !document.hidden && !waiting && !panel.open && !document.querySelector("[data-editing]");
  if (isIdle && byId("latest")) pageAt(location.href).then(({ page }) => waiting || refresh(page), () => {});
});

addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());
