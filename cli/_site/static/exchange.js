// FEN and PGN in and out.
import { byId, copy, element } from "./dom.js";
import { amend, begin, inTurn, now } from "./game.js";
import { complain, reporting, tell } from "./messages.js";
import { ask } from "./server.js";
import { namesOf, twoPeople } from "./sides.js";

const MOST_FILE_BYTES = 20_000_000;
const IS_FEN = /^\s*([^\s/[]+\/){7}\S/;
const IS_PGN = /^\s*(\{[^}]*\}\s*)?(\[\s*\w+\s*"|1\s*\.\s*\S)/;

// For a box with text of the user's in it: the view that it `revises`, if it began as the page's
// own text; and `isPasted` while it is just as it was pasted.
const drafts = { fen: null, pgn: null };
let drawnView = null;

function fill(name) {
  drafts[name] = null;
  byId(name).value = now.view[name];
}

/** Typed text stays until it is loaded. A refused paste stays only until the board changes. */
export function drawExchange() {
  if (now.view === drawnView) return;
  drawnView = now.view;
  for (const name of ["fen", "pgn"]) {
    if (!drafts[name] || drafts[name].isPasted) fill(name);
  }
}

/** A position or a game to look at, in which no engine moves. */
const study = (label, request, shelves = false) => begin(label, () => ({ request, players: twoPeople(), shelves }));

async function loadGame(text, shelves) {
  await study("loading a game", { from: "text", text }, shelves);
  fill("pgn");
}

/** Resolves to whether a game was loaded. If there are several, the user is asked to choose. */
async function loadPgn(text, shelves) {
  const { games } = await ask("file", { text });
  const menu = byId("game-choice");
  if (games.length < 2) {
    await loadGame(text, shelves);
    menu.hidden = true;
    return true;
  }
  const labels = [`Choose one of these ${games.length} games…`, ...games.map(({ label }, index) => `${index + 1}. ${label}`)];
  menu.replaceChildren(...labels.map((label) => element("option", {}, label)));
  menu.onchange = reporting(() => menu.selectedIndex && loadGame(games[menu.selectedIndex - 1].text));
  menu.hidden = false;
  menu.focus();
  tell(`There are ${games.length} games to choose from.`);
  return false;
}

/** Typing in the page's own PGN changes the game itself, unless that has moved on meanwhile. */
async function revise(text, { digest }) {
  let isCurrent;
  await amend((at) => (isCurrent = now.view.digest === digest) && {
    answer: ask("start", { from: "text", text, at }),
    shelves: true,
    label: () => "the change to the PGN",
  });
  if (isCurrent) fill("pgn");
  return isCurrent;
}

/** Either box takes either kind of text. Resolves to whether it was loaded. */
async function load(name) {
  const [text, draft] = [byId(name).value, drafts[name]];
  const isFen = IS_FEN.test(text) || (name === "fen" && !IS_PGN.test(text));
  const isRevision = name === "pgn" && Boolean(draft?.revises);
  if (name === "pgn" && !draft) return true;
  if (isFen) await study("loading a position", { fen: text, names: namesOf(twoPeople()) });
  else if (!(isRevision && await revise(text, draft.revises)) && !(await loadPgn(text, isRevision))) return false;
  fill(name);
  return true;
}

/** Resolves to whether a game was loaded. */
async function loadFile(file) {
  if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is over ${MOST_FILE_BYTES / 1e6} MB.`);
  const decoder = new TextDecoder(byId("encoding").value, { fatal: true });
  return loadPgn(await file.arrayBuffer().then((bytes) => decoder.decode(bytes)).catch(() => {
    throw new Error(`${file.name} is not ${decoder.encoding.toUpperCase()} text. Choose its encoding, and open it again.`);
  }));
}

/** Whatever was typed in the PGN box goes into the game first. If it cannot, the user is asked. */
const withTypedText = (verb, action) => reporting(async () => {
  await inTurn(() => {});
  try {
    const revises = drafts.pgn?.revises;
    if (revises && revises.digest !== now.view.digest) throw new Error("the game has changed since you typed it");
    if (!drafts.pgn?.isPasted && !(await load("pgn"))) throw new Error("it holds several games");
  } catch (error) {
    const withoutIt = () => {
      fill("pgn");
      return action();
    };
    complain(`The text in the box is not in the game: ${error.message}`, { label: `${verb} without it`, action: withoutIt });
    return;
  }
  await action();
});

function saveFile() {
  const href = URL.createObjectURL(new Blob([now.view.pgn], { type: "application/x-chess-pgn" }));
  const name = `${now.view.summary.title.replace(/[^\p{L}\p{M}\p{N}-]+/gu, " ").slice(0, 60).trim()}.pgn`;
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
  tell(`Saved as ${name}.`);
}

const copying = (name) => () => copy(now.view[name]).then(() => tell(`Copied the ${name.toUpperCase()}.`));

/** A whole FEN or game takes the place of what is in the box, wherever the caret is, and loads. */
function watchBox(name) {
  const box = byId(name);
  box.onbeforeinput = (event) => {
    const text = event.data ?? "";
    const replacesAll = box.selectionEnd - box.selectionStart === box.value.length;
    const isFreshPaste = event.inputType === "insertFromPaste" && (replacesAll || name === "fen" || drafts[name]?.isPasted);
    if (isFreshPaste || IS_FEN.test(text) || IS_PGN.test(text)) {
      event.preventDefault();
      [box.value, drafts[name]] = [text, { isPasted: true }];
      reporting(() => load(name))();
    } else drafts[name] = { revises: !replacesAll && (drafts[name] ? drafts[name].revises : now.view) };
  };
}

export function setUpExchange(showMoves) {
  for (const name of ["fen", "pgn"]) watchBox(name);
  byId("fen-form").onsubmit = reporting(() => load("fen"));
  byId("load-pgn").onclick = reporting(() => inTurn(() => {}).then(() => load("pgn")));
  byId("copy-fen").onclick = reporting(copying("fen"));
  byId("copy-pgn").onclick = withTypedText("Copy", copying("pgn"));
  byId("save-pgn").onclick = withTypedText("Save", saveFile);
  byId("open-pgn").onclick = () => byId("pgn-file").click();
  byId("pgn-file").onchange = reporting(async ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file && await loadFile(file)) showMoves();
  });
}
