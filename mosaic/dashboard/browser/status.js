// The box at the foot of the screen, which says what is under way and what came of it.

import { patch, setAttributes } from "../../views/browser/elements.js";

export const statusBox = Object.assign(document.createElement("div"), { className: "mosaic mosaic-status", role: "alert" });
const lines = new Map();

// Each line has a name, and a later line of that name replaces it. `buttons` maps labels to actions.
export function say(name, text, buttons = {}, done = undefined) {
  const bar = done !== undefined && { tag: "progress", attributes: { value: String(done) }, children: [] };
  const actions = Object.entries(buttons).map(([label, does]) => ({ tag: "button", key: label, does, children: [label] }));
  lines.set(name, { tag: "div", key: name, children: [{ tag: "span", children: [text] }, bar, ...actions] });
  drawStatus();
}

export function sayUntilClosed(name, text) {
  say(name, text, { Close: () => unsay(name) });
}

export function unsay(name) {
  if (lines.delete(name)) drawStatus();
}

function drawStatus() {
  const fillLine = (element, node) => {
    element.node = node;
    setAttributes(element, node.attributes ?? {});
    patch(element, node.children, fillLine);
  };
  patch(statusBox, [...lines.values()], fillLine);
}
