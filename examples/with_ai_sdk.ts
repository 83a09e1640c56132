/** A model of the Vercel AI SDK with memory. */

import { generateText, wrapLanguageModel } from "ai";
import { turnkeepMiddleware } from "turnkeep-client/ai";

export async function chat(model: Parameters<typeof wrapLanguageModel>[0]["model"], user: string, prompt: string) {
  const remembering = wrapLanguageModel({ model, middleware: turnkeepMiddleware({ user }) });
  return (await generateText({ model: remembering, prompt })).text;
}
