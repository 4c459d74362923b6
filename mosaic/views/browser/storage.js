// Corrections and choices are kept in the browser, each under a key of its own. So an edit in one
// tab never writes over another tab's. mosaic/views/kept.py says what the keys mean.

const OURS = "mosaic-";
const unstored = new Map(); // edits that the browser refused, which last as long as the tab

export const storageFailed = () => unstored.size > 0;

export function kept() {
  const entries = new Map([...storedEntries(), ...unstored]);
  return Object.fromEntries([...entries].filter(([key, value]) => key.startsWith(OURS) && value !== null));
}

function storedEntries() {
  try {
    return Object.entries(localStorage);
  } catch {
    return [];
  }
}

// Null removes a key.
export function keep(edits) {
  for (const [key, value] of Object.entries(edits)) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      unstored.delete(key);
    } catch {
      unstored.set(key, value);
    }
  }
}

export function forget(prefixes) {
  const keys = Object.keys(kept()).filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
  keep(Object.fromEntries(keys.map((key) => [key, null])));
}
