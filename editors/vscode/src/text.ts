/** Keeps recorded text as text, wherever VS Code would read markup into it. */

const ZERO_WIDTH_SPACE = "\u200b";

/** One line that draws no `$(icon)`, makes no `[link](command:…)` and hides no character. */
export function plain(text: string): string {
  return text
    .replace(/\r?\n/g, " ⏎ ")
    .replaceAll("\t", " ")
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "\ufffd")
    .replace(/(?<=[$\]])(?=\()/g, ZERO_WIDTH_SPACE);
}

/** Several lines, none of which can pass for more than one. */
export function plainLines(lines: string[]): string {
  return lines.map(plain).join("\n");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
