// The A2A provider for the AI SDK. It takes a context's id, but has no way to answer a question.
// It turns on streaming, and the raw chunks that have the context's id. It has no option for a credential.
import { createInterface } from "node:readline";
import { a2a } from "a2a-ai-provider";
import { streamText } from "ai";

async function say(model, turn, conversation) {
  const abortSignal = turn.cancelAfter && AbortSignal.timeout(turn.cancelAfter * 1000);
  const providerOptions = { a2a: { ...conversation } };
  const result = streamText({ model, prompt: turn.text, providerOptions, abortSignal, includeRawChunks: true });
  for await (const chunk of result.fullStream) {
    if (chunk.type === "error") throw chunk.error;
    if (chunk.type === "abort") throw abortSignal.reason;
    if (chunk.type === "raw") conversation.contextId = chunk.rawValue.contextId ?? conversation.contextId;
  }
  const reason = await result.finishReason;
  if (reason !== "stop") throw new Error(`it finished with the reason "${reason}": ${await result.text}`);
  // It keeps no file's name, so only a description of each file is shown.
  return { text: (await result.text) + (await result.files).map((file) => `[${file.mediaType}]`).join("") };
}

async function converse(user) {
  const model = a2a(`${user.url}.well-known/agent-card.json`);
  const conversation = {};
  const turns = [];
  for (const turn of user.turns) {
    turns.push(await say(model, turn, conversation).catch((error) => ({ error: String(error) })));
  }
  return { turns };
}

console.log = () => {}; // the provider logs each event whole
for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  const talks = [];
  for (const user of [job, ...(job.others ?? [])]) {
    talks.push(converse(user));
    if (!job.together) await talks.at(-1);
  }
  const [first, ...others] = await Promise.all(talks);
  console.info(JSON.stringify({ ...first, others }));
}
