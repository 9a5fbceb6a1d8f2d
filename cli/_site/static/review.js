// Reviewing the game. The verdicts are written into it, and the graph is drawn from what it records.
import { byId, element } from "./dom.js";
import { amend, announce, askToEdit, goTo, now, position } from "./game.js";
import { reporting, tell } from "./messages.js";
import { follow } from "./server.js";
import { COLORS, sideName } from "./sides.js";

const [WIDTH, HEIGHT] = [1000, 120];

let running = null; // the `sitting` that it is for, a `search` to abort, and its `progress`
let drawnView = null;

function drawGraph({ names, shares, marks }) {
  let last = 0.5; // stands in for a position that has no score
  const heights = shares.map((share) => HEIGHT * (1 - (last = share ?? last)));
  const x = (ply) => (WIDTH * ply) / (names.length - 1);
  const line = (x1, y1, x2, y2, more = {}) => element("line", { x1, y1, x2, y2, ...more });
  const outline = heights.map((y, ply) => `${x(ply)},${y}`).join(" ");
  const dots = marks.flatMap((mark, ply) => (mark ? [line(x(ply), heights[ply], x(ply), heights[ply], { "data-mark": mark })] : []));
  const here = names.indexOf(now.view.at);
  byId("graph").replaceChildren(
    element("polygon", { points: `0,${HEIGHT} ${outline} ${WIDTH},${HEIGHT}` }),
    line(0, HEIGHT / 2, WIDTH, HEIGHT / 2),
    ...(here < 0 ? [] : [line(x(here), 0, x(here), HEIGHT, { class: "here" })]),
    ...dots,
  );
}

function accuracyText({ accuracy }) {
  const sides = COLORS.filter((color) => accuracy[color] !== null);
  const figures = sides.map((color) => `${sideName(color)} ${Math.round(accuracy[color])}%`);
  return figures.length ? `Accuracy: ${figures.join(", ")}` : "";
}

export function drawReview() {
  const { review, summary } = now.view;
  if (running && running.sitting !== now.sitting) running.search.abort();
  byId("review").disabled = Boolean(running) || !summary.plies;
  byId("review").textContent = running ? `Reviewing, ${Math.round(100 * running.progress)}%` : "Review game";
  byId("review-result").hidden = !review;
  if (!review || drawnView === (drawnView = now.view)) return;
  drawGraph(review);
  byId("accuracy").textContent = accuracyText(review);
  byId("worst").hidden = !review.worst;
  byId("worst").textContent = review.worst ? `Worst: ${review.worst.move}` : "";
}

const showWorst = () => goTo(({ review }) => review?.worst?.name);

/** The game can be played and changed meanwhile. */
async function runReview() {
  const mine = (running = { sitting: now.sitting, search: new AbortController(), progress: 0 });
  try {
    announce();
    const edit = await follow("review", position(), mine.search.signal, ({ done, total }) => {
      if (total) mine.progress = done / total;
      announce();
    });
    await amend(() => mine.sitting === now.sitting && { answer: askToEdit({ edit }), shelves: true, label: () => "the review" });
  } finally {
    running = null;
    announce();
  }
  const { review } = now.view;
  if (review && mine.sitting === now.sitting) {
    tell(`${accuracyText(review)}.`, review.worst && { label: `Worst: ${review.worst.move}`, action: showWorst });
  }
}

export function setUpReview(showMoves) {
  byId("review").onclick = reporting(() => {
    showMoves();
    return runReview();
  });
  byId("worst").onclick = reporting(showWorst);
  byId("graph").onpointerdown = reporting(({ clientX }) => {
    const { left, width } = byId("graph").getBoundingClientRect();
    return goTo(({ review }) => review?.names[Math.round(((clientX - left) / width) * (review.names.length - 1))]);
  });
}
