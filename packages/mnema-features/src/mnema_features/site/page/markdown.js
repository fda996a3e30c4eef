// Recorded Markdown as elements. It is drawn from the very text that the check compares with the
// events, so there is no second copy to alter, and no string is ever parsed as HTML.

// `place` says where the text stands: `resolve` gives the fragment for a link's address, `labelled`
// the one for a label, and `flows` whether a single line break is only the wrapping of a file.
function rendered(text, isLine, place) {
  if (isLine) return make("span.rendered", {}, spanElements(readSpans(text, new Map(), true), place));
  const { blocks, definitions } = readBlocks(text);
  const elements = blocks.map((block) => blockElement(block, definitions, place));
  for (const element of elements) element.dir = "auto";
  return make("div.rendered.prose", {}, elements);
}

function blockElement(block, definitions, place) {
  if (block.tag === "pre") return make("pre", { tabIndex: 0 }, make("code", {}, spelt(block.code)));
  const children =
    block.children?.map((inner) => blockElement(inner, definitions, place)) ??
    spanElements(readSpans(block.text, definitions, false), place);
  if (block.bare) return children;
  // The card's own heading is an h3.
  const tag = block.tag.replace(/^h(\d)$/, (_, level) => `h${Math.min(Math.max(level, 2) + 2, 6)}`);
  const element = make(tag, {}, children);
  if (block.start) element.start = Number(block.start);
  if (block.align) element.style.textAlign = block.align;
  return element;
}

// Neighbouring strings are joined first, since a label or a joiner's word may span several.
function spanElements(nodes, place, inLink = false) {
  const joined = [];
  for (const node of nodes) {
    if (typeof node === "string" && typeof joined.at(-1) === "string") joined[joined.length - 1] += node;
    else joined.push(node);
  }
  return joined.map((node) => spanElement(node, place, inLink));
}

function spanElement(node, place, inLink) {
  if (typeof node === "string") return inLink ? spelt(node) : withLabelsLinked(node, place);
  if (node.tag === "wrap") return place.flows ? " " : make("br");
  if (node.tag === "code") return make("code", {}, spelt(node.code));
  const isLink = node.address !== undefined;
  const element = isLink && !inLink ? linkTo(node.address, node.title, place) : make(isLink ? "span" : node.tag);
  if (node.tag === "img") {
    element.classList.add("image");
    element.append("Image: ");
  }
  const shown = node.children?.length === 0 && isLink ? [node.address] : (node.children ?? []);
  for (const child of spanElements(shown, place, inLink || isLink).flat(Infinity)) element.append(child);
  return element;
}

function withLabelsLinked(text, place) {
  return text.split(/(?<![\w:/-])(ADR-\d+)(?![\w-])/).flatMap((part, at) => {
    const href = at % 2 && place.labelled(part);
    return href ? make("a", { href }, part) : spelt(part);
  });
}

// A link leads to a decision, to the web or to an e-mail address. Any other only shows its address.
function linkTo(address, title, place) {
  const fragment = place.resolve(address);
  if (fragment) return make("a", { href: fragment });
  const tip = [title, address].filter(Boolean).join("\n");
  if (!/^(https?:\/\/|mailto:)/i.test(address)) return make("span.elsewhere", { title: tip });
  return make("a.outward", { href: address, title: tip, rel: "noopener noreferrer nofollow" });
}
