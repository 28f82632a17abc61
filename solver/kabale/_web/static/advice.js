// Advice that is drawn on the table: a hint, the guide's next step, or the way past a mistake.
import { drawMove } from "./chalk.js";
import { finishing, goTo, inTurn, onScene, play, refused, sayWhyNot, scene } from "./game.js";
import { say } from "./panel.js";

let advised = null; // what takes the advice
export let thinking = null; // the answer that is awaited

export const takeAdvice = () => advised?.();

// The action of a button that takes this advice. P takes it too, until the table changes.
export function offerOf(advice) {
  advised = advice;
  return () => inTurn(() => advised === advice && advice());
}

// Draw a move on the table, and offer to play it.
export function advise(move, detail, tone = "hint") {
  drawMove(move);
  say(move.action, detail, { "Play it": offerOf(() => play(move.move)), ...finishing() }, tone);
}

export const adviseAt = (count, move, detail) => inTurn(async () => {
  await goTo(count);
  advise(move, detail);
});

export function think(work, headline) {
  thinking = work().catch(refused((cause) => sayWhyNot(cause, headline)));
}

// A hint could lead to the same mistake again, so the way past it comes first.
export function adviseWayPast() {
  const move = scene.way_past;
  if (move) advise(move, `Peeking: move ${move.number} of ${move.of} that keep a win.`, "peek");
  return Boolean(move);
}

onScene(() => { advised = null; });
