// The line that says how the last action turned out.
import { byId } from "./dom.js";

function show(id, text, offer) {
  for (const one of ["message", "notice"]) {
    byId(one).textContent = one === id ? text : "";
    byId(one).hidden = one !== id;
  }
  byId("offer").hidden = !offer;
  if (offer) Object.assign(byId("offer"), { textContent: offer.label, onclick: reporting(offer.action) });
}

/** An `offer` is a button, with a `label` and an `action`. */
export const tell = (text, offer) => show("notice", text, offer);
export const complain = (text, offer) => show("message", text, offer);

/** For a complaint that no longer holds. */
export function withdraw(text) {
  if (byId("message").textContent === text) show(null);
}

/** Wraps a handler so that its failure is shown on the page, in place of the last outcome. */
export const reporting = (action, clears = true) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  if (clears) show(null);
  try {
    await action(event);
  } catch (error) {
    if (error.name !== "AbortError") complain(error.message);
  }
};
