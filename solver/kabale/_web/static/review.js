// The review: the chance of winning after each move, and the moves that cost the most of it.
// Under rules where no chance is given, the costs only rank the moves.
import { adviseAt } from "./advice.js";
import { ask, backToOwn, goTo, inTurn, onScene, patiently, record, refused, scene } from "./game.js";
import { isOpen, percent } from "./panel.js";

let review = null; // it gets the server's `chances`, `mistakes` and `words` when they come

const subjectNow = () => JSON.stringify([record.id, { ...scene.saved, at: 0, ways_past: null }]);
const isCurrent = (which) => which === review && which?.subject === subjectNow();
const tell = (words) => { byId("review-words").textContent = words; };

async function start() {
  await backToOwn();
  const { saved, steps } = scene;
  const mine = { subject: subjectNow(), steps, chances: null, mistakes: [] };
  review = mine;
  const report = (words) => words && isCurrent(mine) && tell(words);
  draw();
  if (!steps.length) return tell("There is no move to review yet.");
  try {
    report("Reviewing…");
    Object.assign(mine, await patiently(ask("/review", { saved }), "Reviewing…", report));
    if (isCurrent(mine)) draw();
    report(mine.words);
  } catch (error) {
    refused((cause) => isCurrent(mine) && forget(cause))(error);
  }
}

function forget(words) {
  review = null;
  draw();
  tell(words);
}

function draw() {
  const { chances, mistakes = [] } = review ?? {};
  byId("review-again").hidden = Boolean(review);
  byId("chances").hidden = !chances;
  byId("costliest").replaceChildren(...mistakes.map(itemOf));
  if (chances) drawChances(chances, mistakes.map(({ at }) => at), scene.saved.at);
}

function itemOf({ at, cost, kind, rule, better }) {
  const { chances, steps } = review;
  const played = steps[at].action;
  const detail = chances
    ? `Chance of winning: ${percent(chances[at])}, against ${percent(Math.max(chances[at] - cost, 0))} after ${played}.`
    : `kabale prefers this to ${played}.`;
  const lesson = rule ? ` The coach's rule: ${rule}` : "";
  const onclick = () => adviseAt(at, better, detail + lesson);
  return make("li", {}, make("button", { onclick },
    make("b", {}, `${at + 1}. ${played}`),
    make("span", {}, `${kind}. Better: ${better.action}`),
    make("em", {}, chances ? `−${Math.round(100 * cost)} points` : "")));
}

byId("chart").onclick = (click) => inTurn(() => goTo(movesUpTo(click, scene.steps.length)));
byId("review-again").onclick = start;
byId("review").addEventListener("toggle", () => isOpen("review") && !isCurrent(review) && start());
onScene(() => (isCurrent(review) ? draw() : forget("")));
