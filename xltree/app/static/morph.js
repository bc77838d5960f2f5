// Changes the page into new HTML in place, so that the focus, the scrolling and what is unfolded all stay.

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content);
}

function morphChildren(parent, wanted) {
  const children = [...wanted.childNodes];
  children.forEach((child, place) => {
    const present = parent.childNodes[place];
    if (!present) parent.append(child);
    else if (present.nodeName !== child.nodeName || present.id !== child.id) present.replaceWith(child);
    else if (present.nodeType !== Node.ELEMENT_NODE) present.data = child.data;
    else morphElement(present, child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function morphElement(present, wanted) {
  const { value, checked } = wanted;
  // Words that are still being typed, or that wait for their button, are left alone.
  const isTyping = present === document.activeElement && present.value !== present.defaultValue && !present.options;
  const keepsValue = !present.dataset?.do || present.type === "file" || (isTyping && value === present.defaultValue);
  for (const name of present.getAttributeNames()) {
    if (name !== "open" && !wanted.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  }
  morphChildren(present, wanted);
  if (present.type === "checkbox") present.checked = checked;
  else if (present.matches("input, select, textarea") && !keepsValue) present.value = value;
}
