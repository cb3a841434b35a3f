// Correcting a person: their gender, who they are, or that they are nobody.
(() => {
  const MAX_CANDIDATES = 100;
  const form = byId("editor-form");
  let subject, candidates, cast;

  function personIn(passage) {
    const [id, name, gender, mentions] = passage.person;
    const parts = pieces(passage);
    const written = name ?? corrections.quotation(parts);
    return { id, name, gender, mentions, passage, written, word: parts[1], label: name ?? `“${parts[1]}”` };
  }

  const genderName = (gender) => gender.replace("nonbinary", "non-binary");
  const mentionCount = ({ mentions }) => `${formatted(mentions)} mention${mentions === 1 ? "" : "s"}`;
  /** A person has one new correction at most, so a second choice takes the place of the first. */
  const keyOf = (id) => `person ${id}`;

  /** Each person that the page holds, at their most telling mention, with all their passages. */
  function everyone() {
    if (!cast) {
      const passages = new Map();
      for (const passage of drawer.data().passages.filter(({ person }) => person)) {
        const [id] = passage.person;
        if (!passages.has(id)) passages.set(id, []);
        passages.get(id).push(passage);
      }
      const isPronoun = ({ facets }) => facets.some(([, value]) => value === "Pronoun");
      cast = new Map([...passages].map(([id, its]) =>
        [id, { ...personIn(its.find((passage) => !isPronoun(passage)) ?? its[0]), passages: its }]));
    }
    return cast;
  }

  function personAt(document, start) {
    const isThere = (passage) => passage.person && passage.document === document && String(passage.offset) === String(start);
    return everyone().get(drawer.data().passages.find(isThere)?.person[0]);
  }

  function edit(passage) {
    subject = personIn(passage);
    const { row, description } = corrections.get(keyOf(subject.id)) ?? {};
    form.reset();
    form.choice.value = !row ? subject.gender : row.action === "gender" ? row.value : row.action;
    byId("editor-note").value = row?.note ?? "";
    byId("editor-undo").hidden = !row;
    byId("editor-title").textContent = `Correct ${subject.label}`;
    const [before, inside, after] = highlighted({ ...passage, word: null });
    byId("editor-passage").replaceChildren(before.replace(/^.+? (?=.{60,80}$)/s, "…"), inside, after.replace(/^(.{60,80}) .+/s, "$1…"));
    byId("editor-scope").textContent = `${row ? `You chose: ${description}` : `Now ${genderName(subject.gender)}`}. ` +
      `A correction applies to this person as a whole: ${mentionCount(subject)}.`;
    showMerge(row?.into_document && personAt(row.into_document, row.into_start));
    byId("editor").showModal();
    (form.querySelector(":checked") ?? form.choice[0]).focus();
  }

  const nameParts = ({ name, word }) => searchable(name ?? word).match(/[\p{L}\p{N}]+/gu) ?? [];

  /** A shared or shortened name counts most, then a gender that fits, then being mentioned close by. */
  function likeliness(person, commonness) {
    const shared = nameParts(person).flatMap((part) => nameParts(subject).map((own) =>
      part === own ? 1 / Math.sqrt(commonness.get(part)) : Math.min(part.length, own.length) > 2 && (part.startsWith(own) || own.startsWith(part)) ? 0.3 : 0));
    const clashes = ![person.gender, subject.gender].includes("unknown") && person.gender !== subject.gender;
    const apart = person.passages.reduce((least, { document, offset }) =>
      document === subject.passage.document ? Math.min(least, Math.abs(offset - subject.passage.offset)) : least, 1e7);
    return 12 * Math.max(0, ...shared) - 4 * clashes - Math.log10(10 + apart) + Boolean(person.name) + Math.log10(person.mentions) / 2;
  }

  /** Offers anyone named, and the unnamed of the same document, the likeliest first. */
  function showMerge(chosen) {
    const merging = form.choice.value === "merge";
    byId("editor-merge").hidden = !merging;
    byId("editor-into").required = merging;
    if (!merging) return;
    const holds = finder(byId("editor-search").value);
    const others = [...everyone().values()].filter(({ id }) => id !== subject.id);
    const commonness = new Map();
    for (const part of others.flatMap(nameParts)) commonness.set(part, (commonness.get(part) ?? 0) + 1);
    const found = others
      .filter((person) => (person.name || person.passage.document === subject.passage.document) && holds(person.name ?? person.word))
      .map((person) => [person === chosen ? Infinity : likeliness(person, commonness), person])
      .sort((a, b) => b[0] - a[0]);
    candidates = found.slice(0, MAX_CANDIDATES).map(([, person]) => person);
    byId("editor-into").replaceChildren(...candidates.map((person, index) => new Option(
      `${person.written.replace("[[", "‹").replace("]]", "›")} (${genderName(person.gender)}, ` +
      `${mentionCount(person)}, ${person.passage.place || person.passage.document})`, index, false, person === chosen)));
    byId("editor-found").textContent = !found.length ? "Nobody is called that."
      : found.length > MAX_CANDIDATES ? `The likeliest ${MAX_CANDIDATES} of ${formatted(found.length)}. Type a name to find anyone else.` : "";
  }

  /** A named person is pinned where the name is written: an earlier merge may have lent it to other mentions. */
  function pin({ id, name, passage }) {
    const { document, offset } = (name && everyone().get(id).passages.find((other) => pieces(other)[1] === name)) || passage;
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
    corrections.add(keyOf(subject.id), row, description, relabel);
  }

  const buttonText = (id) => (corrections.has(keyOf(id)) ? "Corrected" : "Correct…");

  function castPassage(button) {
    const { lists, passages } = drawer.data();
    return passages[lists[button.dataset.correct].rows[0]];
  }

  function relabel() {
    for (const button of document.querySelectorAll("[data-person], [data-correct]")) {
      button.textContent = buttonText(button.dataset.person ?? castPassage(button).person[0]);
    }
  }

  corrections.recognisers.push((row) => {
    const person = ["gender", "merge", "not-a-person"].includes(row.action) && personAt(row.document, row.start);
    const isTheirs = person && (row.target === person.name || row.target.includes("[["));
    return isTheirs && { key: keyOf(person.id), redraw: relabel };
  });
  byId("drawer").addEventListener("passage", ({ detail: { passage, node } }) => {
    if (!passage.person) return;
    const button = element("button", { className: "button", onclick: () => edit(passage) }, buttonText(passage.person[0]));
    button.dataset.person = passage.person[0];
    node.append(button);
  });
  byId("cast")?.addEventListener("click", ({ target }) => target.dataset.correct && edit(castPassage(target)));
  form.addEventListener("input", ({ target }) => (target.name === "choice" || target.type === "search") && showMerge());
  form.addEventListener("submit", submit);
  byId("editor-undo").addEventListener("click", () => {
    corrections.remove(keyOf(subject.id));
    byId("editor").close();
  });
  byId("editor-cancel").addEventListener("click", () => byId("editor").close());
})();
