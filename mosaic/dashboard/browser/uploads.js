// Sends a visitor's files in pieces, one upload after another. Each answer says how much has
// arrived, so a lost piece is simply sent again.

import { parameter } from "../../views/browser/address.js";
import { go, server } from "../../views/browser/controls.js";
import { keep } from "../../views/browser/storage.js";
import { say, sayUntilClosed, unsay } from "./status.js";

const PIECE = 384 * 1024;
export const transfers = [];

const nameOf = (file) => file.webkitRelativePath || file.name;

export function addTransfer(files, purpose, view) {
  transfers.push({ id: String(Math.random()), purpose, view, files, answer: null, piece: "" });
  sayProgress();
}

// What the server must hear next of the first upload, if there is one.
export function nextPiece() {
  if (!transfers.length) return null;
  const { id, purpose, view, files, answer, piece } = transfers[0];
  if (!answer) return { id, purpose, view, files: files.map((file) => [nameOf(file), file.size]) };
  return { id, offset: answer.received, piece };
}

export async function followUpload(answer) {
  const transfer = transfers[0];
  if (!transfer || answer?.id !== transfer.id) return;
  if (answer.outcome) return finish(transfer, answer.outcome);
  try {
    const whole = new Blob(answer.wanted?.map((place) => transfer.files[place]));
    const piece = await base64Of(whole.slice(answer.received, answer.received + PIECE));
    // A server that has started afresh knows nothing of it, so it is sent again from the start.
    Object.assign(transfer, { answer: answer.wanted ? answer : null, piece, size: whole.size });
    sayProgress();
  } catch {
    finish(transfer, { message: `These files could not be read, so nothing was uploaded: ${missing(transfer)}.` });
  }
}

function finish(transfer, { message, edits = {}, changes }) {
  if (transfer !== transfers[0]) return;
  transfers.shift();
  keep(edits);
  sayProgress();
  const ready = `${nameOf(transfer.files[0])} has been read.`;
  const show = () => {
    unsay("uploaded");
    go(changes);
  };
  // A visitor who has chosen other data meanwhile stays with it.
  const hasMovedOn = parameter("data") !== (transfer.view.parameters.data ?? parameter("data"));
  if (changes && hasMovedOn) say("uploaded", ready, { "Show it": show, Close: () => unsay("uploaded") });
  else if (changes) show();
  if (changes && !hasMovedOn) for (const next of transfers) next.view.parameters.data = changes.data;
  if (message) sayUntilClosed("uploaded", message);
  server.changed();
}

function sayProgress() {
  const [transfer] = transfers;
  if (!transfer) return unsay("upload");
  const { answer, files, size } = transfer;
  const buttons = { Cancel: () => finish(transfer, {}) };
  if (answer?.progress) say("upload", answer.progress.doing, buttons, answer.progress.done);
  else say("upload", `Sending ${nameOf(files[0])}`, buttons, answer && size ? answer.received / size : 0);
}

export function sayHeldUp(tryAgain) {
  const [transfer] = transfers;
  if (!transfer || transfer.answer?.progress) return;
  const text = `The upload is held up, and nothing is read until it is whole. Still to arrive: ${missing(transfer)}.`;
  say("upload", text, { "Try again": tryAgain, Cancel: () => finish(transfer, {}) });
}

function missing({ files, answer }) {
  let end = 0;
  const wanted = answer ? answer.wanted.map((place) => files[place]) : files;
  const names = wanted.filter((file) => (end += file.size) > (answer?.received ?? 0)).map(nameOf);
  return `${names.slice(0, 6).join(", ")}${names.length > 6 ? ` and ${names.length - 6} more` : ""}`;
}

const base64Of = (blob) =>
  new Promise((loaded, failed) => {
    const reader = Object.assign(new FileReader(), { onerror: failed });
    reader.onload = () => loaded(reader.result.split(",").slice(1).pop() ?? "");
    reader.readAsDataURL(blob);
  });
