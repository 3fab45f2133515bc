// The dashboard. It shows the agent that the address names and no other, and asks for its state twice a second.

import { ask, askAgent, keepToken, Refusal, token } from "./api.js";
import { $, keyedList, notice, setText } from "./dom.js";
import { showClaims, showFindings, showTasks } from "./panels.js";
import { forgetScenarios, loadScenarios, OWN, showPick, showScenarios } from "./scenarios.js";
import { reveal, showTimeline } from "./timeline.js";

const POLL_MILLIS = 500;
const PAGE = { rows: 200, findings: 50, tasks: 20 };

let view; // all that belongs to the agent on show
let requests = 0;
let drawn = 0;

function agentInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1)) || "default";
  } catch {
    return location.hash.slice(1);
  }
}

function follow() {
  view = { id: agentInAddress(), sizes: { ...PAGE }, opened: new Set(), effects: new Map(), own: new Map() };
  $("find").value = "";
  $("timeline").replaceChildren(); // an entry that is open there would get no more updates
  showStatus("connecting", "");
  refresh();
}

function showStatus(status, problem) {
  const isLive = status === "live";
  setText($("link"), status);
  $("link").className = isLive ? "good" : "error";
  const main = document.querySelector("main");
  if (!main.hidden && status === "disconnected") view.scrolledTo = scrollY; // the page is about to shrink
  notice($("problem"), problem);
  const isBack = main.hidden && isLive;
  main.hidden = !isLive;
  if (isBack && view.scrolledTo) scrollTo(0, view.scrolledTo);
  if (isBack) view.scrolledTo = 0;
  for (const control of [$("reset"), ...$("switch").elements]) control.disabled = !isLive;
  const wasHidden = $("login").hidden;
  if (status !== "connecting") $("login").hidden = status !== "locked";
  if (wasHidden && !$("login").hidden) $("token").focus();
}

async function refresh() {
  requests += 1;
  const number = requests;
  const own = view;
  const zone = -new Date().getTimezoneOffset();
  const query = new URLSearchParams({ agent: own.id, ...own.sizes, find: $("find").value, zone });
  own.opened.forEach((seq) => query.append("opened", seq));
  try {
    const { agents, agent } = await ask(`dashboard?${query}`);
    loadScenarios();
    if (agent?.ownMark) keepOwnScenario(own, agent.ownMark);
    if (own !== view || number < drawn) return;
    drawn = number;
    const ids = new Set([...agents, own.id]);
    keyedList($("agent"), [...ids], String, (id) => new Option(id));
    if ($("agent").value !== own.id) $("agent").value = own.id;
    if (agent) return keepingFocus(() => show(agent));
    if (own.wasSeen) showStatus("no agent", `The agent "${own.id}" is gone. This page shows it again when it is back.`);
    else showStatus("no agent", `There is no agent "${own.id}".`);
  } catch (error) {
    if (own !== view) return;
    forgetScenarios();
    showFailure(error);
  }
}

// The page does not wait for it.
async function keepOwnScenario(own, mark) {
  if (own.own.has(mark) || own.isFetchingOwn) return;
  own.isFetchingOwn = true;
  const scenario = await askAgent(own.id, "scenario").catch(() => null);
  if (scenario) own.own.set(mark, scenario);
  own.isFetchingOwn = false;
}

// If the control that had the focus goes, the heading of its panel or the filter takes it.
function keepingFocus(draw) {
  const focused = document.activeElement;
  const fallback = focused.closest("aside details")?.querySelector("summary") ?? $("find");
  draw();
  if (focused !== document.body && (!focused.isConnected || focused.hidden)) fallback.focus({ preventScroll: true });
}

function showFailure(error) {
  if (error.status === 401) {
    const problem = token() ? "That token is wrong." : "This server needs its control token.";
    showStatus("locked", problem);
  } else if (error instanceof Refusal) {
    showStatus("disconnected", error.message);
  } else {
    showStatus("disconnected", "The server does not answer. This page keeps trying.");
  }
}

// After a reset or a restart, the same request numbers and task ids stand for other things.
function forgetJournal() {
  view.opened.clear();
  view.effects.clear();
  view.sizes = { ...PAGE };
  view.problem = "";
  view.running = null;
  filter("");
}

function show(agent) {
  const wasReset = view.journalMark && view.journalMark !== agent.journalMark;
  view.journalMark = agent.journalMark;
  if (wasReset) return forgetJournal();
  view.wasSeen = true;
  showStatus("live", view.problem);
  showScenarios(view.own);
  const running = agent.ownMark ? OWN + agent.ownMark : agent.scenario.name;
  // Only on a change, because otherwise a choice may be under way.
  if (running !== view.running) {
    $("scenario").value = running;
    view.running = $("scenario").value; // which is empty until the list has it
  }
  showPick(view.running);
  showClaims(agent);
  showFindings(agent.findings, openRequest);
  showTasks(agent.tasks, view.effects, advance);
  showTimeline(agent.timeline, { onToggle: toggle, onTask: filter });
}

async function act(path, method, body) {
  const own = view;
  own.problem = "";
  try {
    return await askAgent(own.id, path, method, body);
  } catch (error) {
    // The next refresh says it better if the agent or the server is gone.
    const isWorthShowing = error instanceof Refusal && !error.message.startsWith("there is no agent");
    own.problem = isWorthShowing ? error.message : "";
  } finally {
    refresh();
  }
}

async function advance(id) {
  const { effects } = view;
  const effect = effects.get(id) ?? "";
  const earlierPresses = effect.match(/\d+/)?.[0] ?? 0;
  const presses = Number(earlierPresses) + 1;
  const task = await act(`tasks/${encodeURIComponent(id)}/advance`, "POST");
  if (task) effects.set(id, `Advanced ${presses}×. Past a hold, it moves on when a client watches it.`);
}

function toggle(seq, isOpen) {
  if (isOpen) view.opened.add(seq);
  else view.opened.delete(seq);
  refresh();
}

async function openRequest(seq) {
  view.opened.add(seq);
  await refresh();
  view.problem = reveal(seq) ? "" : `The journal has dropped request #${seq}.`;
}

function filter(text) {
  $("find").value = text;
  refresh();
}

$("agent").onchange = () => (location.hash = encodeURIComponent($("agent").value));
$("scenario").onchange = () => showPick(view.running);
$("find").oninput = refresh;
$("switch").onsubmit = (event) => {
  event.preventDefault();
  const choice = $("scenario").value;
  let scenario = { name: choice };
  if (choice.startsWith(OWN)) {
    const own = view.own.get(choice.slice(OWN.length));
    if (own) scenario = { description: "", ...own };
  }
  act("scenario", "PUT", JSON.stringify(scenario));
};
$("reset").onclick = () => act("reset", "POST");
$("login").onsubmit = (event) => {
  event.preventDefault();
  keepToken($("token").value);
  $("token").focus();
  $("token").select();
  refresh();
};
for (const list of Object.keys(PAGE)) {
  $(`more-${list}`).onclick = () => {
    view.sizes[list] *= 4;
    refresh();
  };
}
// On a narrow screen the panels come first, so they start closed.
if (matchMedia("(max-width: 1000px)").matches) {
  for (const panel of document.querySelectorAll("aside details")) panel.open = false;
}
window.onblur = () => (window.onfocus = forgetScenarios); // a page that has just opened gets the focus too
window.onhashchange = follow;
follow();
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
  if (!document.hidden) await refresh();
}
