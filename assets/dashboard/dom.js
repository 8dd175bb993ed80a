// Elements are built from nodes and strings, never from markup, so repository text stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string | false)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== false));
  return made;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * A sentence, with what stands in backticks set as code.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function prose(text) {
  const parts = text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", {}, part) : part));
  return element("span", { class: "prose" }, ...parts);
}

/**
 * @param {string} label
 * @returns {HTMLElement}
 */
export function badge(label) {
  return element("span", { class: "badge", "data-label": label.toLowerCase() }, label);
}

/**
 * @param {string} view
 * @param {string} id
 * @returns {string}
 */
export function address(view, id) {
  return `#${view}/${encodeURIComponent(id)}`;
}
