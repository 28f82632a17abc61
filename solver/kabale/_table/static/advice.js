// The hint, which goes by the cards that were seen, and the peek, which does not.
import { drawMove } from "./chalk.js";
import {
  backToOwn, consult, felt, goTo, inTurn, onScene, own, play, playOnFromWatched, playOut,
  refused, sayWhyNot, scene, show, showFrames, stopPlaying,
} from "./game.js";
import { buttons, closePane, percent, say } from "./panel.js";

let advised = null;

export const playAdvice = () => advised && play(advised.move);

// Draw a move on the table, and offer to play it.
function advise(move, detail, tone = "hint") {
  advised = move;
  drawMove(move);
  say(move.action, detail, { "Play it": () => inTurn(playAdvice) }, tone);
}

export const adviseAt = (count, ...advice) => inTurn(async () => {
  await goTo(count);
  advise(...advice);
});

async function hint() {
  const answer = await consult("/hint", "Thinking…");
  if (!answer) return;
  const { best, chance, exact, remark } = answer;
  if (!best) return say("", remark);
  const odds = chance === null ? "" : `Chance of winning: ${percent(chance)}${exact ? " (exact)" : ""}.`;
  advise(best, [odds, remark].filter(Boolean).join(" "));
}

byId("hint").onclick = () => hint().catch(refused((cause) => sayWhyNot(cause, "No hint.")));
onScene(() => { advised = null; });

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
