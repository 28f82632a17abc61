// Answers that use the face-down cards. They stay in their own pane, and go with the next move.
import { advise } from "./advice.js";
import { Refusal } from "./asking.js";
import { closePane } from "./drawer.js";
import {
  backToOwn, consult, felt, goTo, inTurn, onScene, own, playOnFromWatched, playOut, scene, show, showFrames, stopPlaying,
} from "./game.js";
import { buttons, say } from "./voice.js";

function tell(headline, details, offers) {
  byId("peeked").replaceChildren(
    ...(headline ? [make("h2", {}, headline)] : []),
    ...details.filter(Boolean).map((words) => make("p", {}, words)),
    make("div", { className: "offers" }, ...buttons(offers)),
  );
}

const offerToPeek = (cause) => tell("", [cause], { "Can it still be won?": calmly(peek) });

function calmly(question) {
  return () => question().catch((error) => (error instanceof Refusal ? offerToPeek(error.message) : reportError(error)));
}

async function peek() {
  const answer = await consult("/peek", "Solving…");
  if (!answer) return;
  const { verdict, words, mistake, reason, frame } = answer;
  tell(words, [mistake?.words, reason], {
    "Watch a short finish": verdict === "won" && !scene.ending && calmly(watch),
    [`Back to before move ${mistake?.back_to + 1}`]: mistake && (() => inTurn(() => goBack(mistake))),
    "Show cards": frame && (() => showFrames(felt.frame === frame ? scene.frames.slice(-1) : [frame])),
  });
}

async function goBack({ back_to, instead }) {
  await goTo(back_to);
  advise(instead, instead.action, "Peeking: this keeps a win.", "peek");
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

byId("peek").addEventListener("toggle", () => {
  if (felt.frame?.marked) showFrames(scene.frames.slice(-1));
});
onScene(() => offerToPeek());
