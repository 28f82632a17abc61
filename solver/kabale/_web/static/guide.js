// The guide, for a followed game that can be undone: what to take back, and what to play then.
import { advise, offerOf, think } from "./advice.js";
import { consult, goTo, isPreviewing, own, preview, record, request, scene } from "./game.js";
import { counted, isOpen, offer, say } from "./panel.js";
import { goingFurtherBack } from "./picker.js";
import { offerWaysOut } from "./ways_out.js";

const STEPS_LISTED = 5;

// The server's answer, with the moves and the cards that it was given.
// It holds while the player keeps to it, and no card gets a name.
let plan = null;

const played = () => scene.saved.moves.slice(0, scene.saved.at);
const leadsTo = (moves) => played().every((move, at) => move === moves[at]);

function cards() {
  const { can_undo, tableau, undealt, waste } = scene.saved;
  return JSON.stringify([record.id, can_undo, tableau, undealt, waste]);
}

// Whether the player has gone back as the plan says, and has since made only its moves.
export function isOnPlan() {
  if (plan?.cards !== cards() || scene.saved.at < plan.back_to) return false;
  return leadsTo([...plan.from.slice(0, plan.back_to), ...plan.line.map(({ move }) => move)]);
}

// Give the plan's next step. The answer is whether it has one.
export function followPlan() {
  if (plan?.cards !== cards() || scene !== own) return false;
  const ahead = scene.saved.at - plan.back_to;
  if (isOnPlan() && ahead < plan.line.length) {
    advise(plan.line[ahead], isAsAsked() ? plan.words : progress(ahead));
    listWay(0, plan.line.slice(ahead));
    return true;
  }
  if (ahead > 0 && leadsTo(plan.from)) {
    askToTakeBack(ahead);
    listWay(ahead, plan.line);
    return true;
  }
  return false;
}

// What the plan says of the game is true only of the table for which it was made.
const isAsAsked = () => scene.saved.at === plan.from.length && leadsTo(plan.from);

function progress(made) {
  const end = plan.wins ? "a win" : "the next unknown card";
  return `Move ${made + 1} of ${plan.line.length} on the way to ${end}.`;
}

const whereToStop = () => (plan.back_to ? `move ${plan.back_to}, ${scene.steps[plan.back_to - 1].action}` : "the start");

// The table to go back to is shown at once, unless the player is looking for something on their own.
function askToTakeBack(count) {
  const isLooking = scene.saved.at < scene.steps.length || scene.notes || isOpen("correct");
  const frame = { ...plan.frame, status: `Once back at ${whereToStop()}` };
  const stop = plan.back_to ? `Undo until ${whereToStop()}, is the last one made.` : "Go back to the start.";
  const { back_to, words } = plan;
  say(`Take back ${counted(count, "move")}`, isAsAsked() ? `${words} ${stop}` : stop, {
    Done: offerOf(() => goTo(back_to)),
    Compare: () => preview(isPreviewing ? null : frame),
  }, "hint");
  if (!isLooking) preview(frame);
}

function listWay(takeBack, line) {
  const steps = line.slice(0, STEPS_LISTED).map(({ action }) => action);
  if (takeBack) steps.unshift(`take back ${counted(takeBack, "move")}, to ${whereToStop()}`);
  if (line.length > STEPS_LISTED) steps.push(`and ${counted(line.length - STEPS_LISTED, "more move")}`);
  byId("way").replaceChildren(...steps.map((step) => make("li", {}, step)));
}

async function makePlan() {
  const answer = await consult("/guide", "Looking for a way…");
  if (!answer) return;
  plan = { ...answer, from: played(), cards: cards() };
  if (followPlan()) return;
  say("No way on.", answer.words);
  offerWaysOut();
}

// Moves that are set aside leave the table behind the real one, so the guide waits for them.
export function guideUnasked() {
  const { entry, asked, ending, set_aside, saved: { can_undo } } = scene;
  byId("can-undo").checked = Boolean(can_undo);
  byId("way").replaceChildren();
  offer(byId("further"), goingFurtherBack());
  const isDue = can_undo && !entry && !asked.length && ending !== "won" && !set_aside && scene === own;
  if (isDue && !followPlan()) think(makePlan, "No guide.");
}

byId("can-undo").onchange = ({ target }) => request("/can-undo", { can_undo: target.checked })();
