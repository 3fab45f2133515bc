// The side panels: the card's claims, the findings and the unfinished tasks.

import { $, keyedList, make, notice, setText } from "./dom.js";

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function showClaims({ url, scenario, claims }) {
  setText($("url"), url);
  setText($("name"), scenario.name);
  setText($("description"), scenario.description);
  const untrue = claims.filter(([, claimed, actual]) => claimed !== actual).length;
  setText($("false-claims"), untrue ? `${untrue} untrue` : "");
  keyedList($("claims"), claims, JSON.stringify, ([name, claimed, actual]) => {
    const cells = [name, claimed, claimed === actual ? actual : `≠ ${actual}`];
    return make("tr", claimed === actual ? "" : "differs", ...cells.map((text) => make("td", "", text)));
  });
}

export function showFindings({ shown, total, errors, dropped }, onOpen) {
  setText($("findings-count"), total ? `${counted(errors, "error")}, ${counted(total - errors, "warning")}${dropped ? `, ${dropped} not kept` : ""}` : "");
  $("findings-count").className = errors ? "error" : "warning";
  keyedList($("findings"), shown, (each) => `${each.seq} ${each.check} ${each.message}`, (each) => {
    const title = make("button", `link ${each.level}`, `${each.level}: ${each.check}`);
    const item = make("li", "", title, make("span", "faint", ` #${each.seq}, ${each.source}`), make("div", "", each.message));
    item.onclick = (event) => (event.target === title || getSelection().isCollapsed) && onOpen(each.seq);
    return item;
  });
  notice($("more-findings"), total > shown.length && `Show more (${total - shown.length} left out)`);
}

export function showTasks({ shown, more }, effects, onAdvance) {
  setText($("tasks-count"), String(more + shown.filter((task) => !task.isFinal).length || ""));
  const create = ({ id }) => {
    const button = make("button", "", "Advance");
    // The second click of a double click is no second wish. A disabled button would lose the focus.
    button.onclick = (event) => event.detail < 2 && button.getAttribute("aria-disabled") !== "true" && onAdvance(id);
    return make("li", "", make("span", "", make("code", "", id.slice(0, 8)), " ", make("span", "state")), button, make("div", "faint effect"));
  };
  keyedList($("tasks"), shown, (task) => task.id, create, (item, task) => {
    setText(item.querySelector(".state"), task.state);
    setText(item.querySelector(".effect"), effects.get(task.id) ?? "");
    item.querySelector("button").setAttribute("aria-disabled", task.isFinal);
  });
  notice($("more-tasks"), more && `Show more (${more} left out)`);
}
