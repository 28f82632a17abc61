// What kabale says: the hint and the review, which go by the cards that were seen, and the peek.
import { drawMove } from "./chalk.js";
import {
  ask, backToOwn, consult, felt, goTo, inTurn, onScene, own, patiently, play, playOnFromWatched, playOut,
  record, refused, sayWhyNot, scene, show, showFrames, stopPlaying,
} from "./game.js";
import { buttons, closePane, counted, isOpen, percent, say } from "./panel.js";

let advised = null;

export const playAdvice = () => advised && play(advised.move);

// Draw a move on the table, and offer to play it.
function advise(move, detail, tone = "hint") {
  advised = move;
  drawMove(move);
  say(move.action, detail, { "Play it": () => inTurn(playAdvice) }, tone);
}

const adviseAt = (count, ...advice) => inTurn(async () => {
  await goTo(count);
  advise(...advice);
});

async function hint() {
  const answer = await consult("/hint", "Thinking…");
  if (!answer) return;
  const { best, chance, remark } = answer;
  if (!best) return say("", remark);
  const odds = chance === null ? "" : `Chance of winning: ${percent(chance)}.`;
  advise(best, [odds, remark].filter(Boolean).join(" "));
}

byId("hint").onclick = () => hint().catch(refused((cause) => sayWhyNot(cause, "No hint.")));
onScene(() => { advised = null; });

// The peek uses the face-down cards. Its answers stay in their own pane, and go with the next move.

function tellPeeked(headline, details, offers) {
  byId("peeked").replaceChildren(
    ...(headline ? [make("h2", {}, headline)] : []),
    ...details.filter(Boolean).map((words) => make("p", {}, words)),
    make("div", { className: "offers" }, ...buttons(offers)),
  );
}

const calmly = (question) => () => question().catch(refused(offerToPeek));
const offerToPeek = (cause) => tellPeeked("", [cause], { "Can it still be won?": calmly(peek) });

async function peek() {
  const answer = await consult("/peek", "Solving…");
  if (!answer) return;
  const { verdict, words, mistake, reason, frame } = answer;
  tellPeeked(words, [mistake?.words, reason], {
    "Watch a short finish": verdict === "won" && !scene.ending && calmly(watch),
    [`Back to before move ${mistake?.back_to + 1}`]: mistake && (() => adviseAt(mistake.back_to, mistake.instead, "Peeking: this keeps a win.", "peek")),
    "Show cards": frame && (() => showFrames(felt.frame === frame ? scene.frames.slice(-1) : [frame])),
  });
}

// The player's own game stays as it was, unless they go on from what they have watched.
async function watch() {
  const moves = await consult("/finish", "Looking for a short finish…");
  if (!moves) return;
  const back = { "Back to my game": backToOwn };
  closePane();
  const isUndisturbed = await playOut(moves, MILLISECONDS_A_MOVE, (next) => {
    const progress = `Peeking: move ${next.saved.at - own.saved.at} of ${moves.length}.`;
    show({ ...next, ending: null });
    say(next.steps[next.saved.at - 1].action, progress, { Stop: () => stopPlaying() }, "peek");
  });
  if (!isUndisturbed) return;
  if (scene.saved.at === own.saved.at + moves.length) say("That wins.", "", back, "peek");
  else say("", "", { "Play on from here": playOnFromWatched, ...back }, "peek");
}

byId("peek").addEventListener("toggle", () => felt.frame?.marked && showFrames(scene.frames.slice(-1)));
onScene(() => offerToPeek());

// The review: the chance of winning after each move, and the moves that cost the most of it.
// Under rules where no chance is given, the costs only rank the moves.

const MAX_LISTED = 5;
const LEAST_COST = 0.02; // less is within the noise of the estimates

let review = null; // a row for the start and for each move, as far as they have come

const subjectNow = () => JSON.stringify([record.id, { ...scene.saved, at: 0 }]);
const isCurrent = (which) => which === review && which?.subject === subjectNow();
const hasChances = () => review.rows.every(({ chance }) => chance !== null);
const tellReviewed = (words) => { byId("review-words").textContent = words; };

async function startReview() {
  await backToOwn();
  const { saved, steps } = scene;
  const mine = (review = { subject: subjectNow(), steps, rows: [] });
  const report = (words) => words && isCurrent(mine) && tellReviewed(words);
  drawReview();
  if (!steps.length) return tellReviewed("There is no move to review yet.");
  try {
    while (isCurrent(mine) && mine.rows.length <= steps.length) {
      const doing = `Reviewing move ${Math.max(mine.rows.length, 1)} of ${steps.length}…`;
      tellReviewed(doing);
      mine.rows.push(...(await patiently(ask("/review", { saved, first: mine.rows.length }), doing, report)));
      if (isCurrent(mine)) drawReview();
    }
  } catch (error) {
    refused((cause) => isCurrent(mine) && forgetReview(cause))(error);
  }
}

function forgetReview(words) {
  review = null;
  drawReview();
  tellReviewed(words);
}

function costliest() {
  const counts = hasChances() ? (cost) => cost >= LEAST_COST : (cost) => cost > 0;
  const slips = review.rows.map((row, at) => ({ ...row, at })).filter((row) => counts(row.cost));
  return slips.sort((a, b) => b.cost - a.cost).slice(0, MAX_LISTED);
}

function drawReview() {
  const slips = review ? costliest() : [];
  byId("review-again").hidden = Boolean(review);
  byId("chances").hidden = !review?.rows.length || !hasChances();
  byId("costliest").replaceChildren(...slips.map(itemOf));
  if (!review?.rows.length) return;
  if (hasChances()) drawChart(slips);
  if (review.rows.length > review.steps.length) tellReviewed(conclusion(slips));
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
byId("review-again").onclick = startReview;
byId("review").addEventListener("toggle", () => isOpen("review") && !isCurrent(review) && startReview());
onScene(() => (isCurrent(review) ? drawReview() : forgetReview("")));
