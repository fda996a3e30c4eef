// Making elements, and reading recorded text off the page.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// `name` is a tag with any classes, as in "p.byline". Children that are not there are left out.
function make(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function toned(element, tone) {
  element.dataset.tone = tone;
  return element;
}

// The parts of a row's key. The first of a decision's or a note's is its id.
function keyParts(element) {
  try {
    return [...JSON.parse(element.dataset.key)];
  } catch {
    return [];
  }
}

// The text that said.py wrote into an element.
function recordedText(element) {
  const pieces = [...element.childNodes].map((node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    const isEscape = node.cloneNode().outerHTML === '<span class="escape"></span>' && !node.children.length;
    // No record holds a lone surrogate, so anything else in here is a difference.
    return isEscape && /^(\\u[0-9a-f]{4})+$/.test(node.textContent) ? JSON.parse(`"${node.textContent}"`) : "\ud800";
  });
  return pieces.join("");
}

const JOINING = `(?=[\\p{L}\\p{M}])${LETTERS.joining}`;
const HIDDEN = new RegExp(
  `(?!(?<=${JOINING})[\\u200c\\u200d]${JOINING}|(?<=${LETTERS.picture})\\u200d${LETTERS.picture})` +
    `(?![${LETTERS.spaces}\\n\\t\\u{1f000}-\\u{1faff}])` +
    `([\\p{C}\\p{Z}${LETTERS.blanks}\\ufe00-\\ufe0d\\u{e0000}-\\u{10ffff}])`,
  "u",
);

// Text as nodes, with each hidden character spelt out as said.py does.
function spelt(text) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.split(HIDDEN).map((part, at) => (at % 2 ? make("span.escape", {}, part.replace(/./gs, escape)) : part));
}
