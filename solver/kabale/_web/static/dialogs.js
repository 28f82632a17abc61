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

// A named game is a game with some of its rules. The first name of each game is its plain one.
const namesOf = (game) => [...fields.game].filter(({ value }) => value === game);
const rulesNamed = (name) => JSON.parse(name.dataset.rules);
const isSetTo = (rule, value) => JSON.stringify(readRule(rule)) === JSON.stringify(value);
const plainRules = new Map(); // the value that each rule last had under the plain name

// A rule that only another name sets goes back to what it was before that.
function takeName(name) {
  const wanted = rulesNamed(name);
  for (const rule of rulesOf(name.value)) {
    const key = rule.dataset.rule;
    const isNamed = namesOf(name.value).some((other) => key in rulesNamed(other));
    if (key in wanted) writeRule(rule, wanted[key]);
    else if (isNamed) writeRule(rule, plainRules.get(rule) ?? usual(rule));
  }
}

// The last name that fits the rules is chosen.
function chooseName() {
  const rules = rulesOf(fields.game.value);
  const names = namesOf(fields.game.value);
  const fits = (name) => {
    const wanted = rulesNamed(name);
    return rules.every((rule) => !(rule.dataset.rule in wanted) || isSetTo(rule, wanted[rule.dataset.rule]));
  };
  const chosen = names.findLast(fits) ?? names[0];
  chosen.checked = true;
  if (chosen !== names[0]) return;
  for (const rule of rules) plainRules.set(rule, readRule(rule));
}

function ruleInWords(rule) {
  const typed = inputsOf(rule).map(({ type, value }) => (type === "checkbox" ? "" : value));
  return `${rule.querySelector("b").textContent.toLowerCase()} ${typed.join("x")}`.trim();
}

function showChoices(event) {
  if (event?.target.name === "game") takeName(event.target);
  chooseName();
  for (const part of dialog.querySelectorAll("[data-when]")) {
    const applies = [fields.game.value, fields.source.value].includes(part.dataset.when);
    Object.assign(part, { hidden: !applies, disabled: !applies });
  }
  const changed = rulesOf(fields.game.value).filter((rule) => !isSetTo(rule, usual(rule)));
  byId("rules-chosen").textContent = changed.map(ruleInWords).join(", ") || "the usual";
}

function tell(words, tone = "") {
  byId("new-message").textContent = words;
  byId("new-message").dataset.tone = tone;
}

// The dialog stays open on a refusal, with all that was typed.
async function bring(itsRecord, answer) {
  const mine = {};
  attempt = mine;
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
