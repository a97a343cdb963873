// Talking to the server, and what the views know of it.

export async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const request = body ? { method, headers, body: JSON.stringify(body) } : { method };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Is wsddb serve still running?");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw new Error(answer?.detail ?? `${response.status} ${response.statusText}`);
}

/** A `call` whose answer is null if a later call has been made meanwhile. */
export function latestOnly() {
  let latest = 0;
  return async (...request) => {
    const mine = ++latest;
    const answer = await call(...request);
    return mine === latest ? answer : null;
  };
}

/** Fires "change" when the status and the lessons have been read again. */
export const server = Object.assign(new EventTarget(), { status: null, lessons: [] });

export async function refresh() {
  [server.status, server.lessons] = await Promise.all([call("GET", "status"), call("GET", "lessons")]);
  server.dispatchEvent(new Event("change"));
}
