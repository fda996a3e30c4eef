/** The HTML of a decision's page. */

import MarkdownIt from "markdown-it";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import * as path from "node:path";

import type { Page } from "./protocol";

const markdown = new MarkdownIt({ html: false, linkify: false });
markdown.disable(["image", "link", "autolink", "reference"]);

const CHANGED = `<p class="changed" role="alert">This proposal changed while it was open. Read it again.</p>`;

/** A page's content. `changed` warns that it is not what the person began to read. */
export function pageBody(page: Page, changed: boolean): string {
  const article = `<article>${markdown.render(page.markdown)}</article>`;
  if (!page.decidable) return article;
  return `${article}
    <footer data-seen="${markdown.utils.escapeHtml(page.seen)}">
      ${changed ? CHANGED : ""}
      <input id="note" aria-label="Note" placeholder="Why? Your note goes in the record">
      <button value="accept">Accept</button>
      <button value="reject" class="secondary">Reject</button>
    </footer>`;
}

export function messageBody(message: string): string {
  return `<article><p>${markdown.utils.escapeHtml(message)}</p></article>`;
}

/** A whole document. It holds its own style and script, and may load nothing. */
export function documentOf(body: string): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src 'nonce-${nonce}'`,
    `script-src 'nonce-${nonce}'`,
  ];
  return `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
        <style nonce="${nonce}">${media("page.css")}</style>
      </head>
      <body>${body}<script nonce="${nonce}">${media("page.js")}</script></body>
    </html>`;
}

function media(name: string): string {
  return readFileSync(path.join(__dirname, "..", "media", name), "utf8");
}
