// Opens the saved game, connects the parts of the page, and draws them all after every change.
import { drawAnalysis, setUpAnalysis } from "./analysis.js";
import { glide, listen } from "./board.js";
import { drawComment, setUpComment } from "./comment.js";
import { drawControls, setUpControls } from "./controls.js";
import { byId } from "./dom.js";
import { drawEditor, pieceMover, setUpEditor } from "./editor.js";
import { drawExchange, setUpExchange } from "./exchange.js";
import { announce, now, restore, watch } from "./game.js";
import { drawGames, setUpGames } from "./games.js";
import { drawInspector, overlay, setUpInspector, squarePicker, wantsSquare } from "./inspector.js";
import { complain, reporting } from "./messages.js";
import { drawMoveList, setUpMoveList } from "./move-list.js";
import { upgrade } from "./old-formats.js";
import { reconsider } from "./opponent.js";
import { drawPlayers, newGame, setUpPlayers } from "./players.js";
import { drawReview, setUpReview } from "./review.js";
import { state } from "./saved.js";
import { ask, patiently } from "./server.js";
import { hasEngine } from "./sides.js";
import { drawSeats, drawTable, moveMaker } from "./table.js";

const tabs = document.querySelectorAll("[data-tab]");
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const mover = moveMaker(() => announce());
let tab = "moves";

const isDark = () => state.dark ?? systemDark.matches;
const drawTheme = () => document.documentElement.classList.toggle("dark", isDark());

function draw(move) {
  drawTheme();
  for (const button of tabs) {
    button.setAttribute("aria-selected", button.dataset.tab === tab);
    byId(`${button.dataset.tab}-panel`).hidden = button.dataset.tab !== tab;
  }
  byId("play-card").hidden = byId("engine").hidden = tab === "editor";
  for (const part of [drawControls, drawAnalysis, drawReview, drawComment, drawPlayers, drawExchange, drawGames, drawSeats]) part();
  if (tab === "editor") {
    listen(pieceMover);
    drawEditor();
    return;
  }
  if (tab === "bitboards") drawInspector();
  listen(tab === "bitboards" && wantsSquare() ? squarePicker : mover);
  drawTable(tab === "bitboards" ? overlay() : []);
  drawMoveList(hasEngine(state.game.players) && !state.game.paused && !now.view.ending);
  if (move) glide(move.from, move.to);
}

function openTab(name) {
  [tab, state.editing] = [name, name === "editor"];
  announce();
  byId("side").scrollTop = 0;
}

/** A game of the user's that cannot be read is still on the shelf. */
async function openSavedGame() {
  await upgrade();
  if (state.game) await patiently(restore).catch((error) => complain(`The last game could not be opened: ${error.message}`));
  if (now.view) return;
  state.game = null;
  await patiently(newGame);
}

drawTheme();
systemDark.onchange = drawTheme;
await reporting(async () => {
  const settings = await patiently(() => ask("settings"));
  await openSavedGame();
  const showMoves = () => openTab("moves");
  for (const setUp of [setUpControls, setUpAnalysis, setUpMoveList, setUpComment]) setUp();
  for (const setUp of [setUpReview, setUpGames, setUpEditor, setUpExchange]) setUp(showMoves);
  setUpPlayers(settings, showMoves);
  setUpInspector(settings);
  for (const button of tabs) button.onclick = reporting(() => openTab(button.dataset.tab));
  byId("theme").onclick = () => {
    state.dark = !isDark();
    announce();
  };
  watch(reconsider);
  watch(draw);
  openTab(state.editing ? "editor" : "moves");
})();
