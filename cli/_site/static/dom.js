export const byId = (id) => document.getElementById(id);

/** Text only ever becomes text nodes, so nothing from a PGN is read as markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export function say(text) {
  byId("message").textContent = text ?? "";
  byId("message").hidden = !text;
}

/** Wraps a handler so that its failure is shown on the page. Being cancelled is no failure. */
export const reporting = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  try {
    await action(event);
  } catch (error) {
    if (error.name !== "AbortError") say(error.message);
  }
};
