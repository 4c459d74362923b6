// The browser's side of the talk with the server. Each message lists all that is still wanted: the
// view, any downloads, and the next piece of an upload. So any message can be lost, or heard twice.
// mosaic/dashboard/messages.py describes them.

import { addressWith, pageName, parameters } from "../../views/browser/address.js";
import { listen, server } from "../../views/browser/controls.js";
import { bytesOf, unpack } from "../../views/browser/lookups.js";
import { page, redraw, show } from "../../views/browser/page.js";
import { keep, kept, storageFailed } from "../../views/browser/storage.js";
import { say, sayUntilClosed, statusBox, unsay } from "./status.js";
import { addTransfer, followUpload, nextPiece, sayHeldUp, transfers } from "./uploads.js";

const FIRST_WAIT = 3000; // milliseconds
const LONGEST_WAIT = 12_000;
const KEPT_PARTS = 60;

const viewNow = () => ({ page: pageName(), parameters: parameters(), kept: kept() });
const knownParts = new Map();
let requests = [];
let wantedView = viewNow(); // null once it is drawn
let asked = { number: 0, view: wantedView }; // the server answers number 0 unasked, from the address
let wantsKept = false, retryTimer = 0, isAboutToAsk = false, send = null;
let isPressed = false, afterPress = null;

function ask(wait = FIRST_WAIT) {
  showWhetherBusy();
  if (isAboutToAsk) return;
  isAboutToAsk = true;
  queueMicrotask(() => {
    isAboutToAsk = false;
    // Corrections are sent only to a server that has transcripts to apply them to.
    const told = (item) => (item?.view && !wantsKept ? { ...item, view: { ...item.view, kept: null } } : item);
    for (const id of [...knownParts.keys()].slice(0, -KEPT_PARTS)) knownParts.delete(id);
    asked = { number: asked.number + 1, view: wantedView };
    send({ ...told(asked), has: [...knownParts.keys()], requests: requests.map(told), upload: told(nextPiece()) });
    clearTimeout(retryTimer);
    retryTimer = setTimeout(() => {
      if (wait > FIRST_WAIT) sayHeldUp(() => ask());
      ask(Math.min(2 * wait, LONGEST_WAIT));
    }, wait);
  });
}

const isAnythingWanted = () => Boolean(wantedView || requests.length || transfers.length);

function showWhetherBusy() {
  page.root.ariaBusy = String(isAnythingWanted() || Boolean(afterPress));
}

async function hear(answer) {
  wantsKept ||= answer.wantsKept;
  for (const each of answer.requests) followRequest(each);
  if (answer.number !== asked.number || asked.isAnswered) return;
  const question = Object.assign(asked, { isAnswered: true });
  clearTimeout(retryTimer);
  await followUpload(answer.upload);
  if (answer.view) await followView(answer.view, question.view);
  if (question === asked && isAnythingWanted()) ask();
  showWhetherBusy();
}

async function followView({ side, main, packed, tidy, edits, progress }, view) {
  for (const [id, text] of Object.entries(packed)) knownParts.set(id, await unpack(text));
  if (view !== wantedView) return;
  if (progress) say("view", progress.doing, { Stop: stop }, progress.done);
  else unsay("view");
  if (!progress) wantedView = null;
  if (!main) return;
  const [sidePart, ...parts] = [side, ...main].map(takePart);
  afterPress = () => {
    afterPress = null;
    keep(edits);
    history.replaceState({}, "", addressWith(tidy));
    tellHost();
    show(sidePart ?? page.side, parts, { ...view, parameters: parameters(), kept: { ...view.kept, ...edits } });
    view.isDrawn = true;
    showWhetherBusy();
  };
  // Nothing may move under a finger or a mouse button that is down, or its click would be lost.
  if (!isPressed) afterPress();
}

// The part that is used latest is forgotten last.
function takePart(id) {
  const part = knownParts.get(id);
  if (knownParts.delete(id)) knownParts.set(id, part);
  return part;
}

function stop() {
  if (!wantedView?.isDrawn) show(page.side, page.parts.slice(0, 1), page.drawnFor);
  wantedView = null;
  say("view", "You stopped this work.", { "Start again": server.changed });
  ask();
}

function followRequest({ id, progress, file, fault }) {
  const request = requests.find((each) => each.id === id);
  if (!request) return;
  const drop = () => {
    requests = requests.filter((each) => each !== request);
    unsay(id);
  };
  const cancel = () => {
    drop();
    ask();
  };
  if (progress) return say(id, `${request.label}: ${progress.doing}`, { Cancel: cancel }, progress.done);
  drop();
  if (fault) sayUntilClosed(id, `${request.label}: ${fault}`);
  if (file) saveFile(file);
}

function saveFile({ name, base64 }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(base64)]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Community Cloud shows the app in a frame, and copies its address from these messages.
function tellHost() {
  if (parent === window) return;
  parent.postMessage({ stCommVersion: 1, type: "SET_CURRENT_PAGE_NAME", currentPageName: pageName() }, "*");
  parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search }, "*");
}

function watchPresses() {
  addEventListener("pointerdown", ({ button, target }) => (isPressed = !button && !target.closest("select")), true);
  const release = () => {
    isPressed = false;
    afterPress?.();
  };
  for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
    // A tap's click comes a little after the finger is lifted.
    addEventListener(name, ({ pointerType }) => setTimeout(release, pointerType === "touch" ? 80 : 0), true);
  }
}

function loadPlotly(source) {
  const script = Object.assign(document.createElement("script"), { src: source });
  script.onload = () => redraw();
  script.onerror = () => setTimeout(loadPlotly, 1000, source);
  document.head.append(script);
}

function start({ plotly, style }) {
  document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
  loadPlotly(plotly);
  server.changed = () => {
    [wantedView, afterPress] = [viewNow(), null];
    unsay("view");
    if (storageFailed()) sayUntilClosed("storage", "This browser cannot keep your corrections, so download them.");
    ask();
  };
  server.request = (request) => {
    // A button belongs to the page that it was drawn on, even if another page is on its way.
    requests.push({ ...request, id: String(Math.random()), view: { ...viewNow(), page: page.drawnFor.page } });
    if (request.removes) server.changed();
    ask();
  };
  server.upload = (files, purpose) => {
    if (files.length) addTransfer(files, purpose, viewNow());
    ask();
  };
  listen();
  watchPresses();
  addEventListener("storage", () => wantsKept && server.changed()); // another tab's edit
  showWhetherBusy();
  retryTimer = setTimeout(ask, LONGEST_WAIT);
  // The answers come through a component of their own, which may have been mounted first.
  const early = globalThis.mosaicAnswers ?? [];
  globalThis.mosaicAnswers = { push: hear };
  early.forEach(hear);
}

export default function ({ parentElement, data, setStateValue }) {
  const isFirst = !send;
  // A state, unlike a trigger, is sent again with every run, so no other run can cut it short.
  send = (message) => setStateValue("message", message);
  if (!parentElement.contains(page.root)) parentElement.append(page.root, statusBox);
  if (isFirst) start(data);
  else redraw(); // the theme may have changed
}
