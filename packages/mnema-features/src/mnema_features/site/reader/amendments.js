// A decision's text and label, as they were recorded and then amended.

const AMENDS = new Map([
  ["amends-title", "title"],
  ["amends-rationale", "body"],
  ["amends-rule", "rule"],
  ["amends-alternatives", "alternatives"],
  ["amends-label", "adr"],
]);

// The field that an event amends, and its new value.
function changeIn({ kind, payload: { rel, target } }) {
  if (kind !== "knowledge.linked") return null;
  if (rel === "clears-field" && ["rule", "alternatives"].includes(target)) return { field: target, value: null };
  return AMENDS.has(rel) ? { field: AMENDS.get(rel), value: target } : null;
}

// An agent's amendment counts only if whoever accepted had it in sight, and no person's act crossed it.
function amended(item, events, sees) {
  const acts = [...item.moves, ...ofKind(events, "knowledge.linked", "link.retracted")].filter((act) => !act.which);
  const allows = (act, event) => sees(act, event) || (act.payload.to !== "accepted" && sees(event, act));
  const counts = (event) => !event.which || acts.every((act) => allows(act, event));
  const rule = linkedInAct(item.source, events, "rule");
  const result = { ...item, rule, amendments: new Map() };
  for (const event of events.filter(changeIn).filter(counts)) {
    const { field, value } = changeIn(event);
    result.amendments.set(event, { field, was: result[field] });
    result[field] = value;
    if (event.which && field !== "adr") result.which = event.which;
  }
  return result;
}
