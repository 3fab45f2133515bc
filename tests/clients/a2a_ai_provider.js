// The A2A provider for the AI SDK. It takes a context's id, but has no way to answer a question.
import { createInterface } from "node:readline";
import { a2a } from "a2a-ai-provider";
import { generateText } from "ai";

for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  const turns = [];
  try {
    const model = a2a(`${job.url}.well-known/agent-card.json`);
    let contextId;
    for (const turn of job.turns) {
      const abortSignal = turn.cancelAfter && AbortSignal.timeout(turn.cancelAfter * 1000);
      const providerOptions = { a2a: { contextId } };
      const result = await generateText({ model, prompt: turn.text, providerOptions, abortSignal });
      contextId = result.response.body?.contextId;
      turns.push({ text: result.text + result.files.map((file) => `[${file.mediaType}]`).join("") });
    }
  } catch (error) {
    turns.push({ error: String(error) });
  }
  console.log(JSON.stringify({ turns }));
}
