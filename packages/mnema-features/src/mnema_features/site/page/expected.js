// What each list must show, given the folded record: for every row, its pieces in page order.
// A piece is a run of text, or something that compare.js reads off an element.

const FIELD_NAMES = { title: "title", body: "reasons", rule: "rule", alternatives: "alternatives", adr: "label" };

const rowKey = (...parts) => JSON.stringify(parts);
const tone = (name) => ({ tone: name });
const mark = (name) => ({ mark: name });
const when = (condition, ...pieces) => (condition ? pieces : []);
const date = (at) => [{ time: at }, at.slice(0, 10)];
const agent = (which, attested) => when(which, mark("agent"), attested ? "attested agent" : "agent", which);
const author = ({ at, who, which, attested }) => [date(at), { person: who }, agent(which, attested)];
const labelOf = (item) => item.adr ?? item.kind;
const targetsOf = (item, rel) => unique(item.links.filter((link) => link.rel === rel).map((link) => link.target));
const claimedDate = ({ claimsDate }) => (/^\d{4}-\d\d-\d\d$/.test(claimsDate) ? claimsDate : null);

function standingOf(item, now) {
  if (!item.inForce && item.state !== "active") return item.state === "accepted" ? "not in force" : item.state;
  if (item.source.payload.content?.startsWith("mnema-sealed:1:")) return "sealed";
  if (item.validUntil && now > item.validUntil) return "expired";
  if (item.validFrom && now < item.validFrom) return "not yet valid";
  return item.inForce ? "in force" : "active";
}

function bindingsOf(item) {
  const links = withoutTwins(item.links);
  const found = [...RELATIONS].flatMap(([rel, { about }]) =>
    [...grouped(links.filter((link) => link.rel === rel), (link) => link.target)].map(([target, makers]) => {
      const which = makers.every((link) => link.which) && makers[0].which;
      return { rel, target, about, which, terms: termsOf(rel, target) ?? { target } };
    }),
  );
  const [addressed, companions] = ["path", "companion"].map((about) => found.filter((one) => one.about === about));
  return found.map((binding) => {
    const others = (addressed.length ? addressed : companions).filter((one) => one !== binding);
    return { ...binding, sides: binding.about === "companion" ? unique(others.map((one) => one.terms.target)) : [] };
  });
}

const isSameWriter = (one, other) => inSameAct(one, other) && one.which === other.which;

// A decision's moves, and its amendments with those of one act together.
function stepsOf(item) {
  const steps = [];
  for (const event of item.events) {
    if (item.moves.includes(event)) steps.push({ event });
    if (!item.amendments.has(event)) continue;
    const what = item.amendments.get(event).field === "adr" ? "renumbered" : "amended";
    if (steps.at(-1)?.what !== what || !isSameWriter(steps.at(-1).event, event)) steps.push({ what, event, changes: [] });
    steps.at(-1).changes.push(item.amendments.get(event));
  }
  return steps;
}

// The builder's sentence for a rule that nobody stated, if the text has its words in that order.
function drawnRule(item) {
  if (item.rule || !DRAWN.has(item.id)) return null;
  const wordsOf = (text) => text.match(new RegExp(LETTERS.word, "g")) ?? [];
  const held = wordsOf(`${item.title} We decided ${item.body}`);
  let at = 0;
  return wordsOf(DRAWN.get(item.id)).every((word) => (at = held.indexOf(word, at) + 1) > 0) && DRAWN.get(item.id);
}

async function expectedLists(record, now) {
  const folded = await foldRecord(record.entries);
  const decisions = new Map(folded.decision.map((item) => [item.id, item]));
  const replaced = grouped(folded.decision, (item) => item.successor);
  const anchors = await anchorsOf(folded.decision);

  const standing = (item) => standingOf(item, now);
  const reference = (item) => [
    when(item.kind === "decision", { link: `#${anchors.permanent.get(item.id)}` }),
    labelOf(item),
    item.title,
  ];
  const byline = (item) => [
    author({ ...item.source, which: item.which ?? item.source.which }),
    when(item.validFrom, "valid from", item.validFrom),
    when(item.validUntil, "valid until", item.validUntil),
  ];
  const effect = ({ rel, terms, sides }) => {
    const { before, after, verdict, channel } = RELATIONS.get(rel);
    const off = folded.off.has(channel);
    return [
      sides.map((side, at) => [when(at, "or"), side]),
      [tone(off ? "off" : verdict), when(before, sides.length ? before.toLowerCase() : before)],
      [terms.target, when(after, after)],
      OPTIONS.words.map(([name, words]) => when(isSet(terms[name]), words, terms[name] === true ? [] : terms[name])),
      when(off, "switched off"),
    ];
  };
  const cues = (item) => {
    const [paths, commands] = [targetsOf(item, "recall-at"), targetsOf(item, "recall-before")];
    return [...when(paths.length, mark("paths"), "at", paths), ...when(commands.length, mark("commands"), "before", commands)];
  };
  const move = ({ subject, payload: { to, by, action, fields } }) => {
    const what = by === subject + STAND_IN ? "retired" : ({ restore: "restored", reopen: "reopened" }[action] ?? to);
    const successor = when(by && what !== "retired", "by", decisions.has(by) ? reference(decisions.get(by)) : by);
    return [what, successor, mark("inline"), fields[MOVES.decision.get(action)[2]]];
  };
  const change = ({ field, was }) => {
    if (!was) return `added the ${FIELD_NAMES[field]}`;
    return [field === "adr" ? "from" : [mark("details"), `the earlier ${FIELD_NAMES[field]}`], was];
  };
  const amendments = (item, { what, event, changes }) => {
    const gives = (link) => link.payload.rel === "amended-because" && isSameWriter(link, event);
    const reason = ofKind(item.events, "knowledge.linked").findLast(gives)?.payload.target;
    return [what, when(reason, mark("inline"), reason), changes.map(change)];
  };
  const history = (item) =>
    stepsOf(item).map((step) => [mark("step"), step.what ? amendments(item, step) : move(step.event), author(step.event)]);
  const heldLabel = (item, label) => [
    when(label !== item.adr, "formerly", label),
    when(anchors.shared.has(label), { link: `#${label}` }, `${label} has named another decision too`),
  ];
  const claim = (item, ...words) => (claimedDate(item) ? [mark("claim"), date(claimedDate(item)), words] : null);
  const field = (name, pieces) => when(pieces.length, name, pieces);

  const decision = (item) => {
    const [[anchor, ...aliases], drawn] = [anchors.every.get(item.id), drawnRule(item)];
    const successor = decisions.get(item.successor);
    const bound = bindingsOf(item).map((binding) => [effect(binding), agent(binding.which)]);
    return [
      [{ id: anchor }, tone(standing(item)), aliases.map((id) => ({ id })), reference(item), standing(item)],
      when(item.rule || drawn, mark("inline"), item.rule || drawn, when(drawn, "drawn from the text")),
      [claim(item, ", its document claims") ?? [], when(item.importedFrom, "imported"), byline(item)],
      [when(item.diverged, "moved apart on two machines"), labelsOf(item).map((label) => heldLabel(item, label))],
      field("Replaced by", successor ? reference(successor) : []),
      field("Replaces", (replaced.get(item.id) ?? []).map(reference)),
      field(standing(item) === "in force" ? "Rules" : "Rules, idle", bound),
      when(item.body, "Why", mark("markdown"), item.body),
      when(item.alternatives, "Turned down", mark("markdown"), item.alternatives),
      field("Recalled", cues(item)),
      when(item.importedFrom, "Document", mark("source"), item.importedFrom),
      field("History", history(item)),
    ];
  };
  const note = (item) => {
    const { content, topic, text, about } = item.source.payload;
    const said = standing(item);
    if (said === "sealed") return [tone(said), "Sealed: its text is encrypted.", author(item.source)];
    const subject = decisions.has(about) ? reference(decisions.get(about)) : about;
    return [
      [tone(said), when(topic, topic), mark("markdown"), content ?? text, cues(item)],
      [when(about, "about", subject), targetsOf(item, "tag"), byline(item), when(said !== "active", said)],
    ];
  };
  const life = (item) => [
    [tone(standing(item)), reference(item), mark("spoken"), standing(item)],
    claim(item, mark("spoken"), "its document claims") ?? date(item.source.at),
  ];
  const link = (item) => [
    [tone(standing(item)), reference(item), standing(item)],
    decisions.has(item.successor) ? ["by", labelOf(decisions.get(item.successor))] : [],
  ];
  const holders = ([label, items]) => {
    const clash = items.filter((item) => item.adr === label).length > 1;
    const words = `${clash ? "names" : "has named"} more than one decision. A link to it may mean any of these:`;
    const listed = items.map((item) => [reference(item), date(item.source.at)]);
    return [rowKey(label), [{ id: label }, tone(clash ? "clash" : "settled"), label, words, listed]];
  };

  const inForce = (items) => items.filter((item) => standing(item) === "in force");
  const rules = inForce([...folded.decision, ...folded.skill]).flatMap((item) =>
    bindingsOf(item).map((binding) => [
      rowKey(item.kind, item.id, binding.rel, binding.target),
      [effect(binding), reference(item), agent(binding.which || item.which)],
    ]),
  );
  const notes = folded.note.filter((item) => item.state === "active");
  const chained = folded.decision.filter(
    (item) => decisions.has(item.successor) || replaced.has(item.id),
  );
  const rows = async (items, pieces) => {
    const found = [];
    for (const item of items) {
      found.push([rowKey(item.id), pieces(item)]);
      await paced();
    }
    return found;
  };
  const figure = (name, value) => [rowKey(name), [name, String(value)]];
  const lists = {
    decisions: await rows(folded.decision, decision),
    rules,
    notes: await rows(notes, note),
    labels: [...anchors.shared].map(holders),
    timeline: await rows(folded.decision, life),
    chains: await rows(chained, link),
    figures: [
      figure("In force", inForce(folded.decision).length),
      figure("Proposed", folded.decision.filter((item) => item.state === "proposed").length),
      figure(rules.length === 1 ? "Rule" : "Rules", rules.length),
      figure(notes.length === 1 ? "Note" : "Notes", notes.length),
    ],
    record: [figure("Record", record.name ?? "unnamed"), figure("Events", record.events)],
  };
  return { lists, decisions };
}
