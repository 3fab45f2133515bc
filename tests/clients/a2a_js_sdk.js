// The official JS client for `mockagent check`, with no fallback of its own.
import { SendMessageRequest, StreamResponse } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";

const { A2A_URL, A2A_MESSAGE, A2A_TOKEN } = process.env;
try {
  const client = await new ClientFactory().createFromUrl(A2A_URL);
  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text: A2A_MESSAGE }] };
  const options = { serviceParameters: { Authorization: `Bearer ${A2A_TOKEN}` } };
  const held = new Map();
  let status;
  for await (const raw of client.sendMessageStream(SendMessageRequest.fromJSON({ message }), options)) {
    const event = StreamResponse.toJSON(raw);
    status = (event.task ?? event.statusUpdate)?.status ?? status;
    const holders = [event.message, event.artifactUpdate?.artifact, ...(event.task?.artifacts ?? [])];
    for (const { artifactId, parts = [] } of holders.filter(Boolean)) {
      held.set(artifactId, [...((event.artifactUpdate?.append && held.get(artifactId)) || []), ...parts]);
    }
  }
  const parts = [...held.values()].flat();
  if (status && status.state !== "TASK_STATE_COMPLETED") throw new Error(`the task is ${status.state}`);
  console.log((parts.length ? parts : (status?.message?.parts ?? [])).map((part) => part.text).join(""));
} catch (error) {
  console.error(error.message.replaceAll("\n", " "));
  process.exit(1);
}
