// A searchable list beside the detail of its selected row. It outlives each dossier, and keeps the reader's place.

import { address, element, update } from "./dom.js";

/** @import { Dossier, Listing, Row, View } from "./dossier.js" */

/**
 * The row that `former` has become, or else the one that stands where it stood.
 * @param {Row} former
 * @param {Row[]} before
 * @param {Row[]} after
 * @returns {Row | undefined}
 */
function successor(former, before, after) {
  const known = new Set(before.map((row) => row.id));
  const arrivals = after.filter((row) => !known.has(row.id));
  const likes = former.likeness.map((key, rank) => arrivals.find((row) => row.likeness[rank] === key));
  const same = after.find((row) => row.id === former.id);
  return same ?? likes.find(Boolean) ?? after[before.indexOf(former)] ?? after.at(-1);
}

/** @implements {View} */
export class ListView {
  #tab;
  #listing;
  #search;
  #order;
  #groups;
  #list;
  #detail = element("article", { class: "detail", tabindex: "0", "aria-label": "Detail" });
  /** A kind, an area or a freshness; "" is all. */
  #group = "";
  /** @type {Dossier | undefined} */
  #dossier;
  /** @type {Row[]} */
  #rows = [];
  /** @type {Row | undefined} */
  #selected;

  /**
   * @param {string} tab
   * @param {Listing} listing
   */
  constructor(tab, listing) {
    const label = `Search ${listing.noun}`;
    this.#tab = tab;
    this.#listing = listing;
    this.#search = element("input", { id: "search", type: "search", placeholder: label, "aria-label": label });
    this.#order = element("select", {}, ...listing.orders.map((name) => element("option", {}, name)));
    this.#groups = element("fieldset", { "aria-label": `Filter ${listing.noun}` });
    this.#list = element("nav", { class: "list", "aria-label": listing.noun });
    const sort = listing.orders.length > 0 && element("label", { class: "sort" }, "Sort by", this.#order);
    const toolbar = element("div", { class: "toolbar" }, this.#search, sort, this.#groups);
    this.root = element("div", { class: "split" }, element("div", { class: "side" }, toolbar, this.#list), this.#detail);

    toolbar.addEventListener("input", () => {
      this.#group = this.#groups.querySelector(":checked")?.getAttribute("value") ?? "";
      this.#choose(this.#selected?.id);
    });
    this.#list.addEventListener("click", ({ target }) => {
      const id = target instanceof Element && target.closest("button")?.dataset.key;
      if (id) this.#choose(id);
    });
  }

  /** @type {View["count"]} */
  count(dossier) {
    return this.#listing.rows(dossier, "").length;
  }

  /** @type {View["open"]} */
  open(dossier, id) {
    this.#take(dossier);
    const wanted = this.#all().find((row) => row.id === id);
    // A link to an item wins over a filter that would hide it.
    if (wanted && !this.#passes(wanted)) [this.#search.value, this.#group] = ["", ""];
    this.#choose(wanted?.id ?? this.#selected?.id);
  }

  /** @type {View["follow"]} */
  follow(dossier) {
    this.#take(dossier);
    this.#draw();
  }

  /** @type {View["focus"]} */
  focus() {
    (this.#current() ?? this.#detail).focus({ preventScroll: true });
  }

  /** @type {View["move"]} */
  move(step) {
    const from = this.#rows.findIndex((row) => row === this.#selected);
    this.#choose(this.#rows[Math.max(0, Math.min(this.#rows.length - 1, from + step))]?.id);
    this.focus();
  }

  /** @returns {void} */
  startSearch() {
    this.#search.focus();
  }

  /** @returns {void} */
  clearSearch() {
    this.#search.value = "";
    this.#choose(this.#selected?.id);
  }

  /**
   * @param {Dossier} dossier
   * @returns {void}
   */
  #take(dossier) {
    const before = this.#rows;
    this.#dossier = dossier;
    this.#filter();
    this.#selected = this.#selected ? successor(this.#selected, before, this.#rows) : this.#rows[0];
  }

  /** @returns {Row[]} */
  #all() {
    return this.#dossier ? this.#listing.rows(this.#dossier, this.#order.value) : [];
  }

  /**
   * @param {Row} row
   * @returns {boolean}
   */
  #passes(row) {
    const searched = row.searched.toLowerCase();
    const words = this.#search.value.toLowerCase().split(/\s+/);
    return (!this.#group || row.groups.includes(this.#group)) && words.every((word) => searched.includes(word));
  }

  /** @returns {void} */
  #filter() {
    this.#rows = this.#all().filter((row) => this.#passes(row));
  }

  /** @returns {HTMLElement | null} */
  #current() {
    return this.#list.querySelector("[aria-current]");
  }

  /**
   * Selects the row, or the first if the filter hides it.
   * @param {string | undefined} id
   * @returns {void}
   */
  #choose(id) {
    const former = this.#selected?.id;
    this.#filter();
    this.#selected = this.#rows.find((row) => row.id === id) ?? this.#rows[0];
    this.#draw();
    if (this.#selected?.id !== former) this.#detail.scrollTop = 0;
    this.#current()?.scrollIntoView({ block: "nearest" });
  }

  /** @returns {void} */
  #draw() {
    const all = this.#all();
    const buttons = this.#rows.map((row) => {
      const button = element("button", { type: "button", "data-key": row.id, tabindex: "-1" }, ...row.summary());
      if (row === this.#selected) Object.assign(button, { tabIndex: 0, ariaCurrent: "true" });
      return button;
    });
    const nothing = element("p", { class: "empty" }, `No ${this.#listing.noun}${all.length ? " match" : ""}.`);
    update(this.#list, buttons.length ? buttons : [nothing]);
    update(this.#detail, this.#selected?.detail() ?? []);
    this.#drawGroups(all);
    history.replaceState(null, "", this.#selected ? address(this.#tab, this.#selected.id) : `#${this.#tab}`);
  }

  /**
   * @param {Row[]} all
   * @returns {void}
   */
  #drawGroups(all) {
    const labels = ["", ...this.#listing.groups].flatMap((group) => {
      const count = all.filter((row) => !group || row.groups.includes(group)).length;
      const choice = element("input", { type: "radio", name: "group", value: group });
      const label = element("label", { "data-key": group || "all" }, choice, `${group.toLowerCase() || "all"} ${count}`);
      return count || !group || group === this.#group ? [label] : [];
    });
    update(this.#groups, labels);
    for (const choice of this.#groups.querySelectorAll("input")) choice.checked = choice.value === this.#group;
  }
}
