// The verdict on a whole record, given as an object of its files' paths and their base64.

async function verifyRecord(stored) {
  const problems = [];
  const noting = (work) =>
    work.catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      problems.push({ code: error.code, message: error.message, where: error.where });
    });
  const each = async (values, read) =>
    (await Promise.all(values.map((value) => noting(read(value))))).filter(Boolean);

  const files = Object.entries(stored).map(([path, data]) => [path, fromBase64(data)]);
  const keyFiles = files.filter(([path]) => /^keys\/[^/]+\.pub$/.test(path));
  const keys = new Map(await each(keyFiles, (file) => readKey(...file)));
  const folders = grouped(
    files.filter(([path]) => /^tails\/[^/]+\/[^/]+$/.test(path)),
    ([path]) => path.split("/")[1],
  );
  const tails = await each([...folders], ([id, inside]) =>
    readTail(id, new Map(inside.map(([path, bytes]) => [path.split("/")[2], bytes])), keys),
  );
  const whole = problems.length ? null : await noting(verifyTogether(tails, keys));
  if (whole) return { problems, ...whole };
  const level = problems.some(({ code }) => code === "unreadable") ? "unreadable" : "broken";
  return { problems, level };
}

async function verifyTogether(tails, keys) {
  const entries = mergedOrder(tails);
  insist(entries.length, "empty", "the record holds no events", "tails");
  const roster = new Roster(keys);
  for (const entry of entries) {
    const why = await roster.admit(entry);
    insist(!why, "enrolment", why, entry.where);
    entry.attested = roster.agents.has(entry.signerFp);
  }
  const name = await recordName(tails, entries, keys);
  const unsigned = entries.filter((entry) => !entry.covered).length;
  const partly = unsigned < entries.length ? "signed-through-last-checkpoint" : "hash-chain-only";
  return {
    level: unsigned ? partly : "fully-signed",
    name,
    entries,
    events: entries.length,
    unsigned,
    tails: tails.filter((tail) => tail.entries.length).length,
    checkpoints: tails.reduce((sum, tail) => sum + tail.checkpoints, 0),
    keys: keys.size,
  };
}
