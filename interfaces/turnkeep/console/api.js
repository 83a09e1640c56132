// Requests to the API. The key lives in this tab only.

export const session = {
  get key() { return sessionStorage.getItem("turnkeep.key"); },
  set key(value) { value ? sessionStorage.setItem("turnkeep.key", value) : sessionStorage.clear(); },
  get user() { return sessionStorage.getItem("turnkeep.user") ?? ""; },
  set user(value) { sessionStorage.setItem("turnkeep.user", value); },
  caller: null,
  get isAdmin() { return this.caller.scope === "admin" && this.caller.all_users; },
};

export async function request(method, path, { body, ...query } = {}) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value].flat()) if (item !== "" && item != null) parameters.append(name, item);
  }
  const headers = { Authorization: `Bearer ${session.key}`, "Content-Type": "application/json" };
  const sent = body instanceof Blob || body === undefined ? body : JSON.stringify(body);
  const reply = await fetch(`v1${path}?${parameters}`, { method, headers, body: sent, cache: "no-store" }).catch(() => {
    throw new Error("Turnkeep does not answer.");
  });
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `The service answered ${reply.status}.`), { status: reply.status });
}

export async function call(method, path, options) {
  const reply = await request(method, path, options);
  return reply.status === 204 ? null : reply.json();
}

export const ownPath = (path) => `/users/${encodeURIComponent(session.user)}${path}`;
export const own = (method, path, options) => call(method, ownPath(path), options);
export const items = async (path, options) => (await own("GET", path, options)).items;
