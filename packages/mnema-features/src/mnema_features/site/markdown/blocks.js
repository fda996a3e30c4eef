// Reads Markdown into a tree of blocks. A node has a `tag`, and either `children` or the `text` that
// spans.js reads further. HTML is not markup here.

const MAX_NESTING = 16;
const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})(?:[ \t]+|$)/;
const UNDERLINE = /^ {0,3}(=+|-+)$/;
const QUOTE = /^ {0,3}> ?/;
const BULLET = /^ {0,3}(?:([-+*])|(\d{1,9})([.)]))(?:[ \t]{1,4}(?![ \t])|[ \t]|$)/;
const DEFINITION = /^ {0,3}\[([^\]^][^\]]{0,200})\]: *<?([^\s<>]+)>?(?: +["'(](.*)["')])?$/;

const isBlank = (line) => !line?.trim();
const isRule = (line) => !line.startsWith("    ") && /^(-{3,}|\*{3,}|_{3,})$/.test(line.replace(/\s/g, ""));
const indentOf = (line) => line.search(/[^ ]|$/);
const linkName = (label) => label.trim().replace(/\s+/g, " ").toLowerCase();

// `definitions` maps the name of each reference link to its address and title.
function readBlocks(text) {
  const spaced = (lead) => lead.replace(/ {0,3}\t| {4}/g, "    ");
  const lines = text.split(/\r?\n/).map((line) => line.replace(/^[ \t]+/, spaced));
  const definitions = new Map();
  return { blocks: new BlockReader(lines, definitions, 0).blocks(), definitions };
}

class BlockReader {
  at = 0;
  // Whether a blank line stands between two blocks, which spaces out the list around them.
  spaced = false;

  constructor(lines, definitions, depth) {
    Object.assign(this, { lines, definitions, depth });
  }

  get line() {
    return this.lines[this.at];
  }

  blocks() {
    const found = [];
    while (this.at < this.lines.length) {
      if (isBlank(this.line)) this.at++;
      else {
        this.spaced ||= found.length > 0 && isBlank(this.lines[this.at - 1]);
        found.push(...this.block());
      }
    }
    return found;
  }

  block() {
    const line = this.line;
    const mayNest = this.depth < MAX_NESTING;
    if (indentOf(line) >= 4) return [this.indentedCode()];
    if (FENCE.test(line)) return [this.fencedCode()];
    if (HEADING.test(line)) return [this.heading()];
    if (isRule(line)) return this.take({ tag: "hr", children: [] });
    if (mayNest && QUOTE.test(line)) return [this.quote()];
    if (mayNest && BULLET.test(line)) return [this.list()];
    if (this.alignments()) return [this.table()];
    const [, name, address, title] = DEFINITION.exec(line.trimEnd()) ?? [];
    if (!name) return [this.paragraph()];
    if (!this.definitions.has(linkName(name))) this.definitions.set(linkName(name), { address, title });
    return this.take();
  }

  // Pass the present line, which these blocks stand for.
  take(...blocks) {
    this.at++;
    return blocks;
  }

  takeWhile(belongs) {
    const start = this.at;
    while (this.at < this.lines.length && belongs(this.line)) this.at++;
    return this.lines.slice(start, this.at);
  }

  nested(lines) {
    return new BlockReader(lines, this.definitions, this.depth + 1);
  }

  // Whether the present line ends a paragraph with no blank line before it.
  interrupts() {
    const line = this.line;
    const [marker, , number] = BULLET.exec(line) ?? [];
    const startsList = marker && Number(number ?? 1) === 1 && !isBlank(line.slice(marker.length));
    const starts = [FENCE, HEADING, QUOTE].some((start) => start.test(line));
    return isBlank(line) || starts || isRule(line) || startsList || this.alignments();
  }

  // Whether the present line goes on with the last one, though it lacks that line's marks.
  runsOn() {
    const last = this.lines[this.at - 1];
    return !isBlank(last) && !FENCE.test(last.trimStart()) && !this.interrupts() && !BULLET.test(this.line);
  }

  indentedCode() {
    const lines = this.takeWhile((line) => isBlank(line) || indentOf(line) >= 4);
    return { tag: "pre", code: lines.map((line) => line.slice(4)).join("\n").trimEnd() };
  }

  fencedCode() {
    const [, indent, fence] = FENCE.exec(this.lines[this.at++]);
    const closes = (line) => FENCE.exec(line)?.[2] === line.trim() && line.trim().startsWith(fence);
    const lines = this.takeWhile((line) => !closes(line));
    this.at++;
    return { tag: "pre", code: lines.map((line) => line.slice(Math.min(indentOf(line), indent.length))).join("\n") };
  }

  heading() {
    const line = this.lines[this.at++];
    const [marker, hashes] = HEADING.exec(line);
    return { tag: `h${hashes.length}`, text: line.slice(marker.length).trim().replace(/(^| )#+$/, "").trim() };
  }

  quote() {
    const lines = this.takeWhile((line) => QUOTE.test(line) || this.runsOn());
    return { tag: "blockquote", children: this.nested(lines.map((line) => line.replace(QUOTE, ""))).blocks() };
  }

  list() {
    const kindOf = (line) => {
      const [, sign, , ending] = (line !== undefined && !isRule(line) && BULLET.exec(line)) || [];
      return sign ?? ending;
    };
    const [kind, start] = [kindOf(this.line), BULLET.exec(this.line)[2]];
    const children = [];
    let spaced = false;
    while (kindOf(this.line) === kind) {
      spaced ||= children.length > 0 && isBlank(this.lines[this.at - 1]);
      const item = this.nested(this.itemLines());
      children.push({ tag: "li", children: item.blocks() });
      spaced ||= item.spaced;
    }
    for (const block of spaced ? [] : children.flatMap((item) => item.children)) block.bare = block.tag === "p";
    return { tag: start ? "ol" : "ul", start, children };
  }

  itemLines() {
    const first = this.lines[this.at++];
    const [marker] = BULLET.exec(first);
    const width = Math.max(marker.length, marker.trimEnd().length + 1);
    const rest = this.takeWhile((line) => isBlank(line) || indentOf(line) >= width || this.runsOn());
    return [first.slice(marker.length), ...rest.map((line) => line.slice(Math.min(indentOf(line), width)))];
  }

  // How each column is aligned, if a table starts at the present line.
  alignments() {
    const under = this.lines[this.at + 1];
    if (!this.line.includes("|") || isBlank(under) || /[^\s|:-]|^- /.test(under)) return null;
    const marks = cellsOf(under);
    if (marks.length !== cellsOf(this.line).length || !marks.every((mark) => /^:?-+:?$/.test(mark))) return null;
    return marks.map((mark) => (mark.endsWith(":") ? (mark.startsWith(":") ? "center" : "right") : ""));
  }

  table() {
    const alignments = this.alignments();
    // A row is as long as it was written, so that no cell is dropped.
    const row = (tag) => (line) => ({
      tag: "tr",
      children: cellsOf(line).map((text, column) => ({ tag, text, align: alignments[column] })),
    });
    const head = { tag: "thead", children: [row("th")(this.line)] };
    this.at += 2;
    const body = { tag: "tbody", children: this.takeWhile(() => !this.interrupts()).map(row("td")) };
    return { tag: "table", children: body.children.length ? [head, body] : [head] };
  }

  paragraph() {
    const first = this.lines[this.at++];
    const rest = this.takeWhile((line) => !UNDERLINE.test(line.trimEnd()) && !this.interrupts());
    const text = [first, ...rest].map((line) => line.trimStart()).join("\n").trimEnd();
    const [, underline] = UNDERLINE.exec(this.line?.trimEnd() ?? "") ?? [];
    if (!underline) return { tag: "p", text };
    this.at++;
    return { tag: underline.startsWith("=") ? "h1" : "h2", text };
  }
}

function cellsOf(line) {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, "");
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}
