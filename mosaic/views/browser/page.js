// Draws what the views describe. A control shows the visitor's last choice at once, whether or not
// the server has yet drawn the view that goes with it.

import { addressWith, pageName, parameter, parameters } from "./address.js";
import { drawChart } from "./charts.js";
import { patch, setAttributes } from "./elements.js";
import { resolve } from "./lookups.js";
import { kept } from "./storage.js";

export const page = {
  root: Object.assign(document.createElement("div"), { className: "mosaic" }),
  side: null, // the sidebar's part
  parts: [],
  sliders: {}, // for each key, its stops, the one that was drawn, and perhaps its default
  drawnFor: { page: pageName(), parameters: {}, kept: {} },
  held: {}, // the positions of sliders that have not yet been let go
  player: 0,
};
const WIDE = matchMedia("(min-width: 801px)");
let font, keptNow;

export function show(side, parts, drawnFor) {
  Object.assign(page, { side, parts, drawnFor });
  page.sliders = Object.assign({}, ...parts.map((part) => part.controls));
  redraw();
}

// A slider is where it is being held, or else where the address says, or else where it was drawn.
export function position(key) {
  const [stops, drawn, usual] = page.sliders[key] ?? [[], ""];
  const given = stops.indexOf(parameter(key) ?? (hasChanged(key) ? usual : drawn));
  return page.held[key] ?? (given < 0 ? Math.max(stops.indexOf(drawn), 0) : given);
}

const hasChanged = (key) => parameter(key) !== (page.drawnFor.parameters[key] ?? null);
const hasBeenEdited = (key) => keptNow[key] !== page.drawnFor.kept[key];

// The last choice for a parameter: the address's if that is newer than the drawing.
export function lastChoice(key, drawn) {
  return hasChanged(key) ? (parameter(key) ?? drawn) : drawn;
}

// With `moving`, only a slider has moved, so only the parts that follow sliders are drawn.
export function redraw(moving = false) {
  if (!moving) {
    const { color, fontFamily } = getComputedStyle(page.root);
    [font, keptNow] = [{ color, family: fontFamily }, kept()];
  }
  const positions = {};
  const positionOf = (key) => (positions[key] ??= position(key));
  const asNode = (part, key) => ({ tag: "div", class: "part", key, part });
  const fillFrame = (element, { part, children }) => {
    if (!part) patch(element, children, fillFrame);
    else if (part.live || !moving) patch(element, resolve(part.nodes, positionOf), fill);
  };
  const main = page.parts.map((part, at) => asNode(part, page.parts.length - 1 === at ? "last" : at));
  const frame = [page.side && { tag: "aside", children: [asNode(page.side)] }, { tag: "main", children: main }];
  patch(page.root, frame, fillFrame);
  page.root.dataset.behind = whatIsBehind();
}

// The style sheet dims whatever is not yet of the view that was chosen.
function whatIsBehind() {
  const keys = Object.keys({ ...parameters(), ...page.drawnFor.parameters }).filter(hasChanged);
  if (page.drawnFor.page !== pageName() || keys.some((key) => !(key in page.sliders))) return "all";
  return keys.length || Object.keys(page.held).length ? "words" : "";
}

function fill(element, node) {
  const isNew = !element.node;
  element.node = node;
  setAttributes(element, { ...node.attributes, ...attributesNow(node) });
  if (node.chart) drawChart(element, node.chart, font, Object.keys(page.held).length > 0);
  else patch(element, node.plays && page.player ? ["Pause"] : node.children, fill);
  if (node.slider) element.value = position(node.slider);
  if (node.field || node.keeps) fillField(element, node);
  if (node.opensIfWide && isNew) element.open = WIDE.matches;
  if (node.comesIntoView && isNew) requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
}

function attributesNow(node) {
  const attributes = {};
  if (node.tag === "a" && node.go) attributes.href = addressWith(node.go, node.page);
  if (node.tab) attributes["aria-current"] = node.tab.includes(pageName()) ? "page" : null;
  if (node.plays) attributes["aria-pressed"] = String(Boolean(page.player));
  if (node.slider) attributes["aria-valuetext"] = page.sliders[node.slider]?.[0][position(node.slider)];
  if (node.option) attributes["aria-pressed"] = String(lastChoice(node.option.key, node.option.drawn) === node.option.value);
  if (node.switches) attributes["aria-pressed"] = String(lastChoice(node.switches.key, node.switches.drawn) !== node.switches.off);
  // What was drawn for one child must not be used for the next.
  if (node.needs) attributes.disabled = node.needs.some(hasChanged) ? "" : null;
  if (node.waits) attributes.disabled = Object.keys(keptNow).some(hasBeenEdited) ? "" : null;
  return attributes;
}

function fillField(element, node) {
  const isEdited = node.keeps ? hasBeenEdited(node.keeps) : hasChanged(node.field);
  if (node.tag === "select") {
    const chosen = node.keeps ? keptNow[node.keeps] : parameter(node.field);
    const isOffered = node.children.some((option) => option.attributes.value === chosen);
    const value = isEdited && isOffered ? chosen : node.value;
    if (element.committed !== value || element.value !== value) element.value = element.committed = value;
    return;
  }
  const isBeingTyped = element === document.activeElement && element.value !== element.committed;
  if (element.committed === undefined || !(isEdited || isBeingTyped)) {
    if (element.value !== node.value) element.value = node.value;
    element.committed = node.value;
  }
}
