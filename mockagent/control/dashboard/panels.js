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
    const isTrue = claimed === actual;
    const texts = [name, claimed, isTrue ? actual : `≠ ${actual}`];
    const cells = texts.map((text) => make("td", "", text));
    return make("tr", isTrue ? "" : "differs", ...cells);
  });
}

function findingsCount(total, errors, dropped) {
  if (!total) return "";
  const counts = [counted(errors, "error"), counted(total - errors, "warning")];
  if (dropped) counts.push(`${dropped} not kept`);
  return counts.join(", ");
}

export function showFindings({ shown, total, errors, dropped }, onOpen) {
  setText($("findings-count"), findingsCount(total, errors, dropped));
  $("findings-count").className = errors ? "error" : "warning";
  keyedList($("findings"), shown, (each) => `${each.seq} ${each.check} ${each.message}`, (each) => {
    const title = make("button", `link ${each.level}`, `${each.level}: ${each.check}`);
    const source = make("span", "faint", ` #${each.seq}, ${each.source}`);
    const item = make("li", "", title, source, make("div", "", each.message));
    item.onclick = (event) => {
      if (event.target !== title && !getSelection().isCollapsed) return false;
      onOpen(each.seq);
    };
    return item;
  });
  notice($("more-findings"), total > shown.length && `Show more (${total - shown.length} left out)`);
}

export function showTasks({ shown, more }, effects, onAdvance) {
  const unfinished = more + shown.length;
  setText($("tasks-count"), unfinished ? String(unfinished) : "");
  const create = ({ id, shortId }) => {
    const button = make("button", "", "Advance");
    // The second click of a double click is no second wish.
    button.onclick = (event) => {
      if (event.detail < 2) onAdvance(id);
    };
    const label = make("span", "", make("code", "", shortId), " ", make("span", "state"));
    return make("li", "", label, button, make("div", "faint effect"));
  };
  keyedList($("tasks"), shown, (task) => task.id, create, (item, task) => {
    setText(item.querySelector(".state"), task.state);
    setText(item.querySelector(".effect"), effects.get(task.id) ?? "");
  });
  notice($("more-tasks"), more && `Show more (${more} left out)`);
}
