// The hint, which goes by the cards that were seen.
import { drawMove } from "./chalk.js";
import { consult, inTurn, onScene, play } from "./game.js";
import { percent, say, sayWhyNot } from "./voice.js";

let advised = null;

export const playAdvice = () => advised && play(advised.move);

// Draw a move on the table, and offer to play it.
export function advise(move, headline, detail, tone = "hint") {
  advised = move;
  drawMove(move);
  say(headline, detail, { "Play it": () => inTurn(playAdvice) }, tone);
}

async function hint() {
  const answer = await consult("/hint", "Thinking…");
  if (!answer) return;
  const { best, chance, remark } = answer;
  if (!best) return say("", remark);
  const odds = chance === null ? "" : `Chance of winning: ${percent(chance)}.`;
  advise(best, best.action, [odds, remark].filter(Boolean).join(" "));
}

byId("hint").onclick = () => hint().catch((error) => sayWhyNot(error, "No hint."));
onScene(() => { advised = null; });
