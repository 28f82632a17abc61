// The dialog that brings a game to the table.
import { ask, patiently, Refusal } from "./asking.js";
import { backToOwn, begin, inTurn, record, scene } from "./game.js";
import { newRecord, unfinished } from "./shelf.js";
import { counted } from "./voice.js";

const dialog = byId("new-dialog");
const fields = byId("new-form").elements;
let attempt = null;

const rulesOf = (game) => [...dialog.querySelectorAll(`[data-when="${game}"] [data-rule]`)];
const inputsOf = (rule) => [...rule.querySelectorAll("input, select")];
const usual = (rule) => JSON.parse(rule.dataset.usual);

function readRule(rule) {
  const inputs = inputsOf(rule);
  return {
    nothing: () => inputs[0].checked !== usual(rule),
    count: () => (inputs[0].value ? inputs[0].valueAsNumber : null),
    size: () => inputs.map((input) => input.valueAsNumber),
    word: () => inputs[0].value,
  }[rule.dataset.takes]();
}

function writeRule(rule, value) {
  inputsOf(rule).forEach((input, index) => {
    if (input.type === "checkbox") input.checked = value !== usual(rule);
    else input.value = [value].flat()[index] ?? "";
  });
}

function showChoices() {
  for (const part of dialog.querySelectorAll("[data-when]")) {
    part.hidden = part.disabled = ![fields.game.value, fields.source.value].includes(part.dataset.when);
  }
  const changed = rulesOf(fields.game.value).filter((rule) => `${readRule(rule)}` !== `${usual(rule)}`);
  const inWords = (rule) => {
    const value = rule.dataset.takes === "nothing" ? "" : ` ${[readRule(rule)].flat().join("x")}`;
    return rule.querySelector("b").textContent.toLowerCase() + value;
  };
  byId("rules-chosen").textContent = changed.map(inWords).join(", ") || "the usual";
}

function tell(words, tone = "") {
  byId("new-message").textContent = words;
  byId("new-message").dataset.tone = tone;
}

// The dialog stays open on a refusal, with all that was typed.
async function bring(itsRecord, answer) {
  const mine = (attempt = {});
  const isWanted = () => attempt === mine && dialog.open;
  try {
    const first = await patiently(answer, "Looking for a deal…", (words) => isWanted() && tell(words));
    if (!isWanted()) return;
    backToOwn();
    inTurn(() => begin(itsRecord, first));
    dialog.close();
    byId("scroller").focus();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (isWanted()) tell(error.message, "refusal");
  }
}

function deal(event) {
  event.preventDefault();
  const [game, source] = [fields.game.value, fields.source.value];
  const rules = Object.fromEntries(rulesOf(game).map((rule) => [rule.dataset.rule, readRule(rule)]));
  const texts = {
    numbered: { number: fields.number.value },
    pasted: { deal: fields.deal.value, moves: fields.moves.value, order: fields.order.value },
  }[source];
  bring(newRecord(), ask(`/new/${source}`, { game, rules, ...texts }));
}

function itemOf(other) {
  const { title, rules, saved, time } = other;
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return make("button", { title: rules, onclick: () => bring(other, ask("/open", { saved })) },
    make("b", {}, title), make("small", {}, `${saved.moves ? counted(saved.at, "move") : "being entered"}, ${when}`));
}

export function offerNewGame() {
  const others = unfinished().filter((other) => other.id !== record.id);
  byId("shelf").replaceChildren(...others.map(itemOf));
  byId("unfinished").hidden = !others.length;
  fields.game.value = scene.saved.game;
  for (const rule of rulesOf(scene.saved.game)) writeRule(rule, scene.saved.rules[rule.dataset.rule]);
  showChoices();
  tell("");
  dialog.showModal();
}

for (const rule of dialog.querySelectorAll("[data-rule]")) writeRule(rule, usual(rule));
byId("new-form").addEventListener("input", showChoices);
byId("new-form").addEventListener("submit", deal);
byId("rule-choices").addEventListener("invalid", () => { byId("rule-choices").open = true; }, true);
byId("new").onclick = offerNewGame;
