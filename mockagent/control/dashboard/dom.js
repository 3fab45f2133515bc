// Whatever a client sent reaches the page only as a text node.

export const $ = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// Writing the same text again would lose a selection in it.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function notice(element, text) {
  element.hidden = !text;
  setText(element, text || "");
}

// An element that stays is neither made again nor moved, so it keeps its focus and its selection.
export function keyedList(parent, items, keyOf, create, update = () => {}) {
  const wanted = new Map(items.map((item) => [String(keyOf(item)), item]));
  const known = new Map();
  for (const element of [...parent.children]) {
    if (wanted.has(element.dataset.key)) known.set(element.dataset.key, element);
    else element.remove();
  }
  let next = parent.firstElementChild;
  for (const [key, item] of wanted) {
    const element = known.get(key) ?? create(item);
    element.dataset.key = key;
    if (element === next) next = next.nextElementSibling;
    else parent.insertBefore(element, next);
    update(element, item);
  }
}
