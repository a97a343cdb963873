// The address names the view: #view/word/pos/corpus?other=settings.

/** People type a bare % into an address, which `decodeURIComponent` refuses. */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function readAddress() {
  const [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const [view, ...parts] = path.split("/").map(decode);
  return { view, parts, settings: Object.fromEntries(new URLSearchParams(query)) };
}

/** Empty values are left out, and a list is given an item at a time. */
export const queryOf = (settings) => String(new URLSearchParams(Object.entries(settings)
  .flatMap(([name, value]) => [value].flat().filter((v) => v || v === 0).map((v) => [name, v]))));

export function addressOf(view, parts = [], settings = {}) {
  const path = [view, ...parts.map((part) => encodeURIComponent((part ?? "").toWellFormed()))].join("/");
  const query = queryOf(settings);
  return `#${path.replace(/\/+$/, "")}${query && `?${query}`}`;
}

/** Shows an address, even if it is the present one, so that what failed can be tried again. */
export function go(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  reload();
}

export const reload = () => dispatchEvent(new Event("hashchange"));

/** Names what is already on show, with no new step for Back. Its tab then leads here. */
export function rename(address) {
  const view = address.match(/\w+/)[0];
  document.querySelector(`nav [data-view=${view}]`).hash = address;
  if (!document.getElementById(`view-${view}`).hidden) history.replaceState(null, "", address);
}
