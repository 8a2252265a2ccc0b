// Making and updating elements. Strings only ever become text nodes, so a name is never markup.

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) made.setAttribute(name, value);
  }
  made.append(...nodes(children));
  return made;
}

// Changes only what differs, so that focus, selection and scrolling outlast an update.
export function show(id, ...children) {
  patchChildren(document.getElementById(id), nodes(children));
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== null && child !== false)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

function patchChildren(parent, wanted) {
  const present = [...parent.childNodes];
  present.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, place) => (present[place] ? patch(present[place], node) : parent.append(node)));
}

function patch(present, wanted) {
  if (present.isEqualNode(wanted)) return;
  if (present.nodeName !== wanted.nodeName || !(wanted instanceof Element)) {
    present.replaceWith(wanted);
    return;
  }
  for (const name of present.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) present.setAttribute(name, value);
  patchChildren(present, [...wanted.childNodes]);
}
