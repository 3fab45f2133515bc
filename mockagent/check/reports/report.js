const search = document.querySelector("#search");
const found = document.querySelector("#found");
const results = [...document.querySelectorAll(".result")];

function reveal(element) {
  for (let each = element; each; each = each.parentElement.closest("details")) {
    each.open = true;
  }
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const result of results) {
    result.hidden = !words.every((word) => result.dataset.words.includes(word));
    if (words.length && !result.hidden) reveal(result.parentElement.closest("details"));
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = words.length > 0 && !group.querySelector(".result:not([hidden])");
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
