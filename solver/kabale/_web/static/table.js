// The page of `kabale play`: the panel's account of the game, and the game that it opens with.
import { adviseUnasked } from "./advice.js";
import { offerNewGame } from "./dialogs.js";
import { ask, begin, finishing, goTo, inTurn, onScene, refused, request, sayWhyNot, scene } from "./game.js";
import { counted, offerPane, openPane, say } from "./panel.js";
import { candidates, isKeeping } from "./shelf.js";
import "./hand.js";
import "./review.js";

function listSteps() {
  const { steps, saved: { at } } = scene;
  const items = [{ action: "The start", note: "" }, ...steps].map(({ action, note }, number) => {
    const item = make("li", { className: number > at ? "undone" : "" }, make("strong", {}, action), make("span", {}, number > at ? "" : note));
    item.dataset.number = number || "";
    item.ariaCurrent = number === at ? "step" : null;
    item.onclick = () => inTurn(() => goFromList(number));
    return item;
  });
  byId("steps").replaceChildren(...items);
  showCurrentStep();
}

// The list stays still, for the second click of a double one.
async function goFromList(number) {
  const { scrollTop } = byId("steps");
  await goTo(number);
  byId("steps").scrollTop = scrollTop;
}

const showCurrentStep = () => keepInView(byId("steps"), byId("steps").querySelector("[aria-current]"));

// What a change has done besides, and what stands in the way of the moves that are set aside.
function warn() {
  const { notes = [], before, set_aside } = scene;
  const cure = set_aside?.is_illegal ? "Another correction may mend that." : "";
  say("", [...notes, set_aside?.words, cure].filter(Boolean).join(" "), {
    "Leave it out": set_aside?.is_illegal && request("/leave-out"),
    "Take that back": before && request("/open", { saved: before }),
  }, before || set_aside ? "refusal" : "");
}

function comment() {
  const { entry, ending, asked, easy_finish, notes, before, set_aside, steps, saved: { at } } = scene;
  const afterwards = { Review: () => openPane("review"), "New game": offerNewGame };
  if (entry) say("", "Pick or type the cards. Tap a pile to choose it, and then a card of it to change that.");
  else if (notes?.length || set_aside) warn();
  else if (before && at < steps.length) say("Corrected.", "All the moves are kept.", { "To the last move": () => inTurn(() => goTo(steps.length)) });
  else if (ending === "won") say("You won!", `It took ${counted(at, "move")}.`, afterwards, "won");
  else if (ending === "stuck") say("Stuck.", "No move leads anywhere.", afterwards);
  else if (easy_finish.length) say("All is clear.", "The cards only have to go up.", finishing(), "hint");
  else if (at) say(steps[at - 1].action, asked.length ? "" : steps[at - 1].note);
  else say("", scene.is_followed ? "Make each move here as you make it there." : "Tap a card or drag it. Ask for a hint when you like.");
}

onScene(() => {
  const { title, rules, entry, ending, asked, steps, saved: { at } } = scene;
  document.title = `${title} · kabale`;
  byId("title").textContent = title;
  byId("rules").textContent = rules;
  byId("status").textContent = scene.frames.at(-1).status;
  byId("felt").classList.toggle("won", ending === "won");
  byId("toolbar").hidden = Boolean(entry);
  byId("undo").disabled = !at;
  byId("redo").disabled = Boolean(entry) || at === steps.length;
  byId("copy").disabled = Boolean(entry) || asked.length > 0;
  byId("hint").disabled = byId("copy").disabled || ending === "won";
  offerPane("review", !entry);
  offerPane("peek", scene.can_peek);
  offerPane("correct", scene.is_followed && !entry);
  offerPane("guide", scene.is_followed && !entry);
  comment();
  adviseUnasked();
  listSteps();
});

byId("undo").onclick = request("/step", { by: -1 });
byId("redo").onclick = request("/step", { by: 1 });
byId("help").onclick = () => byId("help-dialog").showModal();
byId("moves").addEventListener("toggle", showCurrentStep);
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
  if (cause || !isKeeping) sayWhyNot(cause || "This browser blocks its storage, so a game lasts only until the page is left.");
});
