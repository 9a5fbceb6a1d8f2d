const SVG = "http://www.w3.org/2000/svg";
const SHAPES = ["line", "polygon"];

export const byId = (id) => document.getElementById(id);

/** Text only ever becomes text nodes, so nothing from a PGN is read as markup. */
export function element(tag, attributes = {}, ...children) {
  const made = SHAPES.includes(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

const keys = new WeakMap();

/** Leaves alone the children that are still right, since replacing one would lose a click on it. */
export function drawList(parent, items, elementFor) {
  const wanted = items.map((item) => JSON.stringify(item));
  const isWanted = new Set(wanted);
  for (const child of Array.from(parent.children)) {
    if (!isWanted.has(keys.get(child))) child.remove();
  }
  let next = parent.firstElementChild;
  wanted.forEach((key, index) => {
    if (next && keys.get(next) === key) next = next.nextElementSibling;
    else keys.set(parent.insertBefore(elementFor(items[index]), next), key);
  });
  while (parent.childElementCount > items.length) parent.lastElementChild.remove();
}

/** Another machine on the network has no `navigator.clipboard`, since it is not on HTTPS. */
export async function copy(text) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    const field = document.body.appendChild(element("textarea", {}, text));
    field.select();
    document.execCommand("copy");
    field.remove();
  }
}
