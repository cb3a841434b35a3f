// Correcting a person: their gender, who they are, which words are theirs, or that they are nobody.
(() => {
  const MAX_CANDIDATES = 100;
  const form = byId("editor-form");
  let subject, candidates, cast;

  function personIn(passage) {
    const [id, name, gender, mentions, animal] = passage.person;
    const parts = pieces(passage);
    const written = name ?? corrections.quotation(parts);
    return { id, name, gender, mentions, animal, passage, written, word: parts[1], label: name ?? `“${parts[1]}”` };
  }

  const genderName = (gender) => gender.replace("nonbinary", "non-binary");
  const mentionCount = ({ mentions }) => `${formatted(mentions)} mention${mentions === 1 ? "" : "s"}`;
  const OF_SPECIES = ["animal", "human"], OF_A_WORD = ["move", "split"];
  const ACTIONS = ["gender", "merge", "not-a-person", ...OF_SPECIES, ...OF_A_WORD];
  const wordKey = ({ document, offset }) => `word ${document} ${offset}`;
  /** A second answer to one question takes the place of the first, since it has the same key. */
  const keyOf = (action, passage) =>
    OF_A_WORD.includes(action) ? wordKey(passage) : `${OF_SPECIES.includes(action) ? "species" : "person"} ${passage.person[0]}`;
  const decided = (passage) => ["move", "gender", "animal"].map((action) => keyOf(action, passage)).filter(corrections.has);
  /** For each key, the word from which it was last chosen. */
  const chosenAt = new Map();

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

  const passageAt = (document, start) =>
    drawer.data().passages.find((it) => it.person && it.document === document && String(it.offset) === String(start));
  const personAt = (document, start) => everyone().get(passageAt(document, start)?.person[0]);

  function edit(passage) {
    subject = personIn(passage);
    const made = decided(passage).map(corrections.get);
    const row = made[0]?.row, description = made.map((it) => it.description).join("; ");
    form.reset();
    form.querySelector("[value=animal]").parentNode.hidden = subject.animal;
    form.querySelector("[value=human]").parentNode.hidden = !subject.animal;
    byId("editor-word").hidden = subject.mentions < 2;
    form.choice.value = !row ? subject.gender : row.action === "gender" ? row.value : row.action;
    byId("editor-note").value = row?.note ?? "";
    byId("editor-undo").hidden = !row;
    byId("editor-title").textContent = `Correct ${subject.label}`;
    const [before, inside, after] = highlighted({ ...passage, word: null });
    byId("editor-passage").replaceChildren(before.replace(/^.+? (?=.{60,80}$)/s, "…"), inside, after.replace(/^(.{60,80}) .+/s, "$1…"));
    byId("editor-scope").textContent = `${row ? `You chose: ${description}` : `Now ${genderName(subject.gender)}`}. ` +
      `This ${subject.animal ? "animal character" : "person"} has ${mentionCount(subject)}, and the first choices change them all.`;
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
    const merging = ["merge", "move"].includes(form.choice.value);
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
    const { document, offset } = (name && everyone().get(id).passages.find((other) =>
      pieces(other)[1] === name && !corrections.has(wordKey(other)))) || passage;
    return [document, offset];
  }

  function correction(choice) {
    const here = `“${subject.word}” in “${corrections.quotation(pieces(subject.passage)).replace(/\[\[|\]\]/g, "")}”`;
    const what = { "not-a-person": "not a person", animal: "an animal character", human: "a human" }[choice];
    if (what) return [{ action: choice }, `${subject.label} is ${what}`];
    if (choice === "split") return [{ action: choice }, `Someone new begins at ${here}`];
    if (!ACTIONS.includes(choice)) return [{ action: "gender", value: choice }, `${subject.label} is ${genderName(choice)}`];
    const other = candidates[byId("editor-into").value];
    const [into_document, into_start] = pin(other);
    const row = { action: choice, value: other.written, into_document, into_start };
    return [row, choice === "move" ? `${here} means ${other.label}` : `${subject.label} is the same person as ${other.label}`];
  }

  function submit() {
    const [row, description] = correction(form.choice.value);
    const { passage } = subject, key = keyOf(row.action, passage);
    decided(passage).filter((earlier) => isOverruled(earlier, row.action)).forEach(corrections.remove);
    const isOfWord = OF_A_WORD.includes(row.action);
    const [document, start] = isOfWord ? [passage.document, passage.offset] : pin(subject);
    const target = isOfWord ? corrections.quotation(pieces(passage)) : subject.written;
    Object.assign(row, { target, document, start, note: byId("editor-note").value });
    chosenAt.set(key, wordKey(passage));
    corrections.add(key, row, description, relabel);
  }

  /** Choosing again at one word is a change of mind. Only being an animal or a human goes with another choice. */
  function isOverruled(key, action) {
    const both = [corrections.get(key).row.action, action];
    if (both.includes("not-a-person")) return true;
    return !both.some((it) => OF_SPECIES.includes(it)) && [key, chosenAt.get(key)].includes(wordKey(subject.passage));
  }

  const buttonText = (passage) => (decided(passage).length ? "Corrected" : "Correct…");

  function castPassage(button) {
    const { lists, passages } = drawer.data();
    return passages[lists[button.dataset.correct].rows[0]];
  }

  function relabel() {
    for (const button of document.querySelectorAll("[data-person], [data-correct]")) {
      button.textContent = buttonText(button.passage ?? castPassage(button));
    }
  }

  corrections.recognisers.push((row) => {
    const passage = ACTIONS.includes(row.action) && passageAt(row.document, row.start);
    const isTheirs = passage && (row.target === passage.person[1] || row.target.includes("[["));
    return isTheirs && { key: keyOf(row.action, passage), redraw: relabel };
  });
  byId("drawer").addEventListener("passage", ({ detail: { passage, node } }) => {
    if (!passage.person) return;
    const button = element("button", { className: "button", passage, onclick: () => edit(passage) }, buttonText(passage));
    button.dataset.person = passage.person[0];
    node.append(button);
  });
  byId("cast")?.addEventListener("click", ({ target }) => target.dataset.correct && edit(castPassage(target)));
  form.addEventListener("input", ({ target }) => (target.name === "choice" || target.type === "search") && showMerge());
  form.addEventListener("submit", submit);
  byId("editor-undo").addEventListener("click", () => {
    decided(subject.passage).forEach(corrections.remove);
    byId("editor").close();
  });
  byId("missed")?.addEventListener("submit", (event) => {
    event.preventDefault();
    const { missed, gender } = event.target.elements, target = missed.value.trim();
    corrections.add(`add ${target}`, { action: "add", target, value: gender.value }, `Add ${target}, ${genderName(gender.value)}`, () => {});
    event.target.reset();
  });
  byId("editor-cancel").addEventListener("click", () => byId("editor").close());
})();
