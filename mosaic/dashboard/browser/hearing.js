// Hands each answer to asking.js. It is a component of its own, so that only answers are sent anew.

export default function ({ data }) {
  globalThis.mosaicAnswers ??= [];
  globalThis.mosaicAnswers.push(data);
}
