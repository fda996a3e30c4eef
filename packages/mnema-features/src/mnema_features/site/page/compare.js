// Reads the lists off the page, and names every way in which they differ from what is expected.

// A row is named by its list and key. Text of a list that is in no row comes under the key null.
function shownLists() {
  const strays = ":is([data-key], article, .decision, .rule, .note):not([data-list] *)";
  return [...document.querySelectorAll(`[data-list], ${strays}`)].map((list) => {
    const rows = [{ key: null, pieces: [] }];
    readPieces(list, rows[0].pieces, rows);
    const name = list.dataset.list ?? "outside the lists";
    return { name, rows: rows.filter((row) => row.key || row.pieces.length) };
  });
}

function readPieces(node, pieces, rows) {
  if (node.nodeType === Node.TEXT_NODE && node.data.trim()) pieces.push(node.data.trim());
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("[hidden], .filtered")) return;
  const { key, tone, person } = node.dataset;
  if (key) rows.push({ key: respelt(key), pieces: (pieces = []), element: node });
  if (tone) pieces.push({ tone });
  if (node.hasAttribute("href")) {
    const href = node.getAttribute("href");
    const target = href.startsWith("#") ? document.getElementById(href.slice(1)) : null;
    pieces.push({ link: respelt(target?.dataset.key ?? "null") });
  }
  if (person) pieces.push({ person: shownPerson(node) });
  else if (node.matches(".said")) pieces.push([...node.childNodes].map(recordedText).join(""));
  else for (const child of node.childNodes) readPieces(child, pieces, rows);
}

// The id is checked. A readable name beside it is the builder's word.
function shownPerson(node) {
  const anchor = node.dataset.person;
  return node.querySelector(".id")?.textContent === anchor.slice(0, 17) ? anchor : null;
}

function recordedText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  const spelt = node.matches?.(".escape:not([hidden])") && /^(\\u[0-9a-f]{4})+$/.test(node.textContent);
  // No record holds a lone surrogate, so anything else in here is a difference.
  return spelt ? JSON.parse(`"${node.textContent}"`) : "\ud800";
}

function respelt(key) {
  try {
    return JSON.stringify(JSON.parse(key));
  } catch {
    return key;
  }
}

function differences(shown, expected) {
  const found = [];
  const left = new Map(Object.entries(expected).map(([name, rows]) => [name, new Map(rows)]));
  for (const { name, rows } of shown) {
    for (const { key, pieces, element } of rows) {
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
