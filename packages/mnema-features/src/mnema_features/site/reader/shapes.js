// The closed shapes of everything a record stores.

const isText = (value) => typeof value === "string" && value !== "";
const isFlag = (value) => typeof value === "boolean";
const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const isList = (value) => Array.isArray(value) && value.length > 0 && value.every(isText);
const isFrom = (least) => (value) => Number.isInteger(value) && value >= least;
const orNull = (fits) => (value) => value === null || fits(value);
const areHashes = (value) =>
  isList(value) &&
  value.every((hash, at) => /^[0-9a-f]{64}$/.test(hash) && (at === 0 || value[at - 1] < hash));
const isTime = (value) =>
  isText(value) && /^\d{4}-/.test(value) && new Date(value).toJSON() === value;

// `names` lists the fields, with `?` after one that may be absent. A field is text unless typed.
function closed(names, types = {}) {
  const fields = new Map(
    (names.match(/\S+/g) ?? []).map((name) => [name.replace("?", ""), name.endsWith("?")]),
  );
  return (value) =>
    isObject(value) &&
    Object.keys(value).every((name) => fields.has(name)) &&
    [...fields].every(([name, optional]) =>
      Object.hasOwn(value, name) ? (types[name] ?? isText)(value[name]) : optional,
    );
}

const isProofOfMove = closed("reason? note? feedback? pr_url? links?", { links: isList });
const MOVE_TYPES = {
  from: orNull(isText),
  fields: (value) => isProofOfMove(value) && Object.keys(value).length > 0,
};
const IDENTITY_PAYLOADS = {
  "identity.founded": closed("foundingFp"),
  "key.enrolled": closed("newFp reverseSig"),
  "key.revoked": closed("revokedFp reason"),
  "backup.declared": closed("backupFp"),
  "agent.enrolled": closed("agentFp name reverseSig"),
  "agent.retired": closed("agentFp reason"),
  "checker.enrolled": closed("checkerFp reverseSig"),
  "checker.retired": closed("checkerFp reason"),
  "account.linked": closed("service account"),
};
const PAYLOADS = {
  ...IDENTITY_PAYLOADS,
  "decision.recorded": closed("title rationale adr alternatives?"),
  "decision.transitioned": closed("from to action by? fields?", MOVE_TYPES),
  "decision.seen": closed("moves?", { moves: areHashes }),
  "task.created": closed("title"),
  "task.transitioned": closed("from to action fields?", MOVE_TYPES),
  "skill.created": closed("name body"),
  "skill.transitioned": closed("from to action fields?", MOVE_TYPES),
  "skill.consulted": closed(""),
  "handoff.recorded": closed("fromAgent toAgent"),
  "memory.captured": closed("content"),
  "observation.recorded": closed("about topic text"),
  "note.retracted": closed("reason"),
  "knowledge.linked": closed("target rel"),
  "link.retracted": closed("target rel reason"),
  "run.started": closed("agent goal?"),
  "run.ended": closed("outcome?"),
  "run.unannounced": closed("handshake", { handshake: isFlag }),
  "channel.switched": closed("on reason?", { on: isFlag }),
  "channel.served": closed(""),
  "channel.asked": closed("rule path"),
  "channel.refused": closed("rule path"),
  "check.declared": closed("command args?", { args: isList }),
  "check.passed": closed("commit command args? output?", { args: isList }),
  "check.failed": closed("commit command args? failure output?", { args: isList }),
  "stack.adopted": closed("name version digest scope"),
  "stack.removed": closed("version digest scope"),
  "tail.pruned": closed("tail throughHash eventCount reason", { eventCount: isFrom(1) }),
  "tail.relinked": closed("tail throughHash eventCount reason from into", { eventCount: isFrom(1) }),
};

const isEnvelope = closed("v kind at who signerFp subject payload which? run? after?", {
  v: isFrom(1),
  at: isTime,
  payload: isObject,
  after: areHashes,
});
const isEvent = (event) =>
  isEnvelope(event) &&
  (!Object.hasOwn(PAYLOADS, event.kind) || (event.v === 1 && PAYLOADS[event.kind](event.payload)));
const isEntry = closed("event link", {
  event: isEvent,
  link: closed("hash prev seq tail", { prev: orNull(isText), seq: isFrom(0) }),
});

function signedShape(scheme, names, types) {
  const unnamed = closed(`scheme signerFp tail sig ${names}`, types);
  const named = closed(`scheme signerFp tail sig record ${names}`, types);
  return (value) =>
    (unnamed(value) && value.scheme === `${scheme}/1`) ||
    (named(value) && value.scheme === `${scheme}/2`);
}

const isTailProof = signedShape("mnema-tail", "");
const isCheckpoint = signedShape("mnema-checkpoint", "contentRoot fromSeq toSeq prev", {
  fromSeq: isFrom(0),
  toSeq: isFrom(0),
  prev: orNull(isText),
});
