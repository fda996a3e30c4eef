// Narrows the page by words, a path or a command, standing, author and period.

const searchable = (text) => text.normalize("NFC").toLowerCase().replace(/[\u200c\u200d]/g, "");
const cuesOf = (element, kind) => all(`.${kind} .said`, element).map(recordedText);

async function filterRows(cards) {
  const rows = [];
  for (const element of all(":is([data-list=rules], [data-list=decisions], [data-list=notes]) > [data-key]")) {
    const isRule = element.matches(".rule");
    const id = keyParts(element)[isRule ? 1 : 0];
    rows.push({
      element,
      id,
      isRule,
      words: searchable(element.textContent),
      standing: isRule ? "in force" : element.dataset.tone,
      byAgent: element.querySelector(".agent") !== null,
      time: datedAt((isRule && cards.get(id)) || element),
      paths: cuesOf(element, "paths").map(split),
      commands: cuesOf(element, "commands").map(simpleCommand).filter(Boolean),
    });
    await paced();
  }
  return rows;
}

function isCuedBy({ kind, subject, path }, row) {
  if (kind === "path") return path && row.paths.some((address) => covers(address, path));
  const run = row.commands.length && simpleCommand(subject);
  return run && row.commands.some((cue) => runMatches(cue, run));
}

// Returns the function that clears them.
async function startFilters() {
  const form = document.getElementById("filters");
  const cards = new Map(all(".decision").map((card) => [keyParts(card)[0], card]));
  const [rows, rules] = [await filterRows(cards), listedRules()];
  const results = make("div.results", { ariaLive: "polite" });
  let period = null;
  const drawTimeline = await startTimeline(cards, (chosen) => {
    period = chosen;
    refine();
  });

  function apply() {
    const { words: typed, standing, author } = Object.fromEntries(new FormData(form));
    const words = namesIn(searchable(typed));
    const hasWords = (row) => words.every((word) => row.words.includes(word));
    const answers = answersTo(typed, rules, rows.some(hasWords));
    const cited = answers.flatMap(citedIn);
    const isCited = (row) => cited.some((rule) => (row.isRule ? rule.row === row.element : rule.id === row.id));
    let kept = 0;
    for (const row of rows) {
      const fits =
        (hasWords(row) || isCited(row) || answers.some((one) => isCuedBy(one, row))) &&
        (!standing || row.standing === standing) &&
        (!author || row.byAgent === (author === "agent")) &&
        (!period || (period.from <= row.time && row.time < period.to));
      // The answer has its own copy of the rules that it cites.
      row.element.classList.toggle("filtered", !fits || (row.isRule && isCited(row)));
      kept += Boolean(fits);
    }
    const narrowed = Boolean(words.length || standing || author || period);
    followCards(narrowed);
    results.replaceChildren(...answers.map((one) => answerPanel(one, cards)));
    if (narrowed) results.append(tally(kept, answers.length, Boolean(standing || author || period), words));
  }

  function followCards(narrowed) {
    const isKept = (card) => card !== undefined && !card.matches(".filtered");
    drawTimeline(isKept);
    for (const chain of all(".chain")) {
      chain.classList.toggle("filtered", ![...chain.children].some((row) => isKept(cards.get(keyParts(row)[0]))));
    }
    for (const list of all("[data-list=labels]")) list.classList.toggle("filtered", narrowed);
    for (const section of all("main section:not(#proof)")) {
      const isEmpty = !section.querySelector("[data-list]:not(.filtered) > :not(.filtered)");
      section.classList.toggle("filtered", narrowed && isEmpty);
    }
  }

  function tally(kept, answered, hasOtherFilters, words) {
    const button = make("button", { type: "button" }, "Show everything");
    button.addEventListener("click", clear);
    const none = answered && !hasOtherFilters ? "No decision or note mentions it." : "Nothing matches.";
    const count = make("output", {}, kept ? `${kept} of ${rows.length}` : none);
    const hint = !answered && words.length > 1 && make("small", {}, "To ask about a command, start with $ and a space.");
    return make("p.tally", {}, count, period && make("b", {}, `in ${period.name}`), button, hint);
  }

  // The results begin at the top of the lists, wherever the reader was.
  function refine() {
    letGo();
    apply();
    if (results.getBoundingClientRect().top < 0) results.parentElement.scrollIntoView();
  }

  function clear() {
    form.reset();
    period = null;
    apply();
  }

  document.querySelector("main").prepend(results);
  form.addEventListener("input", refine);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  apply();
  return clear;
}
