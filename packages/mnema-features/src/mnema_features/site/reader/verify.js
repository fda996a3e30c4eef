// The verdict on a whole record, given as an object of its files' paths and their base64.
// `report` is told what share of the stored lines has been checked.

async function verifyRecord(stored, report = () => {}) {
  const problems = [];
  const noting = (work) =>
    work.catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      problems.push({ code: error.code, message: error.message, where: error.where });
    });
  const each = async (values, read) =>
    (await Promise.all(values.map((value) => noting(read(value))))).filter(Boolean);

  const files = [];
  let [lines, checked] = [0, 0];
  for (const [path, data] of Object.entries(stored)) {
    const bytes = fromBase64(data);
    files.push([path, bytes]);
    if (path.endsWith(".jsonl")) lines += lineCount(bytes);
    await paced();
  }
  const tick = () => {
    report(Math.min(++checked / lines, 1));
    return paced();
  };
  const keyFiles = files.filter(([path]) => /^keys\/[^/]+\.pub$/.test(path));
  const keys = new Map(await each(keyFiles, (file) => readKey(...file)));
  const folders = grouped(
    files.filter(([path]) => /^tails\/[^/]+\/[^/]+$/.test(path)),
    ([path]) => path.split("/")[1],
  );
  const tails = await each([...folders], ([id, inside]) =>
    readTail(id, new Map(inside.map(([path, bytes]) => [path.split("/")[2], bytes])), keys, tick),
  );
  const whole = problems.length ? null : await noting(verifyTogether(tails, keys));
  if (whole) return { problems, ...whole };
  const level = problems.some(({ code }) => code === "unreadable") ? "unreadable" : "broken";
  return { problems, level };
}

function lineCount(bytes) {
  let count = 0;
  for (let at = bytes.indexOf(0x0a); at >= 0; at = bytes.indexOf(0x0a, at + 1)) count++;
  return count;
}

async function verifyTogether(tails, keys) {
  const entries = mergedOrder(tails);
  insist(entries.length, "empty", "the record holds no events", "tails");
  const roster = new Roster(keys);
  for (const entry of entries) {
    await paced();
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
