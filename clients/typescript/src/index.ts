/** Turnkeep's client. The usual operations are methods, and `api` has every route with its types. */

import type { Client } from "openapi-fetch";
import type { components, operations, paths } from "./schema.js";
import { type Answer, checkName, connect, type Options, send } from "./transport.js";

export { type Options, TurnkeepError } from "./transport.js";
export type { components, operations, paths };

type Schemas = components["schemas"];
type QueryOf<Name extends keyof operations> = operations[Name]["parameters"]["query"];

export type Fact = Schemas["Fact"];
export type Turn = Schemas["Turn"];
/** Text, a turn, or a message of OpenAI, Anthropic, Gemini, LangChain or the AI SDK. */
export type Message = string | Turn | object;
export type TurnOptions = Pick<Turn, "conversation" | "channel" | "metadata" | "agent_id" | "run_id" | "expires_at">;
export type ContextOptions = Omit<Schemas["ContextRequest"], "query">;

export interface Waiting {
  /** Return once facts and summaries are written. */
  wait?: boolean;
}

export class Turnkeep {
  /** Every route: `api.GET("/v1/users/{user}/entities", { params: { path: { user } } })`. It does not retry. */
  readonly api: Client<paths>;
  readonly #retries: number;

  constructor(options: Options = {}) {
    this.api = connect(options);
    this.#retries = options.retries ?? 4;
  }

  /** With `transcript`, the list is the whole conversation so far, and only what is new is added. */
  async publish(
    user: string,
    messages: Message | Message[],
    options: TurnOptions & Waiting & { transcript?: boolean } = {},
  ) {
    const { wait, transcript, ...shared } = options;
    const turns = [messages].flat().map((message) => {
      const turn = { ...shared, ...toTurn(message) };
      // An id makes a retry harmless. The service names a transcript's turns, and those with a time.
      return turn.id || turn.at || transcript ? turn : { ...turn, id: crypto.randomUUID() };
    });
    const params = { path: pathOf(user), query: { wait } };
    return this.#send(() => this.api.POST("/v1/users/{user}/turns", { params, body: { turns, transcript } }));
  }

  /** Create a turn, or replace it and withdraw the old content's facts. */
  async replaceTurn(user: string, id: string, message: Message, { wait, ...fields }: TurnOptions & Waiting = {}) {
    const params = { path: pathOfItem(user, id), query: { wait } };
    const body = { ...fields, ...toTurn(message) };
    return this.#send(() => this.api.PUT("/v1/users/{user}/turns/{id}", { params, body }));
  }

  /** Remember one fact directly. */
  async remember(user: string, text: string, { wait, ...details }: Omit<Schemas["NewFact"], "text"> & Waiting = {}) {
    const body = { ...details, text, id: details.id ?? crypto.randomUUID() };
    const params = { path: pathOf(user), query: { wait } };
    return this.#send(() => this.api.POST("/v1/users/{user}/facts", { params, body }));
  }

  /** The block for the prompt that answers this message. Without one, the block for a conversation's start. */
  async getContext(user: string, query?: string, options: ContextOptions = {}) {
    const body = { ...options, query };
    return this.#send(() => this.api.POST("/v1/users/{user}/context", { params: { path: pathOf(user) }, body }));
  }

  async recall(user: string, query: string, options: Omit<Schemas["RecallRequest"], "query"> = {}) {
    const body = { ...options, query };
    return this.#send(() => this.api.POST("/v1/users/{user}/recall", { params: { path: pathOf(user) }, body }));
  }

  async listFacts(
    user: string,
    options: Omit<NonNullable<QueryOf<"list_facts">>, "metadata"> & { metadata?: object } = {},
  ) {
    const query = { ...options, metadata: options.metadata && JSON.stringify(options.metadata) };
    return this.#send(() => this.api.GET("/v1/users/{user}/facts", { params: { path: pathOf(user), query } }));
  }

  /** With `text`, this corrects the fact, and returns the one that replaces it. */
  async editFact(user: string, id: string, body: Schemas["FactEdit"]) {
    const params = { path: pathOfItem(user, id) };
    return send(() => this.api.PATCH("/v1/users/{user}/facts/{id}", { params, body }), 0);
  }

  /** To the trash; with `permanent`, erased. */
  async deleteFact(user: string, id: string, query?: QueryOf<"delete_fact">) {
    const params = { path: pathOfItem(user, id), query };
    return send(() => this.api.DELETE("/v1/users/{user}/facts/{id}", { params }), 0);
  }

  async listFactHistory(user: string, id: string, query?: QueryOf<"list_fact_history">) {
    const params = { path: pathOfItem(user, id), query };
    return this.#send(() => this.api.GET("/v1/users/{user}/facts/{id}/history", { params }));
  }

  /** Pass the reply's `cursor` next time, to follow every change to the user's facts. */
  async listChanges(user: string, query?: QueryOf<"list_changes">) {
    return this.#send(() => this.api.GET("/v1/users/{user}/changes", { params: { path: pathOf(user), query } }));
  }

  #send<Data>(request: () => Promise<Answer<Data>>): Promise<Data> {
    return send(request, this.#retries);
  }
}

function toTurn(message: Message): Turn {
  return typeof message === "string" ? { content: message } : (message as Turn);
}

function pathOf(user: string) {
  return { user: checkName(user) };
}

function pathOfItem(user: string, id: string) {
  return { user: checkName(user), id: checkName(id) };
}
