// The record's name: every tail must agree on it, once relinks are counted.

async function recordName(tails, entries, keys) {
  const byId = new Map(tails.map((tail) => [tail.id, tail]));
  const relinks = entries.filter(
    (entry) => entry.kind === "tail.relinked" && entry.covered && byId.has(entry.payload.tail),
  );
  const moved = grouped(relinks, (relink) => relink.payload.tail);
  const rosters = new Map();
  for (const { payload, tail, where } of relinks) {
    const [holder, target, { from, into }] = [byId.get(tail), byId.get(payload.tail), payload];
    if (!rosters.has(into)) {
      const own = tails.filter((each) => each.name === into && !moved.has(each.id));
      rosters.set(into, await rosterOf(into, own, keys));
    }
    const sound =
      holder.signer === target.signer &&
      moved.get(target.id).length === 1 &&
      !moved.has(holder.id) &&
      holder.name === into &&
      target.name === from &&
      from !== into &&
      target.entries.length === payload.eventCount &&
      target.entries.at(-1).hash === payload.throughHash &&
      rosters.get(into).isMember(holder.signer);
    insist(sound, "relink", "the tail may not be moved to this record", where);
  }
  const names = new Set(tails.map((tail) => moved.get(tail.id)?.[0].payload.into ?? tail.name));
  names.delete(undefined);
  insist(names.size <= 1, "two-records", "the tails belong to different records", "tails");
  return [...names][0] ?? null;
}

async function rosterOf(name, tails, keys) {
  const roster = new Roster(keys);
  const isGenesis = async (tail) => toHex(await hashFields("mnema.record.v1", tail)) === name;
  for (const entry of mergedOrder(tails)) {
    if (entry.kind !== "identity.founded" || (await isGenesis(entry.tail))) await roster.admit(entry);
  }
  return roster;
}
