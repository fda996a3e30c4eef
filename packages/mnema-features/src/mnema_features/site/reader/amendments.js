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

// An agent's amendment counts only if each person who accepted had it in sight.
function amended(item, events, sees) {
  const accepts = item.moves.filter((move) => move.payload.to === "accepted" && !move.which);
  const counts = (event) => !event.which || accepts.every((accept) => sees(accept, event));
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
