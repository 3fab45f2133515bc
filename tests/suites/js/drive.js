// Drives the official JS client: node drive.js URL ACTION TRANSPORT. Prints what it saw, as JSON.
import { SendMessageRequest, StreamResponse, Task, verifyAgentCardSignature } from "@a2a-js/sdk";
import { ClientFactory, ClientFactoryOptions } from "@a2a-js/sdk/client";

const [url, action, transport] = process.argv.slice(2);
const options = ClientFactoryOptions.createFrom(ClientFactoryOptions.default, { preferredTransports: [transport] });
const client = await new ClientFactory(options).createFromUrl(url);
const request = (configuration) =>
  SendMessageRequest.fromJSON({ message: { messageId: "1", role: "ROLE_USER", parts: [{ text: "hello" }] }, configuration });

const actions = {
  async stream() {
    const events = [];
    for await (const event of client.sendMessageStream(request({}))) events.push(StreamResponse.toJSON(event));
    return events;
  },
  async poll() {
    const task = await client.sendMessage(request({ returnImmediately: true }));
    return [task, await client.getTask({ id: task.id }), await client.getTask({ id: task.id })].map(Task.toJSON);
  },
  async verify() {
    const key = async (kid, jku) => (await (await fetch(jku)).json()).keys.find((each) => each.kid === kid);
    await verifyAgentCardSignature(key)(await (await fetch(`${url}.well-known/agent-card.json`)).json());
    return "verified";
  },
};
const outcome = await actions[action]().catch((error) => ({ refused: `${error.name}: ${error.message}` }));
console.log(JSON.stringify(outcome));
