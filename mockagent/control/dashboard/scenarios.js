// The list of scenarios to switch to: the server's by subject, after those of the user's own that the agent has run.

import { ask } from "./api.js";
import { $, keyedList, notice } from "./dom.js";

export const OWN = "own:";

let listed = [];
let isStale = true;
let isLoading = false;

// The user may have written a scenario meanwhile, or started another server.
export function forgetScenarios() {
  isStale = true;
}

// The page does not wait for it.
export async function loadScenarios() {
  if (!isStale || isLoading) return;
  isLoading = true;
  try {
    listed = (await ask("scenarios")).scenarios;
    isStale = false;
  } catch {
    // The next refresh says what is wrong, and asks again.
  } finally {
    isLoading = false;
  }
}

// Those with one name are numbered, in the order in which they ran.
function ownChoices(own) {
  const counts = new Map();
  return [...own].map(([mark, { name, description }]) => {
    const number = (counts.get(name) ?? 0) + 1;
    counts.set(name, number);
    return { value: OWN + mark, label: number === 1 ? `${name} (yours)` : `${name} (yours, ${number})`, description };
  });
}

function createGroup([subject]) {
  const group = document.createElement("optgroup");
  group.label = subject;
  return group;
}

function createOption({ value, label, description }) {
  const option = new Option(label, value);
  option.title = description ?? "";
  return option;
}

export function showScenarios(own) {
  const groups = new Map([["your own", ownChoices(own)]]);
  for (const { name, subject, description } of listed) {
    const key = subject || "your own";
    groups.set(key, [...(groups.get(key) ?? []), { value: name, label: name, description }]);
  }
  const [yours, ...builtIn] = groups;
  const shown = [yours, ...builtIn.sort(([a], [b]) => a.localeCompare(b))].filter(([, choices]) => choices.length);
  keyedList($("scenario"), shown, ([subject]) => subject, createGroup, (group, [, choices]) => {
    keyedList(group, choices, (choice) => choice.value, createOption);
  });
}

// A pick is not yet a switch.
export function showPick(running) {
  const picked = $("scenario").selectedOptions[0];
  const isOther = picked && running && picked.value !== running;
  notice($("pick"), isOther && `${picked.text} is not running until you press Switch. ${picked.title}`);
}
