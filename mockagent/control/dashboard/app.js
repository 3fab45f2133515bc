// The dashboard. Whatever a client sent reaches the page only as a text node.

const MOST_ROWS = 500;
const $ = (id) => document.getElementById(id);

let token = "";
let agentId = decodeURIComponent(location.hash.slice(1)) || "default";
let socket, refreshTimer, scenarios;
let findings = [];
const rows = new Map();
const drawn = new Map();

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// Redrawing what has not changed would close an open menu, and lose the focus.
function draw(id, data, build) {
  if (drawn.get(id) === JSON.stringify(data)) return;
  drawn.set(id, JSON.stringify(data));
  $(id).replaceChildren(...data.map(build));
}

const ofAgent = (path) => `../agents/${encodeURIComponent(agentId)}/_mock/${path}`;
const short = (state) => String(state).replace("TASK_STATE_", "").toLowerCase().replace("_", "-");

async function ask(path, method = "GET", body = undefined) {
  const response = await fetch(path, { method, body, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  $("login").hidden = response.status !== 401;
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

function report(error) {
  $("problem").hidden = !error;
  $("problem").textContent = error?.message ?? "";
}

const act = (...request) => ask(...request).then(() => report(null), report).then(refresh);

function eventLabel(event) {
  const inner = event?.task ?? event?.statusUpdate ?? event;
  if (inner?.status) return short(inner.status.state);
  return event?.artifactUpdate || event?.artifact ? "artifact" : "message";
}

function show(entry) {
  let row = rows.get(entry.seq);
  if (!row) {
    row = { summary: make("summary", ""), body: make("pre", ""), events: make("div", "events"), flags: make("div", "") };
    row.details = make("details", "", row.summary, row.body);
    row.details.ontoggle = () => fill(row);
    row.element = make("li", "", row.details, row.events, row.flags);
    const older = [...rows.keys()].filter((seq) => seq < entry.seq);
    $("timeline").insertBefore(row.element, rows.get(Math.max(...older))?.element ?? null);
    rows.set(entry.seq, row);
  } else if (entry.open && (!row.entry.open || entry.events?.length < row.entry.events?.length)) {
    return; // the first fetch of the journal can be older than what the socket has brought
  }
  row.entry = entry;
  const tone = entry.error ? "error" : entry.faults.length ? "warning" : "";
  row.summary.replaceChildren(make("span", "faint", `#${entry.seq} ${entry.time.slice(11, 23)} `), make("span", tone, entry.summary));
  const events = entry.operation === "Webhook" ? [entry.request] : (entry.events ?? []);
  row.events.textContent = (events.length > 20 ? "… " : "") + events.slice(-20).map(eventLabel).join(" → ");
  fill(row);
  flag(row);
  if (rows.size > MOST_ROWS) {
    const oldest = Math.min(...rows.keys());
    rows.get(oldest).element.remove();
    rows.delete(oldest);
  }
}

function fill(row) {
  if (row.details.open) row.body.textContent = JSON.stringify({ ...row.entry, summary: undefined }, null, 2);
}

function flag(row) {
  const own = findings.filter((finding) => finding.seq === row.entry.seq);
  row.flags.replaceChildren(...own.map((finding) => make("div", `flagged ${finding.level}`, `${finding.level}: ${finding.check}`)));
}

function clearTimeline() {
  rows.clear();
  $("timeline").replaceChildren();
}

async function load() {
  const { agents } = await ask("agents");
  const agent = agents.find((each) => each.id === agentId);
  if (!agent) return pick("default");
  scenarios ??= (await ask("scenarios")).scenarios;
  const [{ tasks }, found] = await Promise.all([ask(ofAgent("tasks?unfinished=true")), ask(ofAgent("findings?all=true"))]);
  if (agent.id !== agentId) return;
  findings = found.findings;
  draw("agent", agents.map((each) => each.id), (id) => new Option(id));
  draw("scenario", [...new Set([...scenarios.map((each) => each.name), agent.scenario])], (name) => new Option(name));
  $("agent").value = agentId;
  $("scenario").value = agent.scenario;
  $("url").textContent = agent.url;
  $("description").textContent = agent.description;
  const flags = Object.keys(agent.claimed).map((name) => [name, agent.claimed[name], agent.actual[name]]);
  draw("capabilities", flags, ([name, claimed, actual]) =>
    make("tr", claimed === actual ? "" : "differs", ...[name, claimed ? "yes" : "no", actual ? "yes" : "no"].map((text) => make("td", "", text))));
  draw("tasks", tasks.slice(-20).map((task) => [task.id, task.status.state]), ([id, state]) => {
    const button = make("button", "", "Advance");
    button.onclick = () => act(ofAgent(`tasks/${id}/advance`), "POST");
    return make("li", "", make("span", "", make("code", "", id.slice(0, 8)), ` ${short(state)}`), button);
  });
  draw("findings", findings.slice(-50), (finding) =>
    make("li", "", make("strong", finding.level, finding.check), make("span", "faint", ` #${finding.seq}, section ${finding.section}`), make("div", "", finding.message)));
  rows.forEach(flag);
  if (!socket) follow();
}

const refresh = () => load().catch((error) => $("login").hidden || report(error));

function refreshSoon() {
  refreshTimer ??= setTimeout(() => refresh().then(() => (refreshTimer = null)), 150);
}

function follow() {
  const url = new URL(ofAgent(`events?updates=true&masked=true&token=${encodeURIComponent(token)}`), location.href);
  const own = (socket = new WebSocket(url.href.replace("http", "ws")));
  own.onopen = async () => {
    clearTimeline();
    const { entries } = await ask(ofAgent("journal?masked=true"));
    if (socket !== own) return;
    entries.slice(-MOST_ROWS).forEach(show);
    setLink("live", "good");
  };
  own.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    if (news.reset) clearTimeline();
    else show(news);
    refreshSoon();
  };
  own.onclose = () => {
    if (socket !== own) return;
    socket = null;
    setLink("disconnected", "error");
  };
}

function setLink(text, tone) {
  $("link").textContent = text;
  $("link").className = tone;
}

function pick(id) {
  agentId = id;
  history.replaceState(null, "", `#${encodeURIComponent(id)}`);
  socket?.close();
  socket = null;
  findings = [];
  clearTimeline();
  setLink("connecting", "");
  return refresh();
}

$("agent").onchange = () => pick($("agent").value);
$("scenario").onchange = () => act(ofAgent("scenario"), "PUT", JSON.stringify({ name: $("scenario").value }));
window.onfocus = () => ask("scenarios").then((answer) => (scenarios = answer.scenarios), () => {});
$("reset").onclick = () => act(ofAgent("reset"), "POST");
$("login").onsubmit = (event) => {
  event.preventDefault();
  token = $("token").value;
  report(null);
  refresh();
};
refresh();
// New agents, and switches made from outside, are no journal entries.
setInterval(() => document.hidden || refreshSoon(), 2000);
