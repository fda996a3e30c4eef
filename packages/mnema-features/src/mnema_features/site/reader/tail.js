// Checks one tail alone: its proof, its hash chain and its checkpoints.

function insist(holds, code, message, where) {
  if (!holds) throw new Refusal(code, message, where);
}

async function readTail(id, files, keys, tick) {
  const tail = { id, signer: id.slice(0, 64), entries: [], checkpoints: 0, name: undefined };
  const folder = `tails/${id}`;
  insist(/^[0-9a-f]{64}-[0-9a-f]{32}$/.test(id), "key", "not the name of a tail", folder);
  insist(keys.has(tail.signer), "key", "the tail's key is missing", folder);
  const read = (name, fits, mayBeTorn) =>
    storedValues(`${folder}/${name}`, files.get(name) ?? new Uint8Array(), fits, mayBeTorn);

  const proofs = [...read("tailproof.json", isTailProof, false)];
  insist(proofs.length, "proof", "the tail has no proof", `${folder}/tailproof.json`);
  insist(proofs.length === 1, "unreadable", "more than one proof", `${folder}/tailproof.json`);
  await checkSigned(tail, keys, ...proofs[0]);

  const segments = [...files.keys()].filter((name) => /^\d{6}\.jsonl$/.test(name)).sort();
  for (const name of segments) {
    for (const stored of read(name, isEntry, name === segments.at(-1))) {
      await chain(tail, ...stored);
      await tick();
    }
  }

  let next = 0;
  let prev = null;
  for (const [checkpoint, where] of read("checkpoints.jsonl", isCheckpoint, true)) {
    const { fromSeq, toSeq } = checkpoint;
    const tiles = fromSeq === next && fromSeq <= toSeq && toSeq < tail.entries.length;
    insist(tiles, "checkpoint", "the checkpoint does not span the next entries", where);
    insist(checkpoint.prev === prev, "checkpoint", "the checkpoints do not chain", where);
    const message = await checkSigned(tail, keys, checkpoint, where);
    await cover(tail.entries.slice(fromSeq, toSeq + 1), checkpoint.contentRoot, where);
    [next, prev] = [toSeq + 1, toHex(await sha256(message))];
    tail.checkpoints++;
    await tick();
  }
  return tail;
}

async function checkSigned(tail, keys, { sig, ...signed }, where) {
  const own = signed.tail === tail.id && signed.signerFp === tail.signer;
  insist(own, "signer", "made for another tail or key", where);
  const message = canonical(signed);
  insist(await keys.get(tail.signer)(message, sig), "signature", "the signature is bad", where);
  const agrees = tail.name === undefined || tail.name === signed.record;
  insist(agrees, "name", "it does not name the record that its tail does", where);
  tail.name = signed.record;
  return message;
}

async function chain(tail, { event, link }, where) {
  const [seq, prev] = [tail.entries.length, tail.entries.at(-1)?.hash ?? null];
  const follows = link.seq === seq && link.prev === prev && link.tail === tail.id;
  insist(follows, "chain", "the entry does not follow the one before it", where);
  const bytes = asBytes(canonical(event));
  const place = [tail.id, String(seq), prev ?? "", prev ? "linked" : "genesis"];
  const hash = toHex(await hashFields("mnema.entry.v1", bytes, ...place));
  insist(hash === link.hash, "hash", "the entry does not match its hash", where);
  insist(event.signerFp === tail.signer, "signer", "the event names another key", where);
  tail.entries.push({ ...event, tail: tail.id, seq, hash, bytes, where, covered: false });
}

async function cover(entries, contentRoot, where) {
  let root = await hashFields("mnema.root.v1", "empty");
  for (const entry of entries) {
    root = await hashFields("mnema.root.v1", root, entry.bytes);
    await paced();
  }
  insist(toHex(root) === contentRoot, "root", "the events are not the ones signed", where);
  for (const entry of entries) {
    // The format's trim set is JavaScript's own.
    const distinct = entry.which?.trim() !== entry.who.trim();
    insist(distinct, "signer", "an identity is named as its own agent", entry.where);
    entry.covered = true;
  }
}
