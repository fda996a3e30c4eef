// Shows the answer to a path or a command.

const MEANING = {
  refuse: "an agent is refused",
  ask: "an agent waits for a person",
  governs: "an agent goes ahead, and is shown the rules",
  none: "no rule covers it",
};

// The rules in force, from the rows that the check compares with the events.
function listedRules() {
  return all("[data-list=rules] .rule").flatMap((row) => {
    const [, id, rel, target] = keyParts(row);
    const rule = typeof target === "string" && ruleOf(id, rel, target, row.querySelector("[data-tone=off]") !== null);
    return rule ? [{ ...rule, row }] : [];
  });
}

function whyCommandLine({ kind, subject }) {
  const quoted = /^[\w./=:@%+,-]+$/.test(subject) ? subject : `'${subject.replaceAll("'", "'\\''")}'`;
  return `mnema why ${kind === "command" ? "--command " : ""}${subject.startsWith("-") ? "-- " : ""}${quoted}`;
}

// One item's rules, beside its name and what it says to do.
function citedItem([id, rules], maybe, cards) {
  const copy = (element) => element?.cloneNode(true);
  const effects = rules.map((rule) =>
    make("p", {}, copy(rule.row.firstElementChild), maybe.includes(rule) && [" ", make("span.warning", {}, "may apply")]),
  );
  const lead = copy(cards.get(id)?.querySelector(".lead .rendered"));
  const item = make("div", {}, copy(rules[0].row.lastElementChild), lead && make("p.advice", {}, lead));
  return make("li.cited", {}, make("div.effects", {}, effects), item);
}

// Why the verdict is not known, or what is not known beside it.
function uncertainty({ kind, verdict, maybe, doubts, least, most }) {
  if (!maybe.length) return doubts;
  if (!maybe.every((rule) => rule.terms["new-files"] && !rule.needsPlugin)) {
    const needs = kind === "path" ? "a plugin’s code" : "the current branch, a message, or a pattern that only mnema reads";
    return [...doubts, `Whether a rule marked “may apply” does depends on ${needs}.`];
  }
  return verdict ? doubts : [...doubts, `If the file is new, ${MEANING[most]}. If it exists, ${MEANING[least]}.`];
}

function answerPanel(found, cards) {
  const { kind, subject, verdict, rules, maybe, companions, cause } = found;
  const code = (text) => make("code", {}, spelt(text));
  const remarks = [
    cause,
    ...uncertainty(found),
    rules.some((rule) => rule.about === "content") && "A rule about content decides only once a write’s text is known.",
    rules.some((rule) => rule.verdict !== RELATIONS.get(rule.rel).verdict) && "A guard that is switched off only governs.",
    found.caseMatters && "Where the file system ignores case, other rules apply.",
    ...companions.map(({ missing }) => [missing.map((one, at) => [at ? ", " : "", code(one)]), " must change with it."]),
  ];
  const meaning = verdict === "none" && companions.length ? "an agent goes ahead" : MEANING[verdict];
  const panel = make(
    "div.panel.answer",
    {},
    make("h2", {}, kind === "path" ? "A write to " : "The command ", code(subject), ": ", make("strong", {}, meaning ?? "this page cannot tell")),
    remarks.filter(Boolean).map((remark) => make("p", {}, remark)),
    make("ul", {}, [...grouped(citedIn(found), (rule) => rule.id)].map((own) => citedItem(own, maybe, cards))),
    make("p.ask", {}, verdict ? "By the public record, when this page was built. In a checkout: " : "Ask in a checkout: ", code(whyCommandLine(found))),
  );
  return toned(panel, verdict ?? "unknown");
}
