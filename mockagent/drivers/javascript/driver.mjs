// A driver for a JavaScript client of your own. Save it as driver.mjs, fill in the two places, and run:
//   mockagent check --driver -- node driver.mjs

import { createInterface } from "node:readline";

// Name the classes by which your client reports a failure. Any other error is a crash, and fails the job.
const CLIENT_ERRORS = [];

// Make your client for one user, whose token may be null. Keep at module level what your app keeps between calls.
async function connect(url, token) {
  return async (turn) => {
    // A turn has `text`. It may have `parts`, `metadata` and `cancelAfter` too, which you can pass over at first.
    // Send it, and return { text: the answer or the agent's question }. Add `state` and `parts` if you have them.
    // Call showProgress(text) when your client shows its user some text on the way. Throw an error if it fails.
    throw new Error("fill in `connect` in driver.mjs, so that it calls your client");
  };
}

function showProgress(text) {
  console.log(JSON.stringify({ progress: text }));
}

// The rest needs no change.

function failure(error) {
  if (!CLIENT_ERRORS.some((kind) => error instanceof kind)) throw error;
  return { error: String(error) };
}

async function converse(user) {
  let say;
  try {
    say = await connect(user.url, user.token);
  } catch (error) {
    return { turns: [failure(error)] };
  }
  const turns = [];
  for (const turn of user.turns) {
    try {
      turns.push(await say(turn));
    } catch (error) {
      turns.push(failure(error));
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
