// FEN and PGN in and out, and the games that were put aside.
import { byId, copy, element, reporting } from "./dom.js";
import { nameOf, now, replace, study } from "./game.js";
import { shelf } from "./saved.js";
import { ask } from "./server.js";

const MOST_FILE_BYTES = 20_000_000;
const drawn = { fen: "", pgn: "" }; // a field that differs from this has the user's own text in it
let drawnView = null;

function fill(name) {
  byId(name).value = now.view[name];
  drawn[name] = byId(name).value;
}

/** A menu whose first line is its title. */
function menu(id, title, labels, choose) {
  const option = (label) => element("option", {}, label);
  byId(id).replaceChildren(option(title), ...labels.map((label, index) => option(`${index + 1}. ${label}`)));
  byId(id).hidden = !labels.length;
  byId(id).onchange = reporting(({ target }) => target.selectedIndex && choose(target.selectedIndex - 1));
}

function drawShelf() {
  const games = shelf();
  const labels = games.map((kept) => (
    `${nameOf("white", kept)} - ${nameOf("black", kept)}, ${Math.ceil(kept.game.moves?.length / 2)} moves`
  ));
  menu("shelf", "Earlier games…", labels, async (index) => {
    await replace(() => games[index]);
    drawShelf();
  });
}

export function drawExchange() {
  if (document.activeElement !== byId("shelf") && !byId("position-panel").hidden) drawShelf();
  if (now.view === drawnView) return;
  drawnView = now.view;
  for (const name of ["fen", "pgn"]) {
    if (byId(name).value === drawn[name]) fill(name);
  }
}

async function open(game) {
  await study(game);
  fill("fen");
  fill("pgn");
}

async function loadPgn(text) {
  const { games } = await ask("games", { text });
  const load = async (index) => open(await ask("pgn", { text: games[index]?.text ?? text }));
  const labels = games.length > 1 ? games.map(({ label }) => label) : [];
  menu("game-choice", `Choose one of these ${games.length} games…`, labels, load);
  if (labels.length) byId("game-choice").focus();
  else await load(0);
}

async function loadFile(file) {
  if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is over ${MOST_FILE_BYTES / 1e6} MB.`);
  const decoder = new TextDecoder(byId("encoding").value, { fatal: true });
  await loadPgn(await file.arrayBuffer().then((bytes) => decoder.decode(bytes)).catch(() => {
    throw new Error(`${file.name} is not ${decoder.encoding.toUpperCase()} text. Choose its encoding, and open it again.`);
  }));
}

const loaders = {
  fen: { isWhole: /^\s*(\S+\/){7}\S/, load: (start) => open({ start, moves: [] }) },
  pgn: { isWhole: /^\s*(\[|1\s*\.)/, load: loadPgn },
};
for (const [name, { isWhole, load }] of Object.entries(loaders)) {
  // A whole FEN or game takes the place of the page's own text, wherever the caret is.
  byId(name).onbeforeinput = (event) => {
    if (!isWhole.test(event.data ?? "") || event.target.value !== drawn[name] || event.data.length < 5) return;
    event.preventDefault();
    event.target.value = event.data;
    reporting(() => load(event.data))();
  };
  byId(`copy-${name}`).onclick = reporting(({ target }) => copy(now.view[name], target));
}
byId("fen-form").onsubmit = reporting(() => loaders.fen.load(byId("fen").value));
byId("load-pgn").onclick = reporting(() => loadPgn(byId("pgn").value));
byId("open-pgn").onclick = () => byId("pgn-file").click();
byId("pgn-file").onchange = reporting(({ target }) => {
  const [file] = target.files;
  target.value = "";
  return file && loadFile(file);
});
byId("save-pgn").onclick = () => {
  const href = URL.createObjectURL(new Blob([now.view.pgn], { type: "application/x-chess-pgn" }));
  element("a", { href, download: "game.pgn" }).click();
  URL.revokeObjectURL(href);
};
