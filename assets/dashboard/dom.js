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
 * Makes the children of `parent` equal to `wanted`, and keeps the nodes that it can, since focus, scrolling and
 * selected text live in them. A node is known by its `data-key`, or else by its place among those of its name.
 * @param {Node} parent
 * @param {Node[]} wanted
 * @returns {void}
 */
export function update(parent, wanted) {
  const present = byKey([...parent.childNodes]);
  const nodes = [...byKey(wanted)].map(([key, node]) => {
    const kept = present.get(key);
    present.delete(key);
    if (kept && !kept.isEqualNode(node)) assimilate(kept, node);
    return kept ?? node;
  });
  for (const node of present.values()) parent.removeChild(node);
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node[]} nodes
 * @returns {Map<string, Node>}
 */
function byKey(nodes) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return new Map(
    nodes.map((node) => {
      const name = `${node.nodeName} ${node instanceof HTMLElement ? node.dataset.key : ""}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return [`${seen.get(name)} ${name}`, node];
    }),
  );
}

/**
 * @param {Node} kept
 * @param {Node} model
 * @returns {void}
 */
function assimilate(kept, model) {
  if (!(kept instanceof Element && model instanceof Element)) {
    kept.nodeValue = model.nodeValue;
    return;
  }
  for (const name of kept.getAttributeNames()) if (!model.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of model.attributes) kept.setAttribute(name, value);
  update(kept, [...model.childNodes]);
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
