// The dialogs in which a game comes to the table, and leaves it as text.
import { ask, askAbout, backToOwn, begin, inTurn, patiently, record, refused, scene } from "./game.js";
import { counted } from "./panel.js";
import { newRecord, unfinished } from "./shelf.js";

const dialog = byId("new-dialog");
const fields = byId("new-form").elements;
let attempt = null;

const rulesOf = (game) => [...dialog.querySelectorAll(`[data-when="${game}"] [data-rule]`)];
const inputsOf = (rule) => [...rule.querySelectorAll("input, select")];
const usual = (rule) => JSON.parse(rule.dataset.usual);

// An empty number is NaN, which JSON sends as null.
function readRule(rule) {
  const read = ({ type, checked, valueAsNumber, value }) => ({ checkbox: checked !== usual(rule), number: valueAsNumber })[type] ?? value;
  const values = inputsOf(rule).map(read);
  return values.length > 1 ? values : values[0];
}

function writeRule(rule, value) {
  inputsOf(rule).forEach((input, index) => {
    if (input.type === "checkbox") input.checked = value !== usual(rule);
    else input.value = [value].flat()[index] ?? "";
  });
}

// A named game is a game with some of its rules. The last name that fits the rules is chosen.
function showChoices(event) {
  const rulesNamed = (choice) => Object.entries(JSON.parse(choice.dataset.rules));
  const ruleCalled = (name) => rulesOf(fields.game.value).find((rule) => rule.dataset.rule === name);
  if (event?.target.name === "game") for (const [name, value] of rulesNamed(event.target)) writeRule(ruleCalled(name), value);
  const names = [...fields.game].filter(({ value }) => value === fields.game.value);
  const fits = (choice) => rulesNamed(choice).every(([name, value]) => JSON.stringify(readRule(ruleCalled(name))) === JSON.stringify(value));
  (names.findLast(fits) ?? names[0]).checked = true;
  for (const part of dialog.querySelectorAll("[data-when]")) {
    part.hidden = part.disabled = ![fields.game.value, fields.source.value].includes(part.dataset.when);
  }
  const changed = rulesOf(fields.game.value).filter((rule) => JSON.stringify(readRule(rule)) !== JSON.stringify(usual(rule)));
  const typed = (rule) => inputsOf(rule).map(({ type, value }) => (type === "checkbox" ? "" : value)).join("x");
  const inWords = (rule) => `${rule.querySelector("b").textContent.toLowerCase()} ${typed(rule)}`.trim();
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
  const first = await patiently(answer, "Looking for a deal…", (words) => isWanted() && tell(words))
    .catch(refused((cause) => isWanted() && tell(cause, "refusal")));
  if (!first || !isWanted()) return;
  backToOwn();
  inTurn(() => begin(itsRecord, first));
  dialog.close();
  byId("scroller").focus();
}

// The fields of the other sources are disabled, and so are not sent.
function deal(event) {
  event.preventDefault();
  const { source, game, ...texts } = Object.fromEntries(new FormData(event.target));
  const rules = Object.fromEntries(rulesOf(game).map((rule) => [rule.dataset.rule, readRule(rule)]));
  bring(newRecord(), ask(`/new/${source}`, { game, rules, ...texts }));
}

function itemOf(other) {
  const { title, rules, saved, time } = other;
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return make("button", { onclick: () => bring(other, ask("/open", { saved })) },
    make("b", {}, title), make("small", {}, `${saved.moves ? counted(saved.at, "move") : "being entered"}, ${when}`),
    make("small", { className: "its-rules" }, rules.replace(/^.*?\((.*)\)$/, "$1")));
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

const copiers = [...document.querySelectorAll("[data-copies]")];
const markCopied = (copied) => copiers.forEach((copier) => { copier.textContent = copier === copied ? "Copied" : "Copy"; });

async function offerTexts() {
  for (const [name, text] of Object.entries(await askAbout("/text"))) byId(`${name}-text`).value = text;
  Object.assign(byId("whole"), { open: false, hidden: !scene.can_peek });
  markCopied(null);
  byId("copy-dialog").showModal();
}

byId("copy").onclick = () => {
  backToOwn();
  inTurn(offerTexts);
};

for (const copier of copiers) {
  copier.onclick = async () => {
    const text = byId(copier.dataset.copies);
    text.select();
    await navigator.clipboard.writeText(text.value);
    markCopied(copier);
  };
}
