// The A2A provider for the AI SDK.
import { a2a } from "a2a-ai-provider";
import { generateText } from "ai";

const model = a2a(`${process.env.A2A_URL}.well-known/agent-card.json`);
console.log((await generateText({ model, prompt: process.env.A2A_MESSAGE })).text);
