// The review: the chance of winning after each move, and the moves that cost the most of it.
// Where no chance is given, the costs only rank the moves.
import { adviseAt } from "./advice.js";
import { ask, backToOwn, goTo, inTurn, onScene, patiently, record, refused, scene } from "./game.js";
import { counted, isOpen, percent } from "./panel.js";

const MAX_LISTED = 5;
const LEAST_COST = 0.02; // less is within the noise of the estimates

let review = null; // a row for the start and for each move, as far as they have come

const subjectNow = () => JSON.stringify([record.id, { ...scene.saved, at: 0, ways_past: null }]);
const isCurrent = (which) => which === review && which?.subject === subjectNow();
const hasChances = () => review.rows.every(({ chance }) => chance !== null);
const tell = (words) => { byId("review-words").textContent = words; };

async function start() {
  await backToOwn();
  const { saved, steps } = scene;
  const mine = { subject: subjectNow(), steps, rows: [] };
  review = mine;
  const report = (words) => words && isCurrent(mine) && tell(words);
  draw();
  if (!steps.length) return tell("There is no move to review yet.");
  try {
    while (isCurrent(mine) && mine.rows.length <= steps.length) {
      const doing = `Reviewing move ${Math.max(mine.rows.length, 1)} of ${steps.length}…`;
      tell(doing);
      mine.rows.push(...(await patiently(ask("/review", { saved, first: mine.rows.length }), doing, report)));
      if (isCurrent(mine)) draw();
    }
  } catch (error) {
    refused((cause) => isCurrent(mine) && forget(cause))(error);
  }
}

function forget(words) {
  review = null;
  draw();
  tell(words);
}

function costliest() {
  const counts = hasChances() ? (cost) => cost >= LEAST_COST : (cost) => cost > 0;
  const slips = review.rows.map((row, at) => ({ ...row, at })).filter((row) => counts(row.cost));
  return slips.sort((a, b) => b.cost - a.cost).slice(0, MAX_LISTED);
}

function draw() {
  const slips = review ? costliest() : [];
  byId("review-again").hidden = Boolean(review);
  byId("chances").hidden = !review?.rows.length || !hasChances();
  byId("costliest").replaceChildren(...slips.map(itemOf));
  if (!review?.rows.length) return;
  if (hasChances()) drawChart(slips);
  if (review.rows.length > review.steps.length) tell(conclusion(slips));
}

function conclusion(slips) {
  const moves = counted(review.steps.length, "move");
  if (hasChances()) return slips.length ? "The costliest moves:" : `In ${moves}, none cost as much as ${100 * LEAST_COST} points.`;
  return slips.length ? "The moves that kabale thinks cost the most, the worst first:" : `In ${moves}, kabale finds none to improve.`;
}

function drawChart(slips) {
  const { rows, steps } = review;
  const now = scene.saved.at;
  const x = (at) => (100 * at) / steps.length;
  const points = rows.map(({ chance }, at) => `${x(at)} ${100 - 100 * chance}`);
  byId("curve").setAttribute("d", `M${points.join("L")}`);
  byId("area").setAttribute("d", `M0 100L${points.join("L")}V100z`);
  byId("slips").setAttribute("d", slips.map(({ at }) => `M${points[at]}h0`).join(""));
  byId("place").setAttribute("d", `M${x(now)} 0v100`);
  byId("chance-now").value = rows[now] ? `${percent(rows[now].chance)} at ${now ? `move ${now}` : "the start"}` : "";
}

function itemOf({ at, cost, chance, better }) {
  const played = review.steps[at].action;
  const detail = hasChances()
    ? `Chance of winning: ${percent(chance)}, against ${percent(chance - cost)} after ${played}.`
    : `kabale prefers this to ${played}.`;
  const onclick = () => adviseAt(at, better, detail);
  return make("li", {}, make("button", { onclick },
    make("b", {}, `${at + 1}. ${played}`),
    make("span", {}, `Better: ${better.action}`),
    make("em", {}, hasChances() ? `−${Math.round(100 * cost)} points` : "")));
}

byId("chart").onclick = ({ clientX }) => {
  const { left, width } = byId("chart").getBoundingClientRect();
  inTurn(() => goTo(Math.round(((clientX - left) / width) * scene.steps.length)));
};
byId("review-again").onclick = start;
byId("review").addEventListener("toggle", () => isOpen("review") && !isCurrent(review) && start());
onScene(() => (isCurrent(review) ? draw() : forget("")));
