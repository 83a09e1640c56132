/** Memory for the Vercel AI SDK: `wrapLanguageModel({ model, middleware: turnkeepMiddleware({ user: "ana" }) })`. */

import type { LanguageModelMiddleware } from "ai";
import { type ContextOptions, Turnkeep, TurnkeepError, type TurnOptions } from "./index.js";

type Prompt = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"]["prompt"];

export interface MemoryOptions
  extends Pick<TurnOptions, "conversation" | "channel" | "metadata">,
    Pick<ContextOptions, "max_tokens" | "other_users"> {
  user: string;
  /** Default: one that waits 3 seconds at most, and does not retry. */
  client?: Turnkeep;
  /** Is told when the model goes on without memory. Default: a warning on the console. */
  onOutage?: (error: TurnkeepError) => void;
}

const MOST_CHARS = 500_000;

/** Adds the block for the latest message to the prompt, and publishes that message and the reply. */
export function turnkeepMiddleware(options: MemoryOptions): LanguageModelMiddleware {
  const { user, conversation, channel, metadata, max_tokens, other_users } = options;
  const client = options.client ?? new Turnkeep({ timeoutMs: 3000, retries: 0 });
  const onOutage = options.onOutage ?? ((error) => console.warn(`Going on without memory: ${error.message}`));

  async function ifThere<Result>(request: Promise<Result>): Promise<Result | undefined> {
    try {
      return await request;
    } catch (error) {
      if (!(error instanceof TurnkeepError && error.isOutage)) throw error;
      onOutage(error);
    }
  }

  /** The id follows from all that was said up to the message, so a call that is retried stores it once. */
  async function publish(before: Prompt, role: "user" | "assistant", content: string) {
    if (!content) return;
    const said = before.filter((message) => message.role !== "system").map(readText);
    const id = await digest([conversation, channel, said, role, content]);
    await ifThere(client.publish(user, { id, role, content }, { conversation, channel, metadata }));
  }

  return {
    specificationVersion: "v4",

    async transformParams({ params }) {
      const { prompt } = params;
      const last = prompt.findLastIndex((message) => message.role === "user");
      const asked = readText(prompt[last]);
      const found = await ifThere(client.getContext(user, asked, { conversation, channel, max_tokens, other_users }));
      await publish(prompt.slice(0, last), "user", asked);
      if (!found?.context) return params;
      const afterSystem = Math.max(
        0,
        prompt.findIndex((message) => message.role !== "system"),
      );
      return { ...params, prompt: prompt.toSpliced(afterSystem, 0, { role: "system", content: found.context }) };
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      await publish(params.prompt, "assistant", readText(result));
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      let reply = "";
      const stream = result.stream.pipeThrough(
        new TransformStream({
          transform(part, controller) {
            if (part.type === "text-delta") reply += part.delta;
            controller.enqueue(part);
          },
          flush: () => publish(params.prompt, "assistant", reply.slice(0, MOST_CHARS)),
        }),
      );
      return { ...result, stream };
    },
  };
}

function readText(message?: { content: string | Array<{ type: string; text?: string }> }): string {
  if (!message || typeof message.content === "string") return "";
  const texts = message.content.filter((part) => part.type === "text").map((part) => part.text);
  return texts.join("\n").slice(0, MOST_CHARS);
}

async function digest(value: unknown): Promise<string> {
  const bytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(value)));
  return Array.from(new Uint8Array(bytes, 0, 16), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
