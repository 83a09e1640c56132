// Run by test_packages.py, in a project that has installed the packed client.

import assert from "node:assert/strict";
import { simulateReadableStream, streamText, wrapLanguageModel } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { Turnkeep } from "turnkeep-client";
import { turnkeepMiddleware } from "turnkeep-client/ai";
import { chat } from "./with_ai_sdk.js";

const [user = "", closedUrl] = process.argv.slice(2);
const memory = new Turnkeep();
const ending = {
  finishReason: { unified: "stop", raw: undefined },
  usage: {
    inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 1, text: 1, reasoning: 0 },
  },
} as const;
const model = new MockLanguageModelV4({
  doGenerate: { content: [{ type: "text", text: "Noted." }], warnings: [], ...ending },
  doStream: {
    stream: simulateReadableStream({
      chunks: [
        { type: "text-start", id: "1" },
        { type: "text-delta", id: "1", delta: "Use " },
        { type: "text-delta", id: "1", delta: "seeds." },
        { type: "text-end", id: "1" },
        { type: "finish", ...ending },
      ],
    }),
  },
});

await chat(model, user, "I'm allergic to peanuts.");
await memory.publish(user, "I live in Lisbon.", { agent_id: "a", wait: true });
const remembering = wrapLanguageModel({ model, middleware: turnkeepMiddleware({ user, conversation: "second" }) });
assert.equal(await streamText({ model: remembering, prompt: "Give me a satay sauce recipe" }).text, "Use seeds.");
assert.equal(JSON.stringify(model.doStreamCalls[0]?.prompt).split("allergic to peanuts").length - 1, 1);

const [fact] = (await memory.listFacts(user, { metadata: { agent_id: "a" } })).items;
assert.ok(fact);
await memory.editFact(user, fact.id, { text: "I live in Porto." });
assert.equal((await memory.recall(user, "Where do I live?")).items[0]?.text, "I live in Porto.");
assert.ok((await memory.listChanges(user)).items.some((change) => change.event === "superseded"));
await assert.rejects(memory.recall(user, " "), { name: "TurnkeepError", status: 422 });

process.env.TURNKEEP_URL = closedUrl;
assert.equal(await chat(model, user, "Is anyone there?"), "Noted.");
