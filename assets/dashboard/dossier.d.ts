// The parts of `warlock recover --report json` that the page reads.

export type Kind = "FACT" | "INFERENCE" | "UNKNOWN";

export interface Claim {
  id: string;
  kind: Kind;
  rule: string;
  text: string;
  rationale: string;
  limits: string;
  evidence: string[];
  path: string | null;
  line: number | null;
  marks: Mark[];
}

export interface Mark {
  path: string;
  line: number;
}

export interface Evidence {
  id: string;
  source: string;
  locator: string;
  path: string | null;
  line: number | null;
  sha256: string;
  content: string;
  freshness: string;
  redacted: boolean;
  truncated: boolean;
}

export interface Change {
  path: string;
  renamed_from: string | null;
  code: string;
  description: string;
  added: number;
  removed: number;
  symbols: { name: string; kind: string; change: "added" | "changed" | "removed" }[];
  diffs: { area: string; evidence: string }[];
}

export interface Dossier {
  captured_at: string;
  overview: {
    headline: string;
    conflicted: number;
    staged: number;
    unstaged: number;
    untracked: number;
    stashes: number;
    stale_pacts: number;
  };
  recommendations: { text: string; claims: string[] }[];
  claims: Claim[];
  changes: Change[];
  evidence: Evidence[];
  warnings: string[];
}

/** What one tab shows. */
export interface View {
  root: HTMLElement;
  /** The number beside the tab's name. */
  count(dossier: Dossier): number | undefined;
  /** The reader has come here, perhaps by a link to the item `id`. */
  open(dossier: Dossier, id: string): void;
  /** The files have changed while the reader is here. */
  follow(dossier: Dossier): void;
  focus(): void;
  move(step: number): void;
}

/** A list on the left, with the selected item's detail on the right. */
export interface Listing {
  noun: string;
  groups: string[];
  orders: string[];
  rows(dossier: Dossier, order: string): Row[];
}

export interface Row {
  id: string;
  groups: string[];
  /** An edit can change a row's id. It is then known again by one of these, the surest first. */
  likeness: string[];
  searched: string;
  summary(): Node[];
  detail(): Node[];
}
