// The peek, which uses the face-down cards. Its answers stay in their own pane, and go with the next move.
import { offerNewGame } from "./dialogs.js";
import {
  adopt, backToOwn, consult, inTurn, isPreviewing, onScene, own, playOnFromWatched, playOut, preview,
  refused, scene, show, STOP,
} from "./game.js";
import { closePane, offer, openPane, say } from "./panel.js";

function tell(headline, details, offers) {
  const row = make("div", { className: "offers" });
  offer(row, offers);
  const heading = headline ? [make("h2", {}, headline)] : [];
  const paragraphs = details.filter(Boolean).map((words) => make("p", {}, words));
  byId("peeked").replaceChildren(...heading, ...paragraphs, row);
}

const calmly = (question) => () => question().catch(refused(offerToPeek));
const offerToPeek = (cause) => tell("", [cause], { "Can it still be won?": calmly(peek) });

export function openPeek() {
  openPane("peek");
  calmly(peek)();
}

async function peek() {
  const answer = await consult("/peek", "Solving…");
  if (!answer) return;
  const { verdict, words, mistake, reason, frame } = answer;
  tell(words, [mistake?.words, reason], {
    "Watch a short finish": verdict === "won" && !scene.ending && calmly(watch),
    [`Back to before move ${mistake?.back_to + 1}`]: mistake && calmly(() => getPast(mistake)),
    "Show cards": frame && (() => preview(isPreviewing ? null : frame)),
    New: verdict === "lost" && offerNewGame,
  });
}

async function getPast({ back_to }) {
  const before = await consult("/way-past", "Looking for a way past it…", { back_to });
  const asked = scene;
  if (before) await inTurn(() => scene === asked && adopt(before));
}

// The player's own game stays as it was, unless they go on from what they have watched.
async function watch() {
  const moves = await consult("/finish", "Looking for a short finish…");
  if (!moves) return;
  closePane();
  const isUndisturbed = await playOut(moves, MILLISECONDS_A_MOVE, (next) => {
    const progress = `Peeking: move ${next.saved.at - own.saved.at} of ${moves.length}.`;
    show({ ...next, ending: null, notes: null });
    say(next.steps[next.saved.at - 1].action, progress, STOP, "peek");
  });
  if (!isUndisturbed) return;
  const back = { "Back to my game": backToOwn };
  if (scene.saved.at === own.saved.at + moves.length) say("That wins.", "", back, "peek");
  else say("", "", { "Play on from here": playOnFromWatched, ...back }, "peek");
}

byId("peek").addEventListener("toggle", () => preview(null));
onScene(() => offerToPeek());
