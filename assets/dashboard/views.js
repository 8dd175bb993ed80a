// What each tab shows of a dossier.

import { address, badge, element, prose, update } from "./dom.js";
import { recordCard } from "./records.js";

/** @import { Change, Claim, Dossier, Listing, View } from "./dossier.js" */

const SIGNS = { added: "+", changed: "~", removed: "−" };
const CLAIMS_ON_OVERVIEW = 6;
const COLUMNS = [
  { kind: "FACT", title: "Observed", empty: "Nothing was observed." },
  { kind: "INFERENCE", title: "Inferred", empty: "No rule found anything to infer." },
  { kind: "UNKNOWN", title: "Unknown", empty: "Nothing is listed as unknown." },
];

/**
 * What stays of a sentence when an edit moves the lines that it names.
 * @param {string} text
 * @returns {string}
 */
function withoutNumbers(text) {
  return text.replace(/\d+/g, "");
}

/**
 * @param {Claim} claim
 * @returns {HTMLElement}
 */
function claimLink(claim) {
  const link = element("a", { class: "claim", href: address("claims", claim.id) }, badge(claim.kind), prose(claim.text));
  return element("li", { "data-key": withoutNumbers(claim.text) }, link);
}

/**
 * @param {string} title
 * @param {Claim[]} claims
 * @returns {HTMLElement[]}
 */
function relatedClaims(title, claims) {
  return claims.length ? [element("h3", {}, title), element("ul", { class: "links" }, ...claims.map(claimLink))] : [];
}

/**
 * @param {string} title
 * @param {HTMLElement} body
 * @returns {HTMLElement}
 */
function card(title, body) {
  return element("section", { class: "card", "data-key": title }, element("h2", {}, title), body);
}

/**
 * @param {Dossier} dossier
 * @returns {HTMLElement}
 */
function steps(dossier) {
  const items = dossier.recommendations.map((step) => {
    const claims = dossier.claims.filter((claim) => step.claims.includes(claim.id));
    const kinds = [...new Set(claims.map((claim) => claim.kind))];
    const link = element("a", { href: address("claims", claims[0]?.id ?? "") }, prose(step.text), ...kinds.map(badge));
    return element("li", { "data-key": withoutNumbers(step.text) }, link);
  });
  return card("Next steps", element("ol", { class: "steps" }, ...items));
}

/**
 * @param {Dossier} dossier
 * @returns {HTMLElement[]}
 */
function overviewParts(dossier) {
  const { conflicted, staged, unstaged, untracked, stashes, stale_pacts } = dossier.overview;
  const counts = Object.entries({ conflicted, staged, unstaged, untracked, stashes, "stale pacts": stale_pacts });
  const tiles = counts.map(([label, count]) =>
    element(
      "div",
      { class: count ? "tile" : "tile zero", "data-label": label },
      element("dt", {}, label),
      element("dd", {}, String(count)),
    ),
  );
  const columns = COLUMNS.map(({ kind, title, empty }) => {
    const claims = dossier.claims.filter((claim) => claim.kind === kind);
    const next = claims[CLAIMS_ON_OVERVIEW];
    const more = `${claims.length - CLAIMS_ON_OVERVIEW} more`;
    const list = element(
      "ul",
      { class: "links", "data-label": kind.toLowerCase() },
      ...claims.slice(0, CLAIMS_ON_OVERVIEW).map(claimLink),
      next !== undefined && element("li", {}, element("a", { class: "more", href: address("claims", next.id) }, more)),
    );
    return card(title, claims.length ? list : element("p", { class: "empty" }, empty));
  });
  const warnings = dossier.warnings.map((warning) => element("li", {}, prose(warning)));
  return [
    element("div", { class: "lead" }, steps(dossier), element("dl", { class: "tiles" }, ...tiles)),
    ...(warnings.length ? [card("Warnings", element("ul", { class: "warnings" }, ...warnings))] : []),
    element("div", { class: "columns" }, ...columns),
  ];
}

/** @implements {View} */
export class Overview {
  root = element("div", { class: "overview", tabindex: "-1" });

  /** @type {View["count"]} */
  count() {
    return undefined;
  }

  /** @type {View["open"]} */
  open(dossier) {
    this.follow(dossier);
  }

  /** @type {View["follow"]} */
  follow(dossier) {
    update(this.root, overviewParts(dossier));
  }

  /** @type {View["focus"]} */
  focus() {
    this.root.focus({ preventScroll: true });
  }

  /** @type {View["move"]} */
  move(step) {
    const links = [...this.root.querySelectorAll("a")];
    const from = links.findIndex((link) => link === document.activeElement);
    links[Math.max(0, Math.min(links.length - 1, from + step))]?.focus();
  }
}

/**
 * @param {Dossier} dossier
 * @param {string} order
 * @returns {Claim[]}
 */
function sortedClaims(dossier, order) {
  /** @type {(claim: Claim) => number} */
  const urgency = (claim) => {
    const step = dossier.recommendations.findIndex((candidate) => candidate.claims.includes(claim.id));
    return step < 0 ? dossier.recommendations.length : step;
  };
  /** @type {(a: Claim, b: Claim) => number} */
  const byFile = (a, b) =>
    Number(!a.path) - Number(!b.path) || (a.path ?? "").localeCompare(b.path ?? "") || (a.line ?? 0) - (b.line ?? 0);
  if (order === "urgency") return dossier.claims.toSorted((a, b) => urgency(a) - urgency(b));
  return order === "file" ? dossier.claims.toSorted(byFile) : dossier.claims;
}

/**
 * @param {Dossier} dossier
 * @param {Claim} claim
 * @returns {Node[]}
 */
function claimDetail(dossier, claim) {
  const step = dossier.recommendations.find((candidate) => candidate.claims.includes(claim.id));
  const notes = Object.entries({ Why: claim.rationale, Limits: claim.limits, Next: step?.text ?? "" })
    .filter(([, said]) => said)
    .flatMap(([label, said]) => [element("dt", {}, label), element("dd", {}, prose(said))]);
  const records = claim.evidence.flatMap((id) => recordCard(dossier, id, claim.marks));
  return [
    element("p", { class: "kicker" }, badge(claim.kind), `${claim.rule} · ${claim.id}`),
    element("h2", {}, prose(claim.text)),
    element("dl", { class: "notes" }, ...notes),
    element("h3", {}, "Evidence"),
    ...(records.length ? records : [element("p", { class: "empty" }, "Nothing in the repository settles this.")]),
  ];
}

/** @type {Listing} */
export const claims = {
  noun: "claims",
  groups: ["FACT", "INFERENCE", "UNKNOWN"],
  orders: ["kind", "urgency", "file"],
  rows: (dossier, order) =>
    sortedClaims(dossier, order).map((claim) => ({
      id: claim.id,
      groups: [claim.kind],
      likeness: [withoutNumbers(claim.text), `${claim.rule} ${claim.kind} ${claim.path}`, `${claim.rule} ${claim.kind}`],
      searched: [claim.id, claim.text, claim.rationale, claim.limits, claim.rule].join(" "),
      summary: () => [badge(claim.kind), prose(claim.text)],
      detail: () => claimDetail(dossier, claim),
    })),
};

/**
 * None for a binary file, a plain rename or a change of mode, where "+0 −0" would mislead.
 * @param {Change} change
 * @returns {HTMLElement | false}
 */
function size(change) {
  if (change.added + change.removed === 0) return false;
  return element("span", { class: "size" }, element("ins", {}, `+${change.added}`), element("del", {}, `−${change.removed}`));
}

/**
 * @param {Dossier} dossier
 * @param {Change} change
 * @returns {Node[]}
 */
function changeDetail(dossier, change) {
  const symbols = change.symbols.map(({ name, kind, change: verb }) =>
    element("li", { class: verb, title: `${kind}, ${verb}` }, `${SIGNS[verb]} ${name}`),
  );
  const about = dossier.claims.filter((claim) => claim.path === change.path && claim.rule !== "changes");
  return [
    element("p", { class: "kicker" }, change.description, change.renamed_from !== null && ` · was ${change.renamed_from}`, size(change)),
    element("h2", { class: "path" }, change.path),
    element("ul", { class: "symbols" }, ...symbols),
    ...relatedClaims("Claims about this file", about),
    ...change.diffs.flatMap((diff) => [element("h3", {}, diff.area), ...recordCard(dossier, diff.evidence)]),
  ];
}

/** @type {Listing} */
export const changes = {
  noun: "files",
  groups: ["conflicted", "staged", "unstaged", "untracked", "committed"],
  orders: [],
  rows: (dossier) =>
    dossier.changes.map((change) => ({
      id: change.path,
      groups: change.diffs.map((diff) => diff.area),
      likeness: [change.renamed_from ?? change.path],
      searched: [change.path, ...change.symbols.map((symbol) => symbol.name)].join(" "),
      summary: () => [
        element("span", { class: "path" }, change.path),
        element("span", { class: "kicker" }, change.description, size(change)),
      ],
      detail: () => changeDetail(dossier, change),
    })),
};

/** @type {Listing} */
export const evidence = {
  noun: "records",
  groups: ["current", "historical", "stale"],
  orders: [],
  rows: (dossier) =>
    dossier.evidence.map((record) => ({
      id: record.id,
      groups: [record.freshness],
      likeness: [withoutNumbers(record.locator), `${record.source} ${record.path}`],
      searched: [record.id, record.locator, record.content].join(" "),
      summary: () => [element("span", { class: "path" }, record.locator), element("span", { class: "kicker" }, record.id)],
      detail: () => [
        element("h2", { class: "path" }, record.id),
        ...recordCard(dossier, record.id),
        ...relatedClaims(
          "Cited by",
          dossier.claims.filter((claim) => claim.evidence.includes(record.id)),
        ),
      ],
    })),
};
