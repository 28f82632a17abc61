// The list of moves, and the games that other moves have replaced.
import { change, goTo, inTurn, onScene, record, scene } from "./game.js";
import { counted } from "./panel.js";

function itemOfStep({ action, note }, number) {
  const isUndone = number > scene.saved.at;
  const item = make("li", { className: isUndone ? "undone" : "" },
    make("strong", {}, action),
    make("span", {}, isUndone ? "" : note));
  item.dataset.number = number || "";
  item.ariaCurrent = number === scene.saved.at ? "step" : null;
  item.onclick = () => inTurn(() => goFromList(number));
  return item;
}

// The list stays still, for the second click of a double one.
async function goFromList(number) {
  const { scrollTop } = byId("steps");
  await goTo(number);
  byId("steps").scrollTop = scrollTop;
}

function itemOfReplaced({ saved, isWon }) {
  const parting = saved.moves.findIndex((move, at) => move !== scene.saved.moves[at]);
  const from = (parting < 0 ? saved.moves.length : parting) + 1;
  const onclick = () => inTurn(() => change("/return", { replaced: saved }, { replaces: true }));
  return make("button", { onclick },
    make("b", {}, `${isWon ? "Won in " : ""}${counted(saved.moves.length, "move")}`),
    make("small", {}, `differs from move ${from}`));
}

const showCurrentStep = () => keepInView(byId("steps"), byId("steps").querySelector("[aria-current]"));

onScene(() => {
  const steps = [{ action: "The start", note: "" }, ...scene.steps];
  const replaced = record.replaced ?? [];
  byId("steps").replaceChildren(...steps.map(itemOfStep));
  byId("replaced").hidden = !replaced.length;
  byId("replaced-games").replaceChildren(...replaced.map(itemOfReplaced));
  showCurrentStep();
});
new ResizeObserver(showCurrentStep).observe(byId("steps"));
