// The status, and the buttons that play the game and step through it.
import { lastAction } from "./actions.js";
import { byId } from "./dom.js";
import { announce, edit, goTo, inTurn, isAtEnd, isHuman, now, undo } from "./game.js";
import { isUnkept } from "./keeping.js";
import { reporting } from "./messages.js";
import { play } from "./moving.js";
import { isEnginesTurn, isThinking, setPaused, step } from "./opponent.js";
import { isSaved, state } from "./saved.js";
import { COLORS, sideName } from "./sides.js";

const STEPS = ["first", "previous", "next", "last"];
const KEYS = { ArrowLeft: "previous", ArrowRight: "next", ArrowUp: "above", ArrowDown: "below" };

function statusText() {
  const { ending, turn, check, move, legal } = now.view;
  const toMove = `${sideName(turn)} to move${check ? ", in check" : ""}`;
  if (state.editing) return "Setting up a position";
  if (!isAtEnd()) return `${move ? `After ${move}` : "At the start"}: ${legal.length ? toMove : check ? "checkmate" : "stalemate"}`;
  if (ending) return ending;
  if (isThinking()) return `${sideName(turn)} is thinking…`;
  return `${toMove}${isHuman(turn) ? "" : " (paused)"}`;
}

function storageWarning() {
  if (isUnkept()) return "The browser's storage is full or off, so this game is not kept. Save it to a file, or remove some games.";
  return isSaved ? "" : "The browser's storage is full or off, so a reload will not come back to this position.";
}

export function drawControls() {
  const [{ view }, { paused }] = [now, state.game];
  const people = COLORS.filter(isHuman).length;
  byId("status").textContent = statusText();
  byId("result").textContent = view.ending && !isAtEnd() && !state.editing ? view.summary.result : "";
  byId("result").title = view.ending ?? "";
  byId("opening").textContent = byId("opening").title = (!state.editing && view.opening) || "";
  byId("warning").textContent = storageWarning();
  for (const name of STEPS) byId(name).disabled = !view.steps[name] || state.editing;
  byId("undo").disabled = !lastAction();
  byId("undo").title = lastAction() ? `Take back ${lastAction().label}` : "";
  byId("resign").hidden = !people;
  byId("resign").disabled = byId("pause").disabled = Boolean(view.ending);
  byId("claim").hidden = !view.claimable;
  byId("claim").title = view.claimable ?? "";
  byId("pause").hidden = byId("step").hidden = people === 2 || (people === 1 && !paused);
  byId("pause").textContent = paused ? "Resume" : "Pause";
  byId("step").disabled = !paused || isThinking() || !isEnginesTurn();
}

/** The box is free for the next move at once, and gets a refused move back. */
async function playTyped() {
  const box = byId("move");
  const text = box.value;
  box.value = "";
  if (!text.trim()) return;
  await play({ text }, true).catch((error) => {
    box.value ||= text;
    throw error;
  });
}

export function setUpControls() {
  const go = (name) => reporting(() => goTo(({ steps }) => steps[name]));
  for (const name of [...STEPS, "better"]) byId(name).onclick = go(name);
  document.onkeydown = (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
    if (!KEYS[event.key] || isTyping || event.altKey || state.editing) return;
    if (now.view.steps[KEYS[event.key]]) event.preventDefault();
    go(KEYS[event.key])();
  };
  byId("move-form").onsubmit = reporting(playTyped);
  byId("undo").onclick = reporting(undo);
  byId("flip").onclick = reporting(() => inTurn(() => {
    state.game = { ...state.game, flipped: !state.game.flipped };
    announce();
  }));
  byId("pause").onclick = reporting(() => setPaused(!state.game.paused));
  byId("step").onclick = reporting(step);
  byId("claim").onclick = reporting(() => edit({ kind: "claim" }, () => "the claim"));
  byId("resign").onclick = reporting(() => (
    edit({ kind: "resign", color: [now.view.toMove, ...COLORS].find(isHuman) }, () => "the resignation")
  ));
  addEventListener("beforeunload", (event) => isUnkept() && event.preventDefault());
}
