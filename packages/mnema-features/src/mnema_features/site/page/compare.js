// Reads the lists off the page, and names every way in which they differ from what is expected.
// Markup can hide or disguise text in too many ways to list, so only what the templates use passes.

const TAGS = namesIn("a article b code dd details div dl dt h3 header li ol p small span summary time ul");
const ATTRIBUTES = namesIn("class data-key data-list data-person data-tone datetime href id");
// These classes decide whether or how something is shown, so each is a piece of its row.
const MARKS = namesIn("agent claim commands inline markdown paths source spoken step");
const STYLES = namesIn(`bindings byline chain decision effect figures holders label lead leads life lives
  none note notes panel reference remark rule said standing warning`);

const isPlain = (element) =>
  TAGS.includes(element.localName) &&
  element.getAttributeNames().every((name) => ATTRIBUTES.includes(name)) &&
  [...element.classList].every((name) => MARKS.includes(name) || STYLES.includes(name));

// Whether a list has around it only what the template puts there.
function isInPlace(list) {
  const around = list.parentElement;
  if (around === document.documentElement) return !around.hidden;
  const usual = /^<(body|main|footer|div( class="(pictures|panel)")?|header class="masthead"|section id="\w+")>/;
  return usual.test(around.cloneNode().outerHTML) && isInPlace(around);
}

// A row is named by its list and key. Text of a list that is in no row comes under the key null.
async function shownLists() {
  const strays = ":is([data-key], article, .decision, .rule, .note):not([data-list] *)";
  const found = [];
  for (const list of all(`[data-list], ${strays}`)) {
    if (list.dataset.list && !(isInPlace(list) && isPlain(list))) continue;
    const rows = [{ key: null, pieces: [] }];
    for (const node of list.dataset.list ? [...list.childNodes] : [list]) {
      readPieces(node, rows[0].pieces, rows);
      await paced();
    }
    const name = list.dataset.list ?? "outside the lists";
    found.push({ name, rows: rows.filter((row) => row.key || row.pieces.length) });
  }
  return found;
}

function readPieces(node, pieces, rows) {
  if (node.nodeType === Node.TEXT_NODE && node.data.trim()) pieces.push(node.data.trim());
  if (node.nodeType !== Node.ELEMENT_NODE || node.hasAttribute("hidden")) return;
  const { key, tone, person } = node.dataset ?? {};
  if (key) rows.push({ key: rowKey(...keyParts(node)), pieces: (pieces = []), element: node });
  if (!isPlain(node)) pieces.push({ unknown: node.localName });
  // An earlier element with the same id would take the links.
  if (node.id) pieces.push({ id: document.getElementById(node.id) === node ? node.id : null });
  if (tone) pieces.push({ tone });
  if (node.localName === "details") pieces.push(mark("details"));
  for (const name of node.classList) if (MARKS.includes(name)) pieces.push(mark(name));
  if (node.hasAttribute("href")) pieces.push({ link: node.getAttribute("href") });
  if (node.hasAttribute("datetime")) pieces.push({ time: node.getAttribute("datetime") });
  if (person) pieces.push({ person: shownPerson(node) });
  else if (node.matches(".said")) pieces.push(recordedText(node));
  else for (const child of node.childNodes) readPieces(child, pieces, rows);
}

// The id is checked. A readable name before it is the builder's word, and can only be text.
function shownPerson(node) {
  const parts = node.innerHTML.replaceAll(/<span class="escape">([^<]*)<\/span>/g, "$1");
  const [, id] = parts.match(/^(?:<span class="said">[^<]*<\/span> )?<span class="id">([^<]*)<\/span>$/) ?? [];
  return id === node.dataset.person.slice(0, 17) ? node.dataset.person : null;
}

async function differences(shown, expected) {
  const found = [];
  const left = new Map(Object.entries(expected).map(([name, rows]) => [name, new Map(rows)]));
  for (const { name, rows } of shown) {
    for (const { key, pieces, element } of rows) {
      await paced();
      const wanted = left.get(name)?.get(key)?.flat(Infinity);
      left.get(name)?.delete(key);
      if (JSON.stringify(pieces) === JSON.stringify(wanted)) continue;
      found.push({ list: name, key, element, how: wanted ? "altered" : "added" });
    }
  }
  for (const [list, rows] of left) {
    for (const key of rows.keys()) found.push({ list, key, how: "missing" });
  }
  return found;
}
