// Every number and sentence was worked out in Python, for each position of the sliders.
// mosaic/plotting/live.py describes the look-ups that pick one out.

// A copy with every look-up made. `positionOf` gives the number of the stop that a slider is at.
// What holds no look-up is shared and not copied, so it is quick to see that it is unchanged.
export function resolve(value, positionOf) {
  if (value === null || typeof value !== "object") return value;
  if (value.$by) {
    let index = 0;
    for (const [key, size] of Object.entries(value.$by)) {
      index = index * size + Math.min(positionOf(key), size - 1);
    }
    return resolve(value.values[index], positionOf);
  }
  if (value.$join) return value.$join.map((part) => resolve(part, positionOf)).join("");
  if (value.$flat) return resolve(value.$flat, positionOf).flat();
  if (Array.isArray(value)) {
    const items = value.map((item) => resolve(item, positionOf));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  const entries = Object.entries(value).map(([key, item]) => [key, resolve(item, positionOf)]);
  return entries.every(([key, item]) => item === value[key]) ? value : Object.fromEntries(entries);
}

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

// The reverse of `pack` in mosaic/views/document.py.
export function unpack(packed) {
  const stream = new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
