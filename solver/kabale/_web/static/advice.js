// The hint and the guide, which go by the cards that were seen, and the peek, which does not.
import { drawMove } from "./chalk.js";
import {
  backToOwn, consult, felt, finishing, goTo, inTurn, onScene, own, play, playOnFromWatched, playOut,
  record, refused, request, sayWhyNot, scene, show, showFrames, stopPlaying,
} from "./game.js";
import { buttons, closePane, counted, percent, say } from "./panel.js";

let advised = null; // what takes the advice
let plan = null; // how far to go back from which moves, and the line to play from there
export let thinking = null; // the answer that is awaited

export const playAdvice = () => advised?.();

// Draw a move on the table, and offer to play it.
function advise(move, detail, tone = "hint") {
  advised = () => play(move.move);
  drawMove(move);
  say(move.action, detail, { "Play it": () => inTurn(playAdvice), ...finishing() }, tone);
}

export const adviseAt = (count, ...advice) => inTurn(async () => {
  await goTo(count);
  advise(...advice);
});

async function hint() {
  await backToOwn();
  if (followPlan()) return;
  const answer = await consult("/hint", "Thinking…");
  if (!answer) return;
  const { best, chance, exact, remark } = answer;
  if (!best) return say("", remark, finishing());
  const odds = chance === null ? "" : `Chance of winning: ${percent(chance)}${exact ? " (exact)" : ""}.`;
  advise(best, [odds, remark].filter(Boolean).join(" "));
}

const think = (work, headline) => { thinking = work().catch(refused((cause) => sayWhyNot(cause, headline))); };
byId("hint").onclick = () => think(hint, "No hint.");

// A plan holds while the player keeps to it, and no card gets a name.

const played = () => scene.saved.moves.slice(0, scene.saved.at);
const cards = () => JSON.stringify([record.id, scene.saved.can_undo, scene.saved.tableau, scene.saved.undealt, scene.saved.waste]);
const leadsTo = (moves) => played().every((move, at) => move === moves[at]);
const adoptPlan = (answer, tone) => { plan = { ...answer, tone, from: played(), cards: cards() }; };

function followPlan() {
  if (plan?.cards !== cards() || scene !== own) return false;
  const { from, back_to, line, tone, words } = plan;
  const ahead = scene.saved.at - back_to;
  if (line[ahead] && leadsTo([...from.slice(0, back_to), ...line.map(({ move }) => move)])) {
    advise(line[ahead], tone === "peek" ? `Peeking: move ${ahead + 1} of ${line.length} that keep a win.` : words, tone);
  } else if (ahead > 0 && leadsTo(from) && tone !== "peek") {
    advised = () => goTo(back_to);
    say(`Take back ${counted(ahead, "move")}`, words, { Done: () => inTurn(playAdvice) }, tone);
  } else plan = null;
  return Boolean(plan);
}

async function guide() {
  const answer = await consult("/guide", "Looking for a way…");
  if (!answer) return;
  adoptPlan(answer, "hint");
  if (!followPlan()) say("", answer.words);
  const back = scene.saved.at - answer.back_to;
  const steps = [...(back ? [`take back ${counted(back, "move")}`] : []), ...answer.line.map(({ action }) => action)];
  byId("way").textContent = steps.length ? `The way on: ${steps.join(", ")}.` : "";
}

// After the panel's own comment, which this replaces.
export function adviseUnasked() {
  const { entry, asked, ending, notes, set_aside, saved: { can_undo } } = scene;
  advised = null;
  byId("can-undo").checked = Boolean(can_undo);
  if (!entry && !asked.length && followPlan()) return;
  byId("way").textContent = "";
  if (can_undo && !asked.length && ending !== "won" && !notes?.length && !set_aside && scene === own) think(guide, "No guide.");
}

byId("can-undo").onchange = ({ target }) => request("/can-undo", { can_undo: target.checked })();

// The answers of a peek stay in their own pane, and go with the next move.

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
    [`Back to before move ${mistake?.back_to + 1}`]: mistake && calmly(() => getPast(mistake)),
    "Show cards": frame && (() => showFrames(felt.frame === frame ? scene.frames.slice(-1) : [frame])),
  });
}

async function getPast({ back_to }) {
  const answer = await consult("/way-past", "Looking for a way past it…", { back_to });
  if (!answer) return;
  adoptPlan(answer, "peek");
  await inTurn(() => goTo(back_to));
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
