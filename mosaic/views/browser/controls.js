// What the visitor does. Each action writes the address or the storage at once, and then says so.

import { addressWith, parameter, queryOf } from "./address.js";
import { changesAt, saveImage } from "./charts.js";
import { lastChoice, page, position, redraw } from "./page.js";
import { forget, keep, kept } from "./storage.js";

const PLAY_SECONDS = 6;
const EARLIER_VALUES = 8;
const TYPING_PAUSE = 400; // milliseconds

// Whoever draws the views fills these in. A page with no server needs none of them.
export const server = { changed() {}, request() {}, upload() {} };
let nextFrame = 0, isKeyDown = false, pressed = null, typingTimer = 0;

// Whatever is held or playing is let go where it is, as part of the same step in the history.
export function go(changes = {}, toPage = undefined) {
  const held = Object.entries(page.held).filter(([key]) => key in page.sliders);
  const stops = Object.fromEntries(held.map(([key, at]) => [key, page.sliders[key][0][at]]));
  const address = addressWith({ ...stops, ...changes }, toPage);
  letGo();
  if (address !== location.href) {
    history.pushState({}, "", address);
    server.changed();
  }
  redraw();
  if (toPage) page.root.querySelector("nav")?.scrollIntoView({ block: "end" });
}

function letGo() {
  clearInterval(page.player);
  Object.assign(page, { player: 0, held: {} });
}

function hold(key, at) {
  page.held[key] = at;
  nextFrame ||= requestAnimationFrame(() => {
    nextFrame = 0;
    redraw(true);
  });
}

function play(key) {
  const last = page.sliders[key][0].length - 1;
  hold(key, position(key) < last ? position(key) : 0);
  const step = () => (page.held[key] < last ? hold(key, page.held[key] + 1) : go());
  page.player = setInterval(step, (1000 * PLAY_SECONDS) / last);
}

function edit(edits) {
  keep(edits);
  server.changed();
}

// What was typed goes with the values before it, so that a mistake does not cost the last good one.
function commit(field) {
  const { node, value } = field;
  if (value === field.committed && node.tag !== "select") return;
  const key = node.keeps ?? node.field;
  const stored = node.keeps ? kept() : {};
  const read = (name) => (node.keeps ? stored[name] : parameter(name)) ?? null;
  const earlier = [read(key) ?? field.committed, ...(read(`${key}-was`)?.split("\n") ?? [])];
  const changes = { [key]: value, [`${key}-was`]: node.checked ? earlier.slice(0, EARLIER_VALUES).join("\n") : null };
  field.committed = value;
  if (node.keeps) edit({ ...node.alsoKeeps, ...changes });
  const option = node.tag === "select" ? field.selectedOptions[0].node : {};
  go({ ...node.also, ...option.also, ...(node.keeps ? {} : changes) });
}

// On a phone, a tap on a button does not take the focus from a field.
function commitTyping() {
  const field = document.activeElement;
  if (field?.node?.typed) commit(field);
}

// A switch that is turned on again goes back to the value that it had.
function flip({ key, off, drawn, usual }) {
  const now = lastChoice(key, drawn);
  const remembered = `${key}-on`;
  go(now === off ? { [key]: parameter(remembered) ?? usual, [remembered]: null } : { [key]: off, [remembered]: now });
}

function onClick(event) {
  const element = event.target.closest(".mosaic :is(a, button)");
  const node = element?.node;
  if (!node || (node.tag === "a" && (!node.go || event.ctrlKey || event.metaKey || event.shiftKey))) return;
  event.preventDefault();
  commitTyping();
  if (node.plays && !page.player) return play(node.plays);
  go();
  if (node.forgets) forget(node.forgets);
  if (node.forgets || node.edits) edit(node.edits ?? {});
  if (node.go) go(node.go, node.page);
  if (node.copies) go({ [node.copies.to]: queryOf(node.copies.from) });
  if (node.switches) flip(node.switches);
  if (node.asks) server.request(node.asks);
  if (node.saves) saveImage(element.closest("figure").querySelector(".plot").node.chart);
  if (node.does) node.does();
}

function onInput({ target }) {
  const node = target.node ?? {};
  if (node.slider) {
    clearInterval(page.player);
    page.player = 0;
    hold(node.slider, Number(target.value));
  }
  if (node.followsTyping) {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => target.isConnected && commit(target), TYPING_PAUSE);
  }
}

function onChange({ target }) {
  const node = target.node ?? {};
  if (node.slider && !isKeyDown) go();
  if (node.field || node.keeps) commit(target);
  if (node.uploads) {
    server.upload([...target.files], node.uploads);
    target.value = "";
  }
}

export function listen() {
  const on = (name, handle) => addEventListener(name, handle, true);
  on("click", onClick);
  on("input", onInput);
  on("change", onChange);
  on("popstate", (event) => {
    event.stopImmediatePropagation(); // Streamlit has no part in the address
    letGo();
    server.changed();
    redraw();
  });
  // A held key changes a slider again and again, but it is let go only once.
  on("keydown", ({ target }) => {
    isKeyDown = Boolean(target.node?.slider);
  });
  for (const name of ["keyup", "blur", "pointerup", "pointercancel"]) {
    on(name, ({ target }) => {
      isKeyDown = false;
      if (target.node?.slider in page.held && !page.player) go();
    });
  }
  // Plotly's own clicks miss small marks, and by touch they are a tap behind.
  on("pointerdown", (event) => {
    pressed = { plot: event.target.closest(".mosaic .plot"), x: event.clientX, y: event.clientY };
  });
  on("pointerup", (event) => {
    if (!pressed?.plot || event.button || Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) >= 8) return;
    const changes = changesAt(pressed.plot, event);
    if (Object.keys(changes).length) go(changes);
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => setTimeout(redraw, 100));
}
