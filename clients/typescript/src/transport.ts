/** Requests to the REST API: the key, the time limit, retries, and errors. */

import createClient, { type Client } from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Problem = components["schemas"]["Problem"];

export interface Options {
  /** Default: TURNKEEP_URL. */
  url?: string;
  /** Default: TURNKEEP_API_KEY. */
  apiKey?: string;
  /** For one request. Default: 90 seconds. */
  timeoutMs?: number;
  /** How often a request that is safe to repeat is tried again in an outage. Default: 4. */
  retries?: number;
}

export class TurnkeepError extends Error {
  override name = "TurnkeepError";

  constructor(
    message: string,
    /** The HTTP status; 503 if there was no answer. */
    readonly status: number,
    readonly fields: NonNullable<Problem["errors"]> = [],
  ) {
    super(message);
  }

  /** The service is away or busy, so the same request may work later. */
  get isOutage(): boolean {
    return this.status === 429 || this.status >= 500;
  }
}

export function connect(options: Options): Client<paths> {
  const environment = globalThis.process?.env ?? {};
  const url = options.url ?? environment.TURNKEEP_URL;
  const apiKey = options.apiKey ?? environment.TURNKEEP_API_KEY;
  if (!url || !apiKey) {
    throw new Error("No service is set. Give `url` and `apiKey`, or set TURNKEEP_URL and TURNKEEP_API_KEY.");
  }
  return createClient<paths>({
    baseUrl: url,
    headers: { Authorization: `Bearer ${apiKey}` },
    fetch: async (request) => {
      const signal = AbortSignal.any([request.signal, AbortSignal.timeout(options.timeoutMs ?? 90_000)]);
      try {
        return await fetch(request, { signal });
      } catch (error) {
        throw new TurnkeepError(`Turnkeep does not answer at ${url} (${(error as Error).name}). Is it up?`, 503);
      }
    },
  });
}

export interface Answer<Data> {
  data?: Data;
  error?: unknown;
  response: Response;
}

/** Send a request that is safe to repeat, and return its data. */
export async function send<Data>(request: () => Promise<Answer<Data>>, retries: number): Promise<Data> {
  for (let attempt = 0; ; attempt++) {
    try {
      return readData(await request());
    } catch (error) {
      if (attempt >= retries || !(error instanceof TurnkeepError) || !error.isOutage) throw error;
      await new Promise((resume) => setTimeout(resume, 250 * 2 ** attempt * (1 + Math.random())));
    }
  }
}

function readData<Data>({ data, error, response }: Answer<Data>): Data {
  if (response.ok) return data as Data;
  const problem = error as Partial<Problem> | undefined;
  const message = problem?.detail ?? `The service answered ${response.status}.`;
  throw new TurnkeepError(message, response.status, problem?.errors ?? []);
}

/** A URL resolves "." and "..", even when they are escaped, so such a name would reach another route. */
export function checkName(name: string): string {
  if (["", ".", ".."].includes(name)) throw new TurnkeepError(`"${name}" cannot be a name in a path.`, 422);
  return name;
}
