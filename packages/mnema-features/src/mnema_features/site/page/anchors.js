// The fragments that must lead to each decision, as anchors.py describes them.

const isPlainLabel = (label) => /^ADR-[0-9]+$/.test(label);

function labelsOf(item) {
  const earlier = [...item.amendments.values()].filter(({ field }) => field === "adr").map(({ was }) => was);
  return unique([...earlier, item.adr].filter(Boolean));
}

async function anchorsOf(decisions) {
  const byId = decisions.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const held = byId.flatMap((item) => labelsOf(item).filter(isPlainLabel).map((label) => ({ label, item })));
  const found = { permanent: new Map(), every: new Map(), shared: new Map() };
  for (const [label, holders] of grouped(held, (one) => one.label)) {
    if (holders.length > 1) found.shared.set(label, holders.map((one) => one.item));
  }
  for (const item of decisions) {
    await paced();
    const hash = toHex(await sha256(item.id));
    const labels = unique([item.adr, ...labelsOf(item)]).filter(isPlainLabel);
    const hashed = [...labels.map((label) => `${label}-${hash.slice(0, 8)}`), `decision-${hash.slice(0, 16)}`];
    found.permanent.set(item.id, hashed[0]);
    found.every.set(item.id, [...labels.filter((label) => !found.shared.has(label)), ...hashed]);
  }
  return found;
}
