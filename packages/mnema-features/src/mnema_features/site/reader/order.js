// The merged order of a record's tails, and what each event's writer had seen.

function mergedOrder(tails) {
  const untaken = new Set(tails.flatMap((tail) => tail.entries.map((entry) => entry.hash)));
  const following = new Map(tails.map((tail) => [tail.id, tail.entries]));
  const earlier = (a, b) => (a.at < b.at || (a.at === b.at && a.tail < b.tail) ? -1 : 1);
  const heads = tails.flatMap((tail) => tail.entries.slice(0, 1)).sort(earlier);
  const merged = [];
  while (heads.length) {
    const ready = heads.findIndex((head) => !head.after?.some((hash) => untaken.has(hash)));
    const [entry] = heads.splice(Math.max(ready, 0), 1);
    merged.push(entry);
    untaken.delete(entry.hash);
    const next = following.get(entry.tail)[entry.seq + 1];
    if (next) {
      const place = heads.findIndex((head) => earlier(next, head) < 0);
      heads.splice(place < 0 ? heads.length : place, 0, next);
    }
  }
  return merged;
}

function grouped(values, keyOf) {
  const groups = new Map();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(value);
  }
  return groups;
}

// A function that says whether one entry has another within its sight.
function sightOver(entries) {
  const byHash = new Map(entries.map((entry) => [entry.hash, entry]));
  const citations = grouped(
    entries.flatMap((by) =>
      (by.after ?? []).filter((hash) => byHash.has(hash)).map((hash) => [by, byHash.get(hash)]),
    ),
    ([by, cited]) => by.tail + cited.tail,
  );
  return (entry, other) =>
    entry.tail === other.tail
      ? other.seq < entry.seq
      : (citations.get(entry.tail + other.tail) ?? []).some(
          ([by, cited]) => by.seq <= entry.seq && other.seq <= cited.seq,
        );
}
