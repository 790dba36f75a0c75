// Builds elements. Text only ever becomes text nodes, so no name or record can carry markup.

export const byId = (id) => document.getElementById(id);

const isPresent = (value) => value !== false && value !== null && value !== undefined;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, Array.isArray(value) ? value.filter(Boolean).join(" ") : value);
  }
  return fill(element, children);
}

/** Replaces an element's children, leaving out false and null so that callers can write conditions in place. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** As `fill`, but a child that is as it was stays in place, so that a list which is open does not close. */
export function refill(element, ...children) {
  const old = [...element.children];
  const wanted = children
    .flat(Infinity)
    .filter(isPresent)
    .map((child) => old.find((each) => each.isEqualNode(child)) ?? child);
  for (const child of old) if (!wanted.includes(child)) child.remove();
  for (const [place, child] of wanted.entries())
    if (element.children[place] !== child) element.insertBefore(child, element.children[place] ?? null);
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
