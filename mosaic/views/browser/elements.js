// Makes the page's elements match some nodes. Text stays text. An element that can stay is never
// replaced or moved, so that it keeps the focus and any click that is under way.

const identityOf = (node) => (typeof node === "string" ? "#text" : `${node.tag}.${node.class} ${node.key ?? ""}`);

// `fill` is given each element and its node, and sees to all that is particular to MOSAIC.
export function patch(parent, children, fill) {
  const nodes = children.filter(Boolean);
  const stillToCome = nodes.map(identityOf);
  let next = parent.firstChild;
  for (const node of nodes) {
    while (next && !stillToCome.includes(next.identity)) next = discard(next);
    const identity = stillToCome.shift();
    let element = next;
    if (next?.identity === identity) next = next.nextSibling;
    else element = parent.insertBefore(create(node, identity), next);
    if (typeof node !== "string") fill(element, node);
    else if (element.data !== node) element.data = node;
  }
  while (next) next = discard(next);
}

function create(node, identity) {
  if (typeof node === "string") return Object.assign(new Text(), { identity });
  const element = Object.assign(document.createElement(node.tag), { identity });
  if (node.class) element.className = node.class;
  return element;
}

// Returns the element after it.
function discard(element) {
  const next = element.nextSibling;
  for (const plot of element.querySelectorAll?.(".js-plotly-plot") ?? []) Plotly.purge(plot);
  element.remove();
  return next;
}

// An attribute whose value is null is removed.
export function setAttributes(element, attributes) {
  for (const name of Object.keys({ ...element.given, ...attributes })) {
    const value = attributes[name] ?? null;
    if (value === (element.given?.[name] ?? null)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  element.given = attributes;
}
