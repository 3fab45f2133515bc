// Requests to the server, with the control token.

const TOKEN_KEY = "mockagent control token";
const PATIENCE_MILLIS = 4000; // a paused server takes the connection, and never answers

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = () => sessionStorage.getItem(TOKEN_KEY) ?? "";
export const keepToken = (value) => sessionStorage.setItem(TOKEN_KEY, value.trim());

export async function ask(path, method = "GET", body = undefined) {
  // A header holds bytes, so any other letters go as UTF-8.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token()));
  const headers = {};
  if (bytes) headers.Authorization = `Bearer ${bytes}`;
  const response = await fetch(path, { method, body, headers, signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error.message);
  return answer;
}

// Naming an agent that is gone must not make it again.
export const askAgent = (id, path, ...rest) => ask(`../agents/${encodeURIComponent(id)}/_mock/${path}?create=false`, ...rest);
