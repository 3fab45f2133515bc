// A driver for the official JavaScript client. Save it as driver.mjs, and run:
//   npm install @a2a-js/sdk@1.3.0
//   mockagent check --driver -- node driver.mjs
//
// The client yields events, so this driver puts them together. It adds no fallback of its own.

import { createInterface } from "node:readline";
import { CancelTaskRequest, SendMessageRequest, StreamResponse, Task } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";

const ASKING = ["TASK_STATE_INPUT_REQUIRED", "TASK_STATE_AUTH_REQUIRED"];
const factory = new ClientFactory(); // one for all jobs, as an app has one for all calls

function textOf(parts = []) {
  return parts.map((part) => part.text ?? "").join("");
}

// Sends the message, and takes each event into the task.
async function follow(client, message, task, options) {
  for await (const event of client.sendMessageStream(SendMessageRequest.fromJSON({ message }), options)) {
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

function resultOf({ status, artifacts, reply }) {
  if (!status && !reply) throw new Error("the agent sent neither a task nor a message");
  let parts = status ? (status.message?.parts ?? []) : reply;
  if (status?.state === "TASK_STATE_COMPLETED" && artifacts.size) parts = [...artifacts.values()].flat();
  return { text: textOf(parts), parts: parts.filter((part) => Object.keys(part).length), state: status?.state };
}

async function connect(url, token) {
  const client = await factory.createFromUrl(url);
  const options = { serviceParameters: { Authorization: `Bearer ${token}` } };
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
    const signal = turn.cancelAfter && AbortSignal.timeout(Math.round(turn.cancelAfter * 1000));
    try {
      await follow(client, message, task, { ...options, signal });
    } catch (error) {
      if (!signal?.aborted || !task.id) throw error;
      task.status = Task.toJSON(await client.cancelTask(CancelTaskRequest.fromJSON({ id: task.id }), options)).status;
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
