// Requests to the API. The key lives in this tab only.

export const session = {
  get key() {
    return sessionStorage.getItem("turnkeep.key") ?? "";
  },
  set key(value) {
    sessionStorage.setItem("turnkeep.key", value);
  },
  get user() {
    return sessionStorage.getItem("turnkeep.user") ?? "";
  },
  set user(value) {
    sessionStorage.setItem("turnkeep.user", value);
  },
  /** @type {Api<"Caller"> | null} */
  caller: null,
  get isAdmin() {
    return this.caller?.scope === "admin" && this.caller.all_users;
  },
  get canWrite() {
    return this.caller?.scope === "admin" || this.caller?.scope === "write";
  },
  /** Is called when the service no longer takes the key. @type {(reason: string) => void} */
  onRefused: () => {},
};

export class ApiError extends Error {
  /** @param {string} message @param {number} status 503 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @typedef {{ body?: unknown, [parameter: string]: unknown }} Options A body, and the query's parameters. */

/** @param {string} method @param {string} path @param {Options} [options] */
export async function request(method, path, { body, ...query } = {}) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value].flat()) {
      if (item !== "" && item != null) parameters.append(name, String(item));
    }
  }
  const { key } = session;
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
  const sent = body instanceof Blob || body === undefined ? body : JSON.stringify(body);
  const reply = await fetch(`v1${path}?${parameters}`, { method, headers, body: sent, cache: "no-store" }).catch(() => {
    throw new ApiError("Turnkeep does not answer.", 503);
  });
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  const error = new ApiError(problem.detail ?? `The service answered ${reply.status}.`, reply.status);
  if (reply.status === 401 && key && key === session.key) session.onRefused(error.message);
  throw error;
}

/** @param {string} method @param {string} path @param {Options} [options] */
export async function call(method, path, options) {
  const reply = await request(method, path, options);
  return reply.status === 204 ? null : reply.json();
}

/** @param {string} path */
export const pathOfUser = (path) => `/users/${encodeURIComponent(session.user)}${path}`;

/** Call a route of the user who is shown. @param {string} method @param {string} path @param {Options} [options] */
export const callForUser = (method, path, options) => call(method, pathOfUser(path), options);

/** @param {string} path @param {Options} [options] */
export const get = (path, options) => callForUser("GET", path, options);

/** Like `get`, with null for what is not there. @param {string} path @param {Options} [options] */
export async function getIfThere(path, options) {
  try {
    return await get(path, options);
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

/** @returns {Promise<Api<"Channel">[]>} */
export const listChannels = async () => (await get("/channels")).items;

export const listChannelNames = async () => (await listChannels()).map((channel) => channel.name);
