const search = document.querySelector("#search");
const found = document.querySelector("#found");
const results = [...document.querySelectorAll(".result")];
const items = new Map([...document.querySelectorAll(".findable")].map((item) => [item, wordsOf(item)]));

function reveal(element) {
  for (let each = element; each; each = each.parentElement.closest("details")) {
    each.open = true;
  }
}

// What an item says itself, and what the groups around it say beside their items.
function wordsOf(item) {
  const texts = [item.textContent];
  for (let group = item.closest(".group"); group; group = group.parentElement.closest(".group")) {
    texts.push(...[...group.querySelectorAll(":scope > :is(h2, h3, p, pre):not(.again)")].map((each) => each.textContent));
    if (group.matches("details")) texts.push(group.firstElementChild.textContent);
  }
  return texts.join(" ").toLowerCase();
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const [item, text] of items) {
    item.hidden = !words.every((word) => text.includes(word));
    if (words.length && !item.hidden) reveal(item.parentElement.closest("details"));
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = words.length > 0 && !group.querySelector(".findable:not([hidden])");
  }
  const count = results.filter((result) => !result.hidden).length;
  found.textContent = words.length ? `${count} of ${results.length} scenarios` : "";
}

function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  search.value = "";
  filter();
  reveal(target.closest("details"));
  target.scrollIntoView();
}

search.hidden = false;
search.addEventListener("input", filter);
addEventListener("hashchange", followLink);
followLink();
