// A driver for the official JavaScript client. Save it as driver.mjs, and run:
//   npm install @a2a-js/sdk@1.3.0
//   mockagent check --driver -- node driver.mjs
//
// The client yields events, so this driver puts them together. It adds no fallback of its own.
// It turns on what the SDK offers: protocol 0.3, the headers for credentials, and the check of signatures.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { CancelTaskRequest, SendMessageRequest, StreamResponse, Task, verifyAgentCardSignature } from "@a2a-js/sdk";
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";

const RUNNING = ["TASK_STATE_SUBMITTED", "TASK_STATE_WORKING"];
const ASKING = ["TASK_STATE_INPUT_REQUIRED", "TASK_STATE_AUTH_REQUIRED"];

// These serve all jobs, as an app has one of each for all calls.
const withOldProtocol = { legacyCompat: { enabled: true } };
const cardResolver = new DefaultAgentCardResolver(withOldProtocol);
const transports = [new JsonRpcTransportFactory(withOldProtocol), new RestTransportFactory(withOldProtocol)];
const factory = new ClientFactory({ transports, cardResolver });

// A card with no signature passes. Only the agent's own key set is trusted.
async function verify(card, agentUrl) {
  if (!card.signatures?.length) return;
  const { keys } = await (await fetch(new URL(".well-known/jwks.json", agentUrl))).json();
  await verifyAgentCardSignature(async (kid) => keys.find((key) => key.kid === kid))(card);
}

// The client takes credentials only as headers, and leaves their names to the caller.
function headersFor(card, token) {
  if (!token) return {};
  const headers = Object.keys(card.securityRequirements?.[0]?.schemes ?? {}).map((name) => {
    const scheme = card.securitySchemes?.[name]?.scheme;
    const key = scheme?.$case === "apiKeySecurityScheme" ? scheme.value : {};
    if (key.location === "header") return [key.name, token];
    if (key.location === "cookie") return ["Cookie", `${key.name}=${token}`];
    return ["Authorization", `Bearer ${token}`];
  });
  return headers.length ? Object.fromEntries(headers) : { Authorization: `Bearer ${token}` };
}

function textOf(parts = []) {
  return parts.map((part) => part.text ?? "").join("");
}

// Sends the message, and takes each event into the task.
async function follow(client, request, task, options) {
  for await (const event of client.sendMessageStream(SendMessageRequest.fromJSON(request), options)) {
    for (const [kind, body] of Object.entries(StreamResponse.toJSON(event))) {
      task.contextId = body.contextId ?? task.contextId;
      if (kind === "message") {
        task.reply = body.parts ?? [];
        continue;
      }
      task.id = body.taskId ?? body.id;
      for (const { artifactId, parts = [] } of body.artifact ? [body.artifact] : (body.artifacts ?? [])) {
        const earlier = (body.append && task.artifacts.get(artifactId)) || [];
        task.artifacts.set(artifactId, [...earlier, ...parts]);
      }
      task.status = body.status ?? task.status;
      if (body.status?.state === "TASK_STATE_WORKING" && body.status.message) {
        console.log(JSON.stringify({ progress: textOf(body.status.message.parts) }));
      }
      if (kind === "statusUpdate" && ASKING.includes(body.status?.state)) return;
    }
  }
}

// A cancel takes the task's id. So the send does not block, and the cancel waits for that id.
async function followAndCancel(client, message, task, options, seconds) {
  const stop = new AbortController();
  const request = { message, configuration: { returnImmediately: true } };
  let ending;
  follow(client, request, task, { ...options, signal: stop.signal }).then(
    () => (ending = {}),
    (error) => (ending = { error }),
  );
  await sleep(seconds * 1000);
  while (!task.id && !ending) await sleep(10);
  if (ending?.error) throw ending.error;
  stop.abort();
  if (RUNNING.includes(task.status?.state)) {
    task.status = Task.toJSON(await client.cancelTask(CancelTaskRequest.fromJSON({ id: task.id }), options)).status;
  }
}

function resultOf({ status, artifacts, reply }) {
  if (!status && !reply) throw new Error("the agent sent neither a task nor a message");
  let parts = status ? (status.message?.parts ?? []) : reply;
  if (status?.state === "TASK_STATE_COMPLETED" && artifacts.size) parts = [...artifacts.values()].flat();
  return { text: textOf(parts), parts: parts.filter((part) => Object.keys(part).length), state: status?.state };
}

async function connect(url, token) {
  const card = await cardResolver.resolve(url);
  await verify(card, url);
  const client = await factory.createFromAgentCard(card);
  const options = { serviceParameters: headersFor(card, token) };
  let before = {};
  return async (turn) => {
    const parts = turn.parts ?? [{ text: turn.text }];
    const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts, metadata: turn.metadata };
    message.contextId = before.contextId;
    const task = { artifacts: new Map() };
    if (ASKING.includes(before.status?.state)) {
      message.taskId = before.id;
      task.artifacts = before.artifacts;
    }
    if (turn.cancelAfter) {
      await followAndCancel(client, message, task, options, turn.cancelAfter);
    } else {
      await follow(client, { message }, task, options);
    }
    before = task;
    return resultOf(task);
  };
}

async function converse(user) {
  let say;
  try {
    say = await connect(user.url, user.token);
  } catch (error) {
    return { turns: [{ error: String(error) }] };
  }
  const turns = [];
  for (const turn of user.turns) {
    try {
      turns.push(await say(turn));
    } catch (error) {
      turns.push({ error: String(error) });
    }
  }
  return { turns };
}

for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  const users = [job, ...(job.others ?? [])];
  const results = [];
  if (job.together) {
    results.push(...(await Promise.all(users.map(converse))));
  } else {
    for (const user of users) results.push(await converse(user));
  }
  const [first, ...others] = results;
  console.log(JSON.stringify({ ...first, others }));
}
