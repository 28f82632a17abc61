// The page of `kabale play`: the panel's account of the game, and the game that it opens with.
import { adviseWayPast } from "./advice.js";
import { drawRings } from "./chalk.js";
import { offerNewGame } from "./dialogs.js";
import { ask, begin, finishing, goTo, inTurn, onScene, refused, request, sayWhyNot, scene } from "./game.js";
import { guideUnasked, isOnPlan } from "./guide.js";
import { counted, offerPane, openPane, say } from "./panel.js";
import { candidates, isKeeping } from "./shelf.js";
import { offerWaysOut } from "./ways_out.js";
import "./hand.js";
import "./hint.js";
import "./moves.js";
import "./review.js";

// What a change has done. That the guide's moves replace others is no news.
function notify() {
  const { notes, before, corrected = [], replaces } = scene;
  byId("notice").hidden = !notes || (replaces && isOnPlan());
  byId("notes").textContent = notes?.join(" ") ?? "";
  byId("take-back").onclick = request("/open", { saved: before });
  drawRings("corrected", corrected);
}

function warnOfSetAside({ words, is_illegal }) {
  if (!is_illegal) return say("", words, {}, "refusal");
  say("", `${words} Another correction may mend that.`, { "Leave it out": request("/leave-out") }, "refusal");
}

function comment() {
  const { entry, ending, asked, easy_finish, corrected, set_aside, steps, saved: { at } } = scene;
  const afterWin = { Review: () => openPane("review"), New: offerNewGame };
  const onToLast = { "To the last move": () => inTurn(() => goTo(steps.length)) };
  if (entry) say("", "Pick or type the cards. Tap a pile to choose it, and then a card of it to change that.");
  else if (set_aside) warnOfSetAside(set_aside);
  else if (corrected?.length && at < steps.length) say("", "All the moves are kept.", onToLast);
  else if (ending === "won") say("You won!", `It took ${counted(at, "move")}.`, afterWin, "won");
  else if (ending === "stuck") say("Stuck.", "No move leads anywhere.");
  else if (easy_finish.length) say("All is clear.", "The cards only have to go up.", finishing(), "hint");
  else if (at) say(steps[at - 1].action, asked.length ? "" : steps[at - 1].note);
  else if (scene.is_followed) say("", "Make each move here as you make it there.");
  else say("", "Tap a card or drag it. Ask for a hint when you like.");
}

function enableTools() {
  const { entry, ending, asked, steps, saved: { at } } = scene;
  const isIncomplete = Boolean(entry) || asked.length > 0;
  byId("toolbar").hidden = Boolean(entry);
  byId("undo").disabled = !at;
  byId("redo").disabled = Boolean(entry) || at === steps.length;
  byId("copy").disabled = isIncomplete;
  byId("hint").disabled = isIncomplete || ending === "won";
  offerPane("review", !entry);
  offerPane("peek", scene.can_peek);
  offerPane("correct", scene.is_followed && !entry);
  offerPane("guide", scene.is_followed && !entry);
}

onScene(() => {
  document.title = `${scene.title} · kabale`;
  byId("title").textContent = scene.title;
  byId("rules").textContent = scene.rules;
  byId("felt").classList.toggle("won", scene.ending === "won");
  enableTools();
  notify();
  if (scene.isPlayedOut) return;
  comment();
  if (scene.ending === "stuck" && !scene.saved.can_undo) offerWaysOut();
  adviseWayPast();
  guideUnasked();
});

byId("undo").onclick = request("/step", { by: -1 });
byId("redo").onclick = request("/step", { by: 1 });
byId("help").onclick = () => byId("help-dialog").showModal();
byId("felt").append(make("p", { id: "status" }));
byId("felt").classList.add("ready");
byId("scroller").tabIndex = 0;

// A kept game that cannot be opened stays on the shelf, and the next one takes its place.
inTurn(async () => {
  let cause = "";
  for (const record of candidates()) {
    const first = await ask("/open", { saved: record.saved }).catch(refused((words) => { cause = words; }));
    if (!first) continue;
    begin(record, first);
    break;
  }
  if (cause) sayWhyNot(cause);
  else if (!isKeeping) sayWhyNot("This browser blocks its storage, so a game lasts only until the page is left.");
});
