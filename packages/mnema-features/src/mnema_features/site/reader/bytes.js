// Canonical form and hashes. The scripts in this folder are a second reader of the format, written
// from its specification: they share no code with the Python one, and never touch the page.

const MAX_LINE = 1 << 20;
const MAX_DEPTH = 64;

class Refusal extends Error {
  constructor(code, message, where = "") {
    super(message);
    Object.assign(this, { code, where });
  }
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const asBytes = (value) => (typeof value === "string" ? encoder.encode(value) : value);
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const sha256 = async (data) => new Uint8Array(await crypto.subtle.digest("SHA-256", asBytes(data)));
const anchorOf = async (fingerprint) => `mnid:${toHex(await sha256(fingerprint))}`;

function fromBase64(text) {
  const raw = atob(text);
  const bytes = new Uint8Array(raw.length);
  for (let at = 0; at < raw.length; at++) bytes[at] = raw.charCodeAt(at);
  return bytes;
}

function hashFields(...fields) {
  const parts = fields.map(asBytes);
  const framed = new Uint8Array(parts.reduce((size, part) => size + 4 + part.length, 0));
  const view = new DataView(framed.buffer);
  let at = 0;
  for (const part of parts) {
    view.setUint32(at, part.length);
    framed.set(part, at + 4);
    at += 4 + part.length;
  }
  return sha256(framed);
}

// A repeated key, a key outside NFC or an infinity cannot come back out as it was stored, so
// comparing the result with the line refuses them all.
function canonical(value, depth = 1) {
  if (typeof value === "string") {
    if (/\p{Surrogate}/u.test(value)) throw new Refusal("unreadable", "a lone surrogate");
    return JSON.stringify(value.normalize("NFC"));
  }
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (depth > MAX_DEPTH) throw new Refusal("unreadable", "nested too deeply");
  const inner = (each) => canonical(each, depth + 1);
  if (Array.isArray(value)) return `[${value.map(inner)}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${inner(key)}:${inner(value[key])}`)}}`;
}

function parseLine(bytes, fits) {
  let text, value;
  try {
    text = decoder.decode(bytes);
    value = JSON.parse(text);
  } catch {
    throw new Refusal("unreadable", "the line is not JSON in UTF-8");
  }
  if (canonical(value) !== text) throw new Refusal("unreadable", "the line is not canonical");
  if (!fits(value)) throw new Refusal("unreadable", "a field is missing, extra or ill-typed");
  return value;
}

// Each value of a file, with its place. With `mayBeTorn`, an unreadable unfinished line is dropped.
function* storedValues(path, bytes, fits, mayBeTorn) {
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const found = bytes.indexOf(0x0a, start);
    const piece = bytes.subarray(start, found < 0 ? bytes.length : found);
    const where = `${path}:${line}`;
    start += piece.length + 1;
    if (piece.length > MAX_LINE) throw new Refusal("unreadable", "the line is over 1 MiB", where);
    if (!piece.length) continue;
    try {
      yield [parseLine(piece, fits), where];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (found >= 0 || !mayBeTorn) throw Object.assign(error, { where });
    }
  }
}
