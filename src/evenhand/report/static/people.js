// Correcting a person: their gender, who they are, or that they are nobody.
(() => {
  const MAX_CANDIDATES = 100;
  const form = byId("editor-form");
  let subject, candidates, everyone;

  function personIn(passage) {
    const [id, name, gender, mentions] = passage.person;
    const parts = pieces(passage);
    const written = name ?? corrections.quotation(parts);
    return { id, name, gender, mentions, passage, written, label: name ?? `“${parts[1]}”` };
  }

  const genderName = (gender) => gender.replace("nonbinary", "non-binary");
  const mentionCount = ({ mentions }) => `${formatted(mentions)} mention${mentions === 1 ? "" : "s"}`;

  function edit(passage) {
    subject = personIn(passage);
    form.reset();
    form.choice.value = subject.gender;
    byId("editor-title").textContent = `Correct ${subject.label}`;
    const [before, inside, after] = highlighted({ ...passage, word: null });
    byId("editor-passage").replaceChildren(before.replace(/^.+? (?=.{60,80}$)/s, "…"), inside, after.replace(/^(.{60,80}) .+/s, "$1…"));
    byId("editor-scope").textContent =
      `Now ${genderName(subject.gender)}. A correction applies to this person as a whole: ${mentionCount(subject)}.`;
    showMerge();
    byId("editor").showModal();
    form.querySelector(":checked").focus();
  }

  /** Offers anyone named, and the unnamed of the same document; those near at hand come first. */
  function showMerge() {
    const merging = form.choice.value === "merge";
    byId("editor-merge").hidden = !merging;
    byId("editor-into").required = merging;
    if (!merging) return;
    everyone ??= firstPassages().map(personIn).sort((a, b) => b.mentions - a.mentions);
    const query = searchable(byId("editor-search").value.trim());
    const near = (person) => person.passage.documents.has(subject.passage.document);
    candidates = everyone
      .filter((person) => person.id !== subject.id && (person.name || near(person)))
      .filter((person) => searchable(person.written).includes(query))
      .sort((a, b) => !a.name - !b.name || near(b) - near(a))
      .slice(0, MAX_CANDIDATES);
    byId("editor-into").replaceChildren(...candidates.map((person, index) => new Option(
      `${person.written.replace("[[", "‹").replace("]]", "›")} (${genderName(person.gender)}, ` +
      `${mentionCount(person)}, ${person.passage.document})`, index)));
  }

  function firstPassages() {
    const firsts = new Map();
    for (const passage of drawer.data().passages.filter(({ person }) => person)) {
      const [id] = passage.person;
      if (!firsts.has(id)) firsts.set(id, { ...passage, documents: new Set() });
      firsts.get(id).documents.add(passage.document);
    }
    return [...firsts.values()];
  }

  /** A named person is pinned where the name is written: an earlier merge may have lent it to other mentions. */
  function pin({ id, name, passage }) {
    const isTheirs = ({ person }) => person?.[0] === id;
    const { document, offset } =
      (name && drawer.data().passages.filter(isTheirs).find((other) => pieces(other)[1] === name)) || passage;
    return [document, offset];
  }

  function correction(choice) {
    if (choice === "not-a-person") return [{ action: choice }, `${subject.label} is not a person`];
    if (choice !== "merge") return [{ action: "gender", value: choice }, `${subject.label} is ${genderName(choice)}`];
    const other = candidates[byId("editor-into").value];
    const [into_document, into_start] = pin(other);
    const row = { action: choice, value: other.written, into_document, into_start };
    return [row, `${subject.label} is the same person as ${other.label}`];
  }

  function submit() {
    const [row, description] = correction(form.choice.value);
    const [document, start] = pin(subject);
    Object.assign(row, { target: subject.written, document, start, note: byId("editor-note").value });
    corrections.add(`${row.action} ${subject.id}`, row, description, relabel);
  }

  const isCorrected = (id) => ["gender", "merge", "not-a-person"].some((action) => corrections.has(`${action} ${id}`));
  const buttonText = (id) => (isCorrected(id) ? "Corrected" : "Correct…");

  function relabel() {
    for (const button of document.querySelectorAll("[data-person]")) button.textContent = buttonText(button.dataset.person);
  }

  byId("drawer").addEventListener("passage", ({ detail: { passage, node } }) => {
    if (!passage.person) return;
    const button = element("button", { className: "button", onclick: () => edit(passage) }, buttonText(passage.person[0]));
    button.dataset.person = passage.person[0];
    node.append(button);
  });
  byId("cast")?.addEventListener("click", ({ target }) => {
    if (!target.dataset.correct) return;
    const { lists, passages } = drawer.data();
    const passage = passages[lists[target.dataset.correct].rows[0]];
    target.dataset.person = passage.person[0];
    edit(passage);
  });
  form.addEventListener("input", ({ target }) => (target.name === "choice" || target.type === "search") && showMerge());
  form.addEventListener("submit", submit);
  byId("editor-cancel").addEventListener("click", () => byId("editor").close());
})();
