// The official JS client. It yields events, so this driver puts them together, and adds no fallback.
import { createInterface } from "node:readline";
import { SendMessageRequest, StreamResponse, Task } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";

async function say(client, turn, ids, options) {
  const parts = turn.parts ?? [{ text: turn.text }];
  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts, ...ids };
  const signal = turn.cancelAfter && AbortSignal.timeout(turn.cancelAfter * 1000);
  const task = { artifacts: new Map() };
  try {
    for await (const raw of client.sendMessageStream(SendMessageRequest.fromJSON({ message }), { ...options, signal })) {
      if (!raw.payload) continue;
      const [[kind, body]] = Object.entries(StreamResponse.toJSON(raw));
      task.id = body.taskId ?? body.id ?? task.id;
      task.contextId = body.contextId ?? task.contextId;
      task.status = body.status ?? task.status;
      if (kind === "message") task.reply = body.parts;
      for (const { artifactId, parts = [] } of body.artifact ? [body.artifact] : (body.artifacts ?? [])) {
        task.artifacts.set(artifactId, [...((body.append && task.artifacts.get(artifactId)) || []), ...parts]);
      }
    }
  } catch (error) {
    if (!signal?.aborted || !task.id) throw error;
    task.status = Task.toJSON(await client.cancelTask({ id: task.id, tenant: "" }, options)).status;
  }
  return task;
}

function resultOf({ status, artifacts, reply }) {
  if (!status && !reply) throw new Error("the stream had no event");
  let parts = status ? (status.message?.parts ?? []) : reply;
  if (status?.state === "TASK_STATE_COMPLETED" && artifacts.size) parts = [...artifacts.values()].flat();
  return { text: parts.map((part) => part.text ?? "").join(""), parts: parts.filter((part) => Object.keys(part).length), state: status?.state };
}

for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  const turns = [];
  try {
    const client = await new ClientFactory().createFromUrl(job.url);
    const options = { serviceParameters: { Authorization: `Bearer ${job.token}` } };
    let ids = {};
    for (const turn of job.turns) {
      const task = await say(client, turn, ids, options);
      turns.push(resultOf(task));
      ids = { contextId: task.contextId, taskId: task.status?.state?.endsWith("_REQUIRED") ? task.id : undefined };
    }
  } catch (error) {
    turns.push({ error: String(error) });
  }
  console.log(JSON.stringify({ turns }));
}
