// Talking to the server, and what the views know of it.

import { queryOf } from "./address.js";

export async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const request = body ? { method, headers, body: JSON.stringify(body) } : { method };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Is wsddb serve still running?");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  // A proxy's own errors are not JSON.
  const message = answer?.detail ?? `The server answered ${response.status} ${response.statusText}`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = (path, query = {}) => call("GET", `${path}?${queryOf(query)}`);

/** Gives a function that passes a promise on, but as null if a later one was given meanwhile. */
export function latestOnly() {
  let latest = 0;
  return async (promise) => {
    const mine = ++latest;
    try {
      const answer = await promise;
      return mine === latest ? answer : null;
    } catch (error) {
      if (mine === latest) throw error;
      return null;
    }
  };
}

/** Fires "change" when the status or the lessons turn out to have changed. */
export const server = Object.assign(new EventTarget(), { status: null, lessons: [] });

const otherTabs = new BroadcastChannel(location.pathname);
const latestState = latestOnly();

export async function refresh() {
  const state = await latestState(Promise.all([get("status"), get("lessons")]));
  if (!state || JSON.stringify(state) === JSON.stringify([server.status, server.lessons])) return;
  [server.status, server.lessons] = state;
  server.dispatchEvent(new Event("change"));
}

/** A call that changes the database. Even one that fails may show that this tab was behind. */
export async function write(...request) {
  try {
    return await call(...request);
  } finally {
    otherTabs.postMessage("changed");
    await refreshQuietly();
  }
}

const refreshQuietly = () => server.status && refresh().catch(() => {});

otherTabs.addEventListener("message", refreshQuietly);
addEventListener("focus", refreshQuietly); // the command line may have taught meanwhile
