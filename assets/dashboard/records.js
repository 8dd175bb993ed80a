// One evidence record as a card: a diff, numbered source lines, or plain output.

import { badge, element } from "./dom.js";

/** @import { Dossier, Evidence, Mark } from "./dossier.js" */

/**
 * @param {string} style
 * @param {(number | "")[]} numbers
 * @param {string} text
 * @returns {HTMLElement}
 */
function line(style, numbers, text) {
  const gutter = numbers.map((number) => element("span", { class: "number" }, String(number)));
  return element("div", { class: `line ${style}` }, ...gutter, element("span", { class: "text" }, text));
}

/**
 * @param {string[]} lines
 * @returns {HTMLElement[]}
 */
function diffLines(lines) {
  // A conflict's combined diff has a column of signs for each side, and is numbered only as the file now is.
  let [columns, before, after] = [0, 0, 0];
  return lines.map((text) => {
    const hunk = /^@(@+) -(\d+).*? \+(\d+)/.exec(text);
    if (hunk) {
      [columns, before, after] = [hunk[1]?.length ?? 1, Number(hunk[2]), Number(hunk[3])];
      return line("hunk", ["", ""], text);
    }
    if (columns === 0) return line("", [], text);
    if (text.startsWith("\\")) return line("aside", ["", ""], text);
    const signs = text.slice(0, columns);
    const old = columns === 1 && signs !== "+" ? before++ : "";
    if (signs.includes("-")) return line("removed", [old, ""], text);
    return line(signs.includes("+") ? "added" : "", [old, after++], text);
  });
}

/**
 * @param {Evidence} record
 * @param {Mark[]} marks
 * @returns {HTMLElement[]}
 */
function contentLines(record, marks) {
  const lines = record.content.replace(/\n$/, "").split("\n");
  if (record.source === "git_diff") return diffLines(lines);
  const first = record.line;
  if (first === null) return lines.map((text) => line("", [], text));
  const marked = marks.filter((mark) => mark.path === record.path).map((mark) => mark.line);
  return lines.map((text, at) => line(marked.includes(first + at) ? "marked" : "", [first + at], text));
}

/**
 * @param {Dossier} dossier
 * @param {string} id
 * @param {Mark[]} marks Source lines to pick out.
 * @returns {HTMLElement[]}
 */
export function recordCard(dossier, id, marks = []) {
  const record = dossier.evidence.find((candidate) => candidate.id === id);
  if (!record) return [];
  const caption = element(
    "figcaption",
    {},
    element("span", { class: "locator" }, record.locator),
    record.redacted && badge("redacted"),
    record.truncated && badge("truncated"),
    badge(record.freshness),
  );
  const content = element("div", { class: "lines" }, ...contentLines(record, marks));
  const receipt = element("footer", {}, `${record.id} · SHA-256 ${record.sha256}`);
  return [element("figure", { class: "record" }, caption, content, receipt)];
}
