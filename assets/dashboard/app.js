// Loading, navigation and keys. The address holds the tab and the selection, so Back works.

import { address, byId, element } from "./dom.js";
import { changes, claims, evidence, overview } from "./views.js";

/** @import { Dossier, Filter, Listing, Row } from "./dossier.js" */

/** @type {Map<string, { listing: Listing, filter: Filter }>} */
const LISTS = new Map(
  Object.entries({ claims, changes, evidence }).map(([name, listing]) => [
    name,
    { listing, filter: { search: "", group: "", order: listing.orders[0] ?? "" } },
  ]),
);
const TABS = ["overview", ...LISTS.keys()];

/** @type {Dossier | null} */
let dossier = null;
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
 * @param {Row} row
 * @param {Filter} filter
 * @returns {boolean}
 */
function passes(row, filter) {
  const searched = row.searched.toLowerCase();
  const words = filter.search.toLowerCase().split(/\s+/);
  return (!filter.group || row.groups.includes(filter.group)) && words.every((word) => searched.includes(word));
}

/**
 * @param {Listing} listing
 * @param {Filter} filter
 * @param {Row[]} rows
 * @param {() => void} redraw
 * @returns {HTMLElement}
 */
function toolbar(listing, filter, rows, redraw) {
  const label = `Search ${listing.noun}`;
  const search = element("input", { id: "search", type: "search", placeholder: label, "aria-label": label, value: filter.search });
  const order = element("select", { id: "order" }, ...listing.orders.map((name) => element("option", {}, name)));
  order.value = filter.order;
  const groups = element("fieldset", { "aria-label": `Filter ${listing.noun}` });
  for (const group of ["", ...listing.groups]) {
    const count = rows.filter((row) => !group || row.groups.includes(group)).length;
    const choice = element("input", { type: "radio", name: "group", value: group });
    choice.checked = group === filter.group;
    const name = group.toLowerCase() || "all";
    if (count || choice.checked) groups.append(element("label", {}, choice, `${name} ${count}`));
  }
  const sort = listing.orders.length > 0 && element("label", { class: "sort" }, "Sort by", order);
  const bar = element("div", { class: "toolbar" }, search, sort, groups);
  bar.addEventListener("input", () => {
    const group = groups.querySelector(":checked")?.getAttribute("value") ?? "";
    Object.assign(filter, { search: search.value, order: order.value, group });
    redraw();
  });
  return bar;
}

/**
 * @param {Dossier} shown
 * @param {Listing} listing
 * @param {Filter} filter
 * @returns {HTMLElement}
 */
function listAndDetail(shown, listing, filter) {
  const list = element("nav", { class: "list", "aria-label": listing.noun });
  const detail = element("article", { class: "detail", tabindex: "0", "aria-label": "Detail" });
  const all = listing.rows(shown, filter.order);
  const wanted = all.find((row) => row.id === place().id);
  // A link to an item wins over a filter that would hide it.
  if (wanted && !passes(wanted, filter)) Object.assign(filter, { search: "", group: "" });

  /** @type {(row: Row, link: HTMLElement) => void} */
  const select = (row, link) => {
    list.querySelector("[aria-current]")?.setAttribute("tabindex", "-1");
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.setAttribute("aria-current", "true");
    link.setAttribute("tabindex", "0");
    history.replaceState(null, "", address(place().tab, row.id));
    detail.replaceChildren(...row.detail());
    detail.scrollTop = 0;
  };
  const redraw = () => {
    const rows = listing.rows(shown, filter.order).filter((row) => passes(row, filter));
    const selected = rows.find((row) => row.id === place().id) ?? rows[0];
    list.replaceChildren();
    detail.replaceChildren();
    for (const row of rows) {
      const link = element("button", { type: "button", tabindex: "-1" }, ...row.summary());
      link.addEventListener("click", () => select(row, link));
      list.append(link);
      if (row === selected) select(row, link);
    }
    if (!selected) list.append(element("p", { class: "empty" }, `No ${listing.noun}${all.length ? " match" : ""}.`));
  };
  redraw();
  return element("div", { class: "split" }, element("div", { class: "side" }, toolbar(listing, filter, all, redraw), list), detail);
}

/** @returns {void} */
function draw() {
  const shown = dossier;
  if (!shown) return;
  const { tab } = place();
  const tabs = TABS.map((name) => {
    const count = LISTS.get(name)?.listing.rows(shown, "").length;
    const link = element("a", { href: `#${name}` }, name, count !== undefined && element("span", {}, String(count)));
    if (name === tab) link.setAttribute("aria-current", "page");
    return link;
  });
  byId("tabs").replaceChildren(...tabs);
  byId("headline").textContent = shown.overview.headline;
  const list = LISTS.get(tab);
  byId("view").replaceChildren(list ? listAndDetail(shown, list.listing, list.filter) : overview(shown));
  document.querySelector(".list [aria-current]")?.scrollIntoView({ block: "nearest" });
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

/** @returns {Promise<void>} */
async function load() {
  if (loading) return;
  loading = true;
  byId("status").textContent = "Reading…";
  try {
    const [name, json] = await Promise.all([read("/name"), read("/dossier.json")]);
    /** @type {Dossier} */
    const fresh = JSON.parse(json);
    // An unchanged dossier is not redrawn, which keeps the scroll position and the focus.
    const same = JSON.stringify({ ...dossier, captured_at: fresh.captured_at }) === JSON.stringify(fresh);
    dossier = fresh;
    byId("name").textContent = name;
    document.title = `${name} · Recovery`;
    byId("failure").hidden = true;
    if (!same) draw();
  } catch (failure) {
    byId("failure").textContent = failure instanceof Error ? failure.message : String(failure);
    byId("failure").hidden = false;
  }
  byId("status").textContent = dossier ? `Captured ${new Date(dossier.captured_at).toLocaleTimeString()}` : "";
  loading = false;
}

/**
 * @param {number} step
 * @returns {void}
 */
function move(step) {
  const stops = [...document.querySelectorAll(".list button, .overview a")];
  const from = stops.findIndex((stop) => stop.matches("[aria-current], .overview :focus"));
  const target = stops[Math.max(0, Math.min(stops.length - 1, from + step))];
  if (target instanceof HTMLElement) target.focus();
  if (target instanceof HTMLButtonElement) target.click();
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
  if (!LISTS.has(place().tab)) {
    history.pushState(null, "", "#claims");
    draw();
  }
  document.getElementById("search")?.focus();
}

const keysDialog = /** @type {HTMLDialogElement} */ (byId("keys"));

/** @type {{ keys: string[], does: string, run: (key: string) => unknown }[]} */
const BINDINGS = [
  { keys: ["1", "2", "3", "4"], does: "Switch view", run: (key) => (location.hash = TABS[Number(key) - 1] ?? "") },
  { keys: ["j", "k"], does: "Next or previous item", run: (key) => move(key === "j" ? 1 : -1) },
  { keys: ["g", "G"], does: "First or last item", run: (key) => move(key === "g" ? -Infinity : Infinity) },
  { keys: ["/"], does: "Search; Enter returns to the list", run: search },
  { keys: ["r"], does: "Read the repository again", run: load },
  { keys: ["t"], does: "Light or dark", run: switchTheme },
  { keys: ["?"], does: "These keys", run: () => keysDialog.showModal() },
];

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || keysDialog.open) return;
  const within = (/** @type {string} */ selector) => event.target instanceof Element && event.target.closest(selector);
  const arrow = ["ArrowUp", "ArrowDown"].indexOf(event.key);
  const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
  if (arrow >= 0 && within(".list, #search")) move(arrow ? 1 : -1);
  else if (event.key === "Enter" && within("#search")) move(0);
  else if (binding && !within("#search, select")) binding.run(event.key);
  else return;
  event.preventDefault();
}

for (const { keys, does } of BINDINGS) {
  byId("key-list").append(element("dt", {}, ...keys.map((key) => element("kbd", {}, key))), element("dd", {}, does));
}
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
byId("refresh").addEventListener("click", load);
byId("theme").addEventListener("click", switchTheme);
byId("help").addEventListener("click", () => keysDialog.showModal());
byId("close-keys").addEventListener("click", () => keysDialog.close());
addEventListener("keydown", onKey);
addEventListener("hashchange", draw);
addEventListener("focus", load);
await load();
