// The address is the one place where the view is kept, and only the browser writes it.

export const parameters = () => Object.fromEntries(new URLSearchParams(location.search));
export const parameter = (key) => parameters()[key] ?? null;
export const pageName = () => location.pathname.split("/").pop();

// The address with some parameters changed, and perhaps on another page. Null removes a parameter.
export function addressWith(changes, page) {
  const url = new URL(page === undefined ? location.href : `${page}${location.search}`, location.href);
  url.hash = "";
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) url.searchParams.delete(key);
    else url.searchParams.set(key, value);
  }
  return url.href;
}

// Some of the address as a query of its own. Each key comes with what stands in if it is absent.
export function queryOf(standIns) {
  const pairs = Object.entries(standIns).map(([key, standIn]) => [key, parameter(key) ?? standIn]);
  return String(new URLSearchParams(pairs.filter(([, value]) => value !== null)));
}
