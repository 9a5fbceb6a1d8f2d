// The box for the user's comment on the move shown. It is written into the game when the box is left.
import { byId } from "./dom.js";
import { amend, announce, askToEdit, now } from "./game.js";
import { reporting } from "./messages.js";
import { patiently } from "./server.js";

const box = byId("comment");
let draft = null; // while the box has unwritten words: their `sitting`, the position that they are `at`, and the comment `seen` there
let writing = Promise.resolve();

export function drawComment() {
  if (draft) return;
  box.value = now.view.comment;
  box.placeholder = `Comment on ${now.view.move ?? "the game"}`;
}

const draftHere = () => ({ sitting: now.sitting, at: now.view.at, seen: now.view.comment });

async function send() {
  const [{ sitting, at, seen }, text] = [draft, box.value];
  // The engine may have moved since the typing began, and the board stays where it is now.
  await amend((shown) => {
    if (sitting !== now.sitting) throw new Error("The comment in the box was for the last game, and is not in it.");
    const answer = askToEdit({ at, thenAt: shown, edit: { kind: "comment", text, seen } });
    return { answer, shelves: true, label: () => "the comment" };
  });
  draft = box.value === text ? null : { sitting, at, seen: text.trim() };
}

async function write() {
  if (!draft) return;
  try {
    await patiently(send);
  } catch (error) {
    draft = { ...draftHere(), seen: "" }; // its move may be gone, so the words can go on the one shown
    throw error;
  } finally {
    announce();
  }
}

export function setUpComment() {
  box.oninput = () => (draft ??= draftHere());
  box.onblur = () => (writing = writing.then(reporting(write, false)));
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.blur();
  };
  addEventListener("beforeunload", (event) => draft && event.preventDefault());
}
