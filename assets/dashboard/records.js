// One evidence record as a card: a diff, numbered source lines, or plain output.

import { badge, element } from "./dom.js";

/** @import { Dossier, Evidence } from "./dossier.js" */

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
  let [before, after] = [0, 0];
  return lines.map((text) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      return line("hunk", ["", ""], text);
    }
    if (text.startsWith("+")) return line("added", ["", after++], text);
    if (text.startsWith("-")) return line("removed", [before++, ""], text);
    return text.startsWith(" ") ? line("", [before++, after++], text) : line("", [], text);
  });
}

/**
 * @param {Evidence} record
 * @param {number | null} marked A source line to pick out.
 * @returns {HTMLElement[]}
 */
function contentLines(record, marked) {
  const lines = record.content.replace(/\n$/, "").split("\n");
  if (record.source === "git_diff") return diffLines(lines);
  const first = record.line;
  return lines.map((text, at) =>
    first === null ? line("", [], text) : line(first + at === marked ? "marked" : "", [first + at], text),
  );
}

/**
 * @param {Dossier} dossier
 * @param {string} id
 * @param {number | null} marked
 * @returns {HTMLElement[]}
 */
export function recordCard(dossier, id, marked = null) {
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
  const content = element("div", { class: "lines" }, ...contentLines(record, marked));
  const receipt = element("footer", {}, `${record.id} · SHA-256 ${record.sha256}`);
  return [element("figure", { class: "record" }, caption, content, receipt)];
}
