// Loading, navigation and keys. The address holds the tab and the selection, so Back works.

import { byId, element, update } from "./dom.js";
import { ListView } from "./list.js";
import { Overview, changes, claims, evidence } from "./views.js";

/** @import { Dossier, View } from "./dossier.js" */

/** How often the server is asked whether anything has changed. It answers from memory. */
const POLL_MS = 400;

const OVERVIEW = new Overview();
/** @type {Map<string, View>} */
const VIEWS = new Map(
  Object.entries({
    overview: OVERVIEW,
    claims: new ListView("claims", claims),
    changes: new ListView("changes", changes),
    evidence: new ListView("evidence", evidence),
  }),
);
const TABS = [...VIEWS.keys()];

/** @type {Dossier | null} */
let dossier = null;
/** @type {View} */
let view = OVERVIEW;
/** The server's name for the state of the files that was last read. */
let revision = "";
let loading = false;

/** @returns {{ tab: string, id: string }} */
function place() {
  const [tab = "", id = ""] = location.hash.slice(1).split("/");
  try {
    return { tab: TABS.includes(tab) ? tab : "overview", id: decodeURIComponent(id) };
  } catch {
    return { tab: "overview", id: "" };
  }
}

/**
 * @param {Dossier} shown
 * @returns {void}
 */
function drawHeader(shown) {
  const tabs = [...VIEWS].map(([name, each]) => {
    const count = each.count(shown);
    const link = element("a", { href: `#${name}` }, name, count !== undefined && element("span", {}, String(count)));
    if (each === view) link.setAttribute("aria-current", "page");
    return link;
  });
  update(byId("tabs"), tabs);
  byId("headline").textContent = shown.overview.headline;
}

/**
 * Shows what the address names.
 * @param {Dossier} shown
 * @returns {void}
 */
function open(shown) {
  const { tab, id } = place();
  view = VIEWS.get(tab) ?? OVERVIEW;
  drawHeader(shown);
  if (!view.root.isConnected) byId("view").replaceChildren(view.root);
  view.open(shown, id);
}

/** @returns {void} */
function navigate() {
  if (!dossier) return;
  open(dossier);
  if (!document.activeElement?.matches("#tabs [aria-current]")) view.focus();
}

/**
 * @param {string} tab
 * @returns {void}
 */
function goTo(tab) {
  // Unlike a change of the hash, this takes effect before the next key.
  if (tab !== place().tab) history.pushState(null, "", `#${tab}`);
  navigate();
}

/**
 * @param {Dossier} fresh
 * @returns {void}
 */
function follow(fresh) {
  const focused = document.activeElement;
  drawHeader(fresh);
  view.follow(fresh);
  if (focused === document.activeElement) return;
  // A node loses the focus when it is moved, as well as when it is removed.
  if (focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
  else view.focus();
}

/**
 * @param {string} path
 * @returns {Promise<string>}
 */
async function read(path) {
  const response = await fetch(path).catch(() => {
    throw new Error("The server does not answer. Start it again with: warlock ui");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/**
 * @param {Dossier} fresh
 * @param {string} name
 * @returns {void}
 */
function show(fresh, name) {
  const isFirst = !dossier;
  dossier = fresh;
  byId("name").textContent = name;
  byId("status").textContent = `Captured ${new Date(fresh.captured_at).toLocaleTimeString()}`;
  document.title = `${name} · Recovery`;
  if (isFirst) open(fresh);
  else follow(fresh);
}

/**
 * @param {string} words Empty if all is well.
 * @returns {void}
 */
function reportFailure(words) {
  const banner = byId("failure");
  // Each write to an alert is read aloud.
  if (banner.textContent !== words) banner.textContent = words;
  banner.hidden = !words;
}

/**
 * Reads the dossier if the files have changed since it was last read.
 * @returns {Promise<void>}
 */
async function load() {
  if (loading) return;
  loading = true;
  try {
    const latest = await read("/revision").catch((failure) => {
      revision = "";
      throw failure;
    });
    if (latest !== revision) {
      // A capture that fails is tried again after the next change, and not before.
      revision = latest;
      const [name, json] = await Promise.all([read("/name"), read("/dossier.json")]);
      show(JSON.parse(json), name);
      reportFailure("");
    }
  } catch (failure) {
    reportFailure(failure instanceof Error ? failure.message : String(failure));
  }
  loading = false;
}

/** @returns {Promise<void>} */
function reload() {
  revision = "";
  return load();
}

/** @returns {void} */
function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

/** @returns {void} */
function search() {
  if (view === OVERVIEW) goTo("claims");
  if (view instanceof ListView) view.startSearch();
}

const keysDialog = /** @type {HTMLDialogElement} */ (byId("keys"));

/** @type {{ keys: string[], does: string, run: (key: string) => unknown }[]} */
const BINDINGS = [
  { keys: ["1", "2", "3", "4"], does: "Switch view", run: (key) => goTo(TABS[Number(key) - 1] ?? "") },
  { keys: ["j", "k"], does: "Next or previous item", run: (key) => view.move(key === "j" ? 1 : -1) },
  { keys: ["g", "G"], does: "First or last item", run: (key) => view.move(key === "g" ? -Infinity : Infinity) },
  { keys: ["/"], does: "Search; Enter or Escape returns to the list", run: search },
  { keys: ["Escape"], does: "Clear the search", run: () => view instanceof ListView && view.clearSearch() },
  { keys: ["r"], does: "Read the repository again", run: reload },
  { keys: ["t"], does: "Light or dark", run: switchTheme },
  { keys: ["?"], does: "These keys", run: () => keysDialog.showModal() },
];

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || keysDialog.open) return;
  const within = (/** @type {string} */ selector) => event.target instanceof Element && event.target.closest(selector);
  const arrow = ["ArrowUp", "ArrowDown"].indexOf(event.key);
  const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
  if (arrow >= 0 && within(".list, #search")) view.move(arrow ? 1 : -1);
  else if (["Enter", "Escape"].includes(event.key) && within("#search")) view.focus();
  else if (binding && !within("#search, select")) binding.run(event.key);
  else return;
  event.preventDefault();
}

for (const { keys, does } of BINDINGS) {
  byId("key-list").append(element("dt", {}, ...keys.map((key) => element("kbd", {}, key))), element("dd", {}, does));
}
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
byId("refresh").addEventListener("click", reload);
byId("theme").addEventListener("click", switchTheme);
byId("help").addEventListener("click", () => keysDialog.showModal());
byId("close-keys").addEventListener("click", () => keysDialog.close());
addEventListener("keydown", onKey);
addEventListener("hashchange", navigate);
setInterval(() => document.hidden || load(), POLL_MS);
await load();
