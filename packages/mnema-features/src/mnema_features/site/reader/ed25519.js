// Strict Ed25519. WebCrypto checks the equation; the encodings it may let through are refused here.

const FIELD = 2n ** 255n - 19n;
const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
const ORDER_EIGHT = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
// The y coordinates of the eight points of small order.
const SMALL_ORDER = [0n, 1n, FIELD - 1n, ORDER_EIGHT, FIELD - ORDER_EIGHT];
const DER_PREFIX = "302a300506032b6570032100";

const littleEndian = (bytes) => BigInt(`0x${toHex(bytes.slice().reverse())}`);

function isStrongPoint(bytes) {
  const y = littleEndian(bytes) & (2n ** 255n - 1n);
  return y < FIELD && !SMALL_ORDER.includes(y);
}

// A function that says whether a signature, in hex, is this key's over a message.
async function verifierOf(publicKey) {
  if (!isStrongPoint(publicKey)) return async () => false;
  const key = await crypto.subtle
    .importKey("raw", publicKey, "Ed25519", false, ["verify"])
    .catch((error) => (error.name === "DataError" ? null : Promise.reject(error)));
  return async (message, hex) => {
    if (!key || !/^[0-9a-f]{128}$/.test(hex)) return false;
    const signature = fromHex(hex);
    if (!isStrongPoint(signature.subarray(0, 32))) return false;
    if (littleEndian(signature.subarray(32)) >= GROUP_ORDER) return false;
    return crypto.subtle.verify("Ed25519", key, signature, asBytes(message));
  };
}

async function readKey(path, bytes) {
  let der = "";
  try {
    const pem = /^\s*-----BEGIN PUBLIC KEY-----([^-]+)-----END PUBLIC KEY-----\s*$/;
    der = toHex(fromBase64(decoder.decode(bytes).match(pem)[1]));
  } catch {
    // Refused just below, like any other file that holds no key.
  }
  if (der.length !== 88 || !der.startsWith(DER_PREFIX)) {
    throw new Refusal("key", "not an Ed25519 public key", path);
  }
  const fingerprint = toHex(await sha256(fromHex(der)));
  if (path !== `keys/${fingerprint}.pub`) {
    throw new Refusal("key", "the key is not named by its fingerprint", path);
  }
  return [fingerprint, await verifierOf(fromHex(der.slice(DER_PREFIX.length)))];
}

// Tries the first test vector of RFC 8032, so that a missing algorithm never reads as a forgery.
async function canVerify() {
  const key = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
  const signature =
    "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155" +
    "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b";
  try {
    const signed = await verifierOf(fromHex(key));
    return (await signed("", signature)) && !(await signed("other", signature));
  } catch {
    return false;
  }
}
