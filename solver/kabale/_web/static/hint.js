// The hint, which goes by the cards that have been seen.
import { advise, adviseWayPast, think } from "./advice.js";
import { backToOwn, consult } from "./game.js";
import { followPlan } from "./guide.js";
import { percent, say } from "./panel.js";
import { offerWaysOut } from "./ways_out.js";

async function hint() {
  await backToOwn();
  if (adviseWayPast() || followPlan()) return;
  const answer = await consult("/hint", "Thinking…");
  if (!answer) return;
  const { best, chance, exact, why, remark } = answer;
  if (!best || chance === 0) offerWaysOut();
  if (!best) return say("Stuck.", remark);
  const odds = chance === null ? "" : `Chance of winning: ${percent(chance)}${exact ? " (exact)" : ""}.`;
  advise(best, [why, odds].join(" ").trim());
}

byId("hint").onclick = () => think(hint, "No hint.");
