// Reads the markup within a block: code, links, emphasis and line breaks. A node is a string, or has
// a `tag`. HTML is not markup here.

const NAMED_CHARACTERS = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0", mdash: "—", ndash: "–" };
const ESCAPE = /\\([!-/:-@[-`{-~])/;
const ENTITY = new RegExp(`&(?:#(\\d{1,7})|#[xX]([\\da-fA-F]{1,6})|(${Object.keys(NAMED_CHARACTERS).join("|")}));`);
const ADDRESS = /(?:[^\s()]|\([^\s()]{0,200}\)){0,2000}/.source;
const TITLE = /\s{1,8}["'(]([^\n]{0,500}?)["')]/.source;
const DESTINATION = new RegExp(`\\(\\s{0,8}(?:<([^<>\\n]{0,2000})>|(${ADDRESS}))(?:${TITLE})?\\s{0,8}\\)`, "y");
// Emphasis would swallow the stars of `src/*/a` and the underscores of `__init__.py`.
const IN_A_PATH = /(?<![^\s(/])(?:\*{1,2}(?=\/)|\*(?=\.\w))|__\w{1,60}?__(?!\w)/;
// Older marks can no longer be closed, which bounds both the work and the nesting.
const MAX_OPEN_MARKS = 32;

const sticky = (pattern) => new RegExp(pattern.source, "y");

// Each pattern with the method that reads it. The first that matches counts.
const SENTENCE_MARKUP = [
  [/`+/, "code"],
  [/<((?:https?:\/\/|mailto:)[^\s<>]{1,2000})>/, "bracketedAddress"],
  [/(?<!\w)https?:\/\/(?:[^\s<>()[\]`]|\([^\s<>()]{0,200}\)){1,2000}/, "bareAddress"],
  [/!?\[/, "linkStart"],
  [/\]/, "linkEnd"],
  [ENTITY, "entity"],
  [/\n/, "lineBreak"],
].map(([pattern, method]) => [sticky(pattern), method]);
const PROSE_MARKUP = [
  ...SENTENCE_MARKUP,
  [sticky(ESCAPE), "escaped"],
  [/\\\n/y, "lineBreak"],
  [sticky(IN_A_PATH), "literal"],
  [/\*+|_+|~~+/y, "emphasis"],
];

// A rule or a move's note `isSentence`, in which only code and links are markup.
function readSpans(text, definitions, isSentence) {
  return new SpanReader(text, definitions).read(isSentence ? SENTENCE_MARKUP : PROSE_MARKUP);
}

function decodedEntity([written, decimal, hex, name]) {
  const point = hex ? parseInt(hex, 16) : Number(decimal);
  return name ? NAMED_CHARACTERS[name] : point > 0 && point < 0x110000 ? String.fromCodePoint(point) : written;
}

class SpanReader {
  at = 0;
  nodes = [];
  // The marks that wait to be closed. Each is its own string among the nodes, at `place`.
  open = [];
  unclosedCode = new Set();

  constructor(text, definitions) {
    Object.assign(this, { text, definitions });
  }

  read(markup) {
    const plain = [/[^][^`<h![\]&\n\\*_~]*/y, "literal"];
    while (this.at < this.text.length) {
      for (const [pattern, method] of [...markup, plain]) {
        const found = this.match(pattern);
        if (!found) continue;
        this[method](found);
        break;
      }
    }
    return this.nodes;
  }

  // What a sticky pattern matches here, which is then passed.
  match(pattern) {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  literal([written]) {
    this.nodes.push(written);
  }

  escaped([, character]) {
    this.nodes.push(character);
  }

  entity(found) {
    this.nodes.push(decodedEntity(found));
  }

  lineBreak({ 0: written, index }) {
    const isHard = written !== "\n" || this.text.endsWith("  ", index);
    this.nodes.push({ tag: isHard ? "br" : "wrap" });
  }

  code([ticks]) {
    const closing = new RegExp(`(?<!\`)${ticks}(?!\`)`, "g");
    closing.lastIndex = this.at;
    const end = this.unclosedCode.has(ticks) ? null : closing.exec(this.text);
    if (!end) {
      this.unclosedCode.add(ticks);
      return this.literal([ticks]);
    }
    const code = this.text.slice(this.at, end.index).replaceAll("\n", " ");
    const isPadded = code.startsWith(" ") && code.endsWith(" ") && code.trim();
    this.nodes.push({ tag: "code", code: isPadded ? code.slice(1, -1) : code });
    this.at = closing.lastIndex;
  }

  bracketedAddress([, address]) {
    this.nodes.push({ tag: "a", address, children: [address] });
  }

  bareAddress({ 0: written, index }) {
    const address = written.replace(/[.,:;!?*_~'"]{1,8}$/, "");
    this.at = index + address.length;
    this.bracketedAddress([written, address]);
  }

  wait(mark, written) {
    this.open.push({ mark, place: this.nodes.length, from: this.at });
    this.nodes.push(written);
    if (this.open.length > MAX_OPEN_MARKS) this.open.shift();
  }

  linkStart([written]) {
    this.wait("[", written);
  }

  linkEnd({ index }) {
    const last = this.open.findLastIndex(({ mark }) => mark === "[");
    if (last < 0) return this.literal(["]"]);
    const { place, from } = this.open[last];
    const target = this.destination() ?? this.reference(this.text.slice(from, index));
    this.open.splice(last, target ? Infinity : 1);
    if (!target) return this.literal(["]"]);
    const [start, ...children] = this.nodes.splice(place);
    this.nodes.push({ tag: start === "[" ? "a" : "img", ...target, children });
  }

  destination() {
    const [written, inBrackets, bare, title] = this.match(DESTINATION) ?? [];
    if (!written) return undefined;
    const address = (inBrackets ?? bare).replace(new RegExp(ESCAPE, "g"), "$1");
    return { address: address.replace(new RegExp(ENTITY, "g"), (...found) => decodedEntity(found)), title };
  }

  reference(label) {
    const before = this.at;
    const name = this.match(/\[([^[\]]{0,200})\]/y)?.[1] || label;
    const target = name.length > 200 ? undefined : this.definitions.get(linkName(name));
    if (!target) this.at = before;
    return target;
  }

  emphasis({ 0: run, index }) {
    const sort = (character = " ") => (/\s/.test(character) ? 0 : /[\p{P}\p{S}]/u.test(character) ? 1 : 2);
    const [before, after] = [sort(this.text[index - 1]), sort(this.text[this.at])];
    // A mark leans towards the side that is more like a word. Only `_` may not stand inside one.
    const isInWord = run[0] === "_" && before === 2 && after === 2;
    const left = before && before >= after && !isInWord ? this.close(run) : run;
    if (left && after && after >= before && !isInWord) this.wait(run[0], left);
    else if (left) this.literal([left]);
  }

  // Close what a run of marks can, without leaving a link's text. Returns the marks left over.
  close(run) {
    while (run) {
      const last = this.open.findLastIndex(({ mark }) => mark === run[0] || mark === "[");
      if (this.open[last]?.mark !== run[0]) break;
      const { place } = this.open[last];
      const opening = this.nodes[place];
      const used = Math.min(opening.length, run.length, 2);
      if (opening.length > 3 || (run[0] === "~" && used < 2)) break;
      const tag = run[0] === "~" ? "s" : used === 2 ? "strong" : "em";
      this.nodes.push({ tag, children: this.nodes.splice(place + 1) });
      this.nodes[place] = opening.slice(used);
      this.open.splice(this.nodes[place] ? last + 1 : last);
      run = run.slice(used);
    }
    return run;
  }
}
