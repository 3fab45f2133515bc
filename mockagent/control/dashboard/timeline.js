// The timeline: one row for each request, with the words that passed, which opens to the whole entry.

import { $, keyedList, make, notice, setText } from "./dom.js";

const clock = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3 });
const partsWithZone = new Intl.DateTimeFormat("en-GB", { timeZoneName: "short" }).formatToParts();
const zone = partsWithZone.find((part) => part.type === "timeZoneName");
$("zone").textContent = `Time, ${zone.value}`;

function create(row, { onToggle, onTask }) {
  const task = make("button", "link task");
  task.title = "Show only this task";
  task.onclick = (event) => {
    event.preventDefault();
    onTask(task.textContent);
  };
  const time = make("time", "faint", clock.format(new Date(row.time)));
  time.title = row.time;
  const cells = [
    make("span", "faint", row.seq),
    time,
    make("span", "operation", row.operation),
    make("span", "outcome"),
    task,
  ];
  const details = make("details", "", make("summary", "row", ...cells), make("pre", ""));
  details.ontoggle = () => onToggle(row.seq, details.open);
  return make("li", "", details, make("div", "said"), make("div", "answered"), make("div", "flags"));
}

function update(item, row) {
  const part = (name) => item.querySelector(name);
  setText(part(".outcome"), row.outcome);
  part(".outcome").className = `outcome ${row.tone}`;
  notice(part(".task"), row.shortTask);
  notice(part(".said"), row.said);
  notice(part(".answered"), row.answered);
  keyedList(part(".flags"), row.flags, String, (flag) => make("div", flag.split(":")[0], flag));
  if (row.detail) setText(part("pre"), row.detail);
}

// The first open entry that is in view. New rows must not push it away.
function entryBeingRead() {
  return [...$("timeline").querySelectorAll("details[open]")].find((entry) => {
    const { top, bottom } = entry.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
}

export function showTimeline({ shown, more, total, dropped }, handlers) {
  const reading = entryBeingRead();
  const top = reading?.getBoundingClientRect().top;
  // After a reset the numbers start again, so the time tells two entries apart.
  keyedList($("timeline"), shown, (row) => `${row.seq} ${row.time}`, (row) => create(row, handlers), update);
  if (reading?.isConnected) scrollBy(0, reading.getBoundingClientRect().top - top);
  $("timeline").dataset.empty = total ? "No request fits the filter." : "No requests yet. Point a client at this agent's URL.";
  notice($("more-rows"), more && `Show older (${more} left out)`);
  notice($("dropped"), dropped && `The journal has dropped its ${dropped} oldest entries, to stay within its limits.`);
}

// Returns whether the journal still has it.
export function reveal(seq) {
  const details = $("timeline").querySelector(`li[data-key^="${seq} "] details`);
  if (!details) return false;
  details.open = true;
  details.firstElementChild.focus();
  details.scrollIntoView({ block: "start" });
  return true;
}
