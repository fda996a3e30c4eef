// Makes the cards pleasant to read: renders their text, folds what is long, and links documents.

const LONG_TEXT = { characters: 1100, lines: 20 };

const permalinkOf = (card) => card?.querySelector("h3 a")?.getAttribute("href");
const sourceOf = (card) => (card.querySelector(".source") ? recordedText(card.querySelector(".source")) : null);

// A function from a path to the card of the document there. A renamed file is known by its number.
function documentFinder(cards) {
  const numbered = (path) => path.match(/^(?:.*\/)?\d{3,5}(?=-[^/]*\.md$)/)?.[0];
  const imported = cards.filter(sourceOf);
  const [byPath, byNumber] = [grouped(imported, sourceOf), grouped(imported, (card) => numbered(sourceOf(card)))];
  return (path) => {
    const found = byPath.get(path) ?? (numbered(path) && byNumber.get(numbered(path)));
    return found?.length === 1 ? found[0] : null;
  };
}

function placeOf(card, findDocument) {
  const source = sourceOf(card);
  const leadTo = (label) => {
    const target = isPlainLabel(label) && document.getElementById(label);
    return target && (permalinkOf(target.closest(".decision")) ?? `#${label}`);
  };
  const resolve = (address) => {
    if (address.startsWith("#")) return leadTo(address.slice(1));
    if (/^([a-z][\w+.-]*:|\/\/)/i.test(address)) return null;
    const path = percentDecoded(address.replace(/[?#].*/, ""));
    const whole = path.startsWith("/") || !source ? path : `${source}/../${path}`;
    return permalinkOf(findDocument(split(whole).join("/")));
  };
  // A document's own numbers need not be the labels that it was given here.
  return { resolve, flows: source !== null, labelled: (label) => source === null && leadTo(label) };
}

function percentDecoded(address) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

function toggle(card, name, [offer, undo]) {
  const button = make(`button.${name}-toggle`, { type: "button", ariaPressed: "false" }, offer);
  button.addEventListener("click", () => {
    const isOn = card.classList.toggle(name);
    Object.assign(button, { textContent: isOn ? undo : offer, ariaPressed: String(isOn) });
    if (button.getBoundingClientRect().top < 0) card.scrollIntoView();
  });
  return button;
}

function renderCard(card, findDocument) {
  const place = placeOf(card, findDocument);
  let [firstLong, firstChanged] = [null, null];
  for (const said of all(".said.markdown, .said.inline", card)) {
    const [text, isLine] = [recordedText(said), said.matches(".inline")];
    const shown = rendered(text, isLine, place);
    said.after(shown);
    said.classList.add("recorded");
    if (!isLine && (text.length > LONG_TEXT.characters || text.split("\n").length > LONG_TEXT.lines)) {
      shown.classList.add("long");
      firstLong ??= shown;
    }
    // Rendering leaves some text out, such as a link's address, and an agent reads all of it.
    const differs = shown.textContent.replace(/\s/g, "") !== said.textContent.replace(/[\s`]/g, "");
    if (differs && (!firstChanged || (!isLine && firstChanged.matches("span")))) firstChanged = shown;
  }
  const more = firstLong && toggle(card, "unfolded", ["Read all", "Show less"]);
  const exact = toggle(card, "as-recorded", ["Show as recorded", "Show rendered"]);
  (firstLong ?? firstChanged)?.after(make("span.toggles", {}, more, exact));
}

// A title is mostly inside a link, so only its code is markup.
function renderTitle(said) {
  const parts = recordedText(said).split(/`([^`]+)`/);
  if (parts.length === 1) return;
  said.after(make("span", { dir: "auto" }, parts.map((part, at) => (at % 2 ? make("code", {}, spelt(part)) : spelt(part)))));
  said.classList.add("titled");
}

async function renderCards(report) {
  all(".decision h3 > .said, .reference > .said").forEach(renderTitle);
  const cards = all(".decision, .note");
  const findDocument = documentFinder(cards);
  for (const [done, card] of unique([aimedAt()?.closest(".decision"), ...cards]).filter(Boolean).entries()) {
    renderCard(card, findDocument);
    report(done / cards.length);
    await paced();
  }
  // The keyboard can reach a link in the part that is folded away.
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".long :focus-visible")) unfold(target.closest("article"));
  });
}

function unfold(card) {
  if (!card.matches(".unfolded")) card.querySelector(".unfolded-toggle")?.click();
}
