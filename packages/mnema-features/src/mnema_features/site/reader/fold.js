// What the covered events of a verified record mean: decisions, skills, notes, links and switches.

// For each action: the states it leaves, the state it reaches and the field it needs.
const MOVES = {
  decision: new Map([
    ["accept", [["proposed"], "accepted", "note"]],
    ["reject", [["proposed"], "rejected", "note"]],
    ["supersede", [["proposed", "accepted"], "superseded", "reason"]],
    ["restore", [["superseded", "rejected", "accepted"], "accepted", "reason"]],
    ["reopen", [["superseded", "rejected"], "proposed", "reason"]],
  ]),
  skill: new Map([
    ["review", [["proposed"], "reviewed", "note"]],
    ["adopt", [["reviewed"], "adopted", "note"]],
    ["reject", [["proposed", "reviewed"], "rejected", "note"]],
    ["deprecate", [["adopted"], "deprecated", "reason"]],
  ]),
};
const TEXT_KINDS = { decision: "decision.recorded", skill: "skill.created" };
const ENDING = ["reject", "supersede"];
const UNDOING = ["restore", "reopen"];
// A retirement names a stand-in as the successor: the decision's own id, with this after it.
const STAND_IN = "-retired";

const inSameAct = (one, other) => one.at === other.at && one.who === other.who;
const isBirth = ({ payload }) =>
  payload.from === null && payload.action === "create" && payload.to === "proposed" && !payload.by;
const ofKind = (events, ...kinds) => events.filter((event) => kinds.includes(event.kind));

async function foldRecord(entries) {
  const covered = entries.filter((entry) => entry.covered);
  const births = ofKind(covered, "decision.transitioned").filter(isBirth);
  const world = { sees: sightOver(entries), born: new Set(births.map((birth) => birth.subject)) };
  const folded = { decision: [], skill: [], note: [], off: new Set() };
  for (const [id, events] of grouped(covered, (event) => event.subject)) {
    await paced();
    const links = foldLinks(events);
    const found = {
      decision: foldDecision(id, events, world),
      skill: foldMachine("skill", events, world),
      note: foldNote(events),
    };
    for (const [kind, item] of Object.entries(found)) {
      if (!item) continue;
      folded[kind].push({ id, kind, events, links, ...bornWith(item.source, events, links), ...item });
    }
    if (ofKind(events, "channel.switched").at(-1)?.payload.on === false) folded.off.add(id);
  }
  return folded;
}

function foldDecision(id, events, world) {
  const item = !id.endsWith(STAND_IN) && foldMachine("decision", events, world);
  if (!item) return null;
  const undoing = item.moves.filter((move) => UNDOING.includes(move.payload.action));
  const stands = (move) => !undoing.some((later) => world.sees(later, move));
  const endings = item.moves.filter((move) => ENDING.includes(move.payload.action)).filter(stands);
  const by = endings.findLast((move) => move.payload.by)?.payload.by;
  const retired = by === id + STAND_IN;
  return {
    ...amended(item, events, world.sees),
    state: retired && item.state === "superseded" ? "retired" : item.state,
    inForce: item.inForce && !endings.length,
    successor: retired ? undefined : by,
    diverged: item.crossing.some(stands),
  };
}

function foldMachine(kind, events, world) {
  const own = ofKind(events, TEXT_KINDS[kind], `${kind}.transitioned`);
  const texts = ofKind(own, TEXT_KINDS[kind]);
  const moves = [];
  const crossing = [];
  for (const move of ofKind(own, `${kind}.transitioned`)) {
    if (!(moves.length ? applies(kind, move, moves, own, world) : isBirth(move))) continue;
    if (moves.length && move.payload.from !== moves.at(-1).payload.to) crossing.push(moves.at(-1), move);
    moves.push(move);
  }
  const judged = moves[1] && texts.find((text) => world.sees(moves[1], text));
  const source = judged ?? texts[0] ?? moves[0];
  if (!source) return null;
  const state = moves.at(-1)?.payload.to ?? "unborn";
  const inForce = state === "adopted" || state === "accepted";
  const { title, name, rationale, body, alternatives, adr } = source.payload;
  const text = { title: title ?? name ?? "", body: rationale ?? body ?? "", alternatives, adr };
  return { ...text, source, which: source.which, state, inForce, crossing, moves: moves.slice(1) };
}

function applies(kind, move, applied, own, { sees, born }) {
  const { from, to, action, by, fields } = move.payload;
  const [sources, reached, needed] = MOVES[kind].get(action) ?? [[]];
  if (!sources.includes(from) || to !== reached || !fields?.[needed]) return false;
  if (UNDOING.includes(action) && move.which) return false;
  if (action === "supersede" ? by === move.subject || !born.has(by) : by) return false;
  const leftItThere = (other) => other?.payload.to === from;
  if (leftItThere(applied.at(-1))) return true;
  return own.some((other) => sees(move, other))
    ? leftItThere(applied.findLast((other) => sees(move, other)))
    : applied.some(leftItThere);
}

function foldNote(events) {
  const own = ofKind(events, "memory.captured", "observation.recorded", "note.retracted");
  const first = own.findIndex((event) => event.kind !== "note.retracted");
  if (first < 0) return null;
  const owners = own.slice(first).filter((event) => event.who === own[first].who);
  return {
    source: owners.findLast((event) => event.kind !== "note.retracted"),
    state: ofKind(owners, "note.retracted").length ? "retracted" : "active",
  };
}

// Each identity's links that still stand. Anyone may retract a check, and a person any link.
function foldLinks(events) {
  const forAll = (retraction) =>
    !retraction.which &&
    ofKind(events, "knowledge.linked").some(
      (mark) =>
        mark.payload.rel === "retracted-for-all" &&
        mark.payload.target === retraction.payload.rel &&
        !mark.which &&
        inSameAct(mark, retraction),
    );
  let standing = [];
  for (const event of ofKind(events, "knowledge.linked", "link.retracted")) {
    const { kind, at, who, which, payload } = event;
    const isSame = (link) => link.rel === payload.rel && link.target === payload.target;
    const isOwn = (link) => isSame(link) && link.who === who;
    if (kind === "link.retracted") {
      const ends = payload.rel === "requires-check" || forAll(event) ? isSame : isOwn;
      standing = standing.filter((link) => !ends(link));
    } else if (!standing.some(isOwn)) standing.push({ ...payload, at, who, which });
  }
  return standing;
}

function linkedInAct(source, events, rel) {
  const isLink = (event) => event.payload.rel === rel && inSameAct(event, source);
  return ofKind(events, "knowledge.linked").findLast(isLink)?.payload.target;
}

// Dates and an origin count only when they were linked in the act that wrote the item.
function bornWith(source, events, links) {
  const linked = (rel) =>
    links.findLast((link) => link.rel === rel && inSameAct(link, source))?.target ??
    linkedInAct(source, events, rel);
  return {
    validFrom: linked("valid-from"),
    validUntil: linked("valid-until"),
    importedFrom: linked("imported-from"),
    claimsDate: linked("claims-date"),
  };
}
