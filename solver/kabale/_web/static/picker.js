// The card picker of a followed game: enter the table, name a card that shows, correct a slip.
import { drawRings } from "./chalk.js";
import { askAbout, begin, change, felt, inTurn, onScene, record, request, scene } from "./game.js";
import { buttons, closePane, isOpen, say } from "./panel.js";
import { copyOf, discard, shelved } from "./shelf.js";

const FROM_THE_TOP = ["is on top of the waste, to be played", "lies just under the top one of the waste", "lies third from the top of the waste"];
const choices = [...byId("cards").children];
let take = null; // what is done with a card that is picked
let typedRank = null;

const isPlaced = (card) => card in scene.placed;
const pick = (card) => inTurn(() => take?.(card));

// Cards that are not `usual` are dimmed, but can be picked.
function pose(question, place, offers, taker, usual = (card) => !isPlaced(card), allowed = scene.choices) {
  take = taker;
  byId("picker").hidden = false;
  byId("question").textContent = question;
  byId("counters").replaceChildren();
  byId("picker-offers").replaceChildren(...buttons(offers));
  for (const choice of choices) Object.assign(choice, { disabled: !allowed.includes(choice.value), ariaPressed: !usual(choice.value) });
  drawRings("asked", [place]);
  felt.scrollTo([felt.spots.has(place) ? place : felt.top(place)]);
}

const sayWhere = (card, offers) => say("", `${spell(card)} ${scene.placed[card]}.`, offers, "refusal");
const ifFree = (taker) => (card) => (isPlaced(card) ? sayWhere(card, { "Correct that one": () => askForCorrection(card) }) : taker(card));

function counter([name, { value, min, max }]) {
  const set = (to) => request("/entry/count", { name, value: to });
  const step = (by, label) => make("button", { onclick: set(value + by), disabled: value + by !== clamp(min, value + by, max), ariaLabel: label }, by > 0 ? "+" : "−");
  const input = make("input", { type: "number", value, min, max, ariaLabel: name, onchange: () => set(input.valueAsNumber)() });
  const answers = ["No", "Yes"].map((word, to) => make("button", { onclick: set(to), ariaPressed: value === Boolean(to) }, word));
  return make("div", {}, make("span", {}, name), ...(typeof value === "boolean" ? answers : [step(-1, "One fewer"), input, step(1, "One more")]));
}

function askForEntry() {
  const { entry: { question, piles, counters }, saved: { pile, is_fresh } } = scene;
  const turnToNextPile = () => change("/entry/pile", { pile: piles[(piles.indexOf(scene.saved.pile) + 1) % piles.length] });
  const add = (card) => change("/entry/add", { card });
  pose(question, pile, {
    "Take back": request("/entry/back"),
    "Next pile": !is_fresh && (() => inTurn(turnToNextPile)),
    Begin: !is_fresh && request("/entry/begin"),
    Cancel: shelved(record.changedFrom) && (() => inTurn(cancelChanges)),
  }, (card) => (felt.spots.get(card)?.pile === pile && pile in SUIT_SYMBOLS ? add : ifFree(add))(card));
  byId("counters").replaceChildren(...counters.map(counter));
}

// The table is changed in a copy, so the game and its moves stay as they were.
const changeTable = async () => begin({ ...copyOf(record), changedFrom: record.id }, await askAbout("/entry/again"));

async function cancelChanges() {
  const [changed, original] = [record, shelved(record.changedFrom)];
  begin(original, await askAbout("/open", { saved: original.saved }));
  discard(changed);
}

async function name(key, card) {
  await change(scene.entry ? "/entry/name" : "/name", { key, card });
  if (isOpen("correct")) closePane();
}

// Of the cards that a draw shows, only the last must be named.
function askForName(key) {
  const [pile] = key.slice(2).split(":");
  const later = pile === "waste" ? scene.asked.slice(scene.asked.indexOf(key) + 1) : [];
  pose(`Which card ${pile === "waste" ? FROM_THE_TOP[later.length] : `has turned up in column ${pile}`}?`, key, {
    "Skip this one": later.length > 1 && (() => askForName(later[0])),
    "Only the playable card": later.length && (() => askForName(later.at(-1))),
  }, ifFree((card) => name(key, card)));
}

// The top of a foundation may really be a card that is shown under it.
function askForCorrection(key) {
  const { pile, faceUp } = felt.spots.get(key) ?? {};
  if (isUnseen(key) && !faceUp) return say("", "That card is face down. If it has a wrong name, pick that name here.");
  const isFree = (card) => !isPlaced(card) || card === key || (pile in SUIT_SYMBOLS && card[1] === pile);
  const swap = (card) => sayWhere(card, { "Swap the two": () => inTurn(() => name(key, card)) });
  const taker = isUnseen(key) ? ifFree((card) => name(key, card)) : (card) => (isFree(card) ? name(key, card) : swap(card));
  pose(`Which card is ${isUnseen(key) ? "that" : `${spell(key)} really`}?`, key, { Cancel: askWhatIsDue }, taker, isFree, choices.map(({ value }) => value));
}

function askWhatIsDue() {
  take = null;
  byId("picker").hidden = true;
  drawRings("asked", []);
  const offers = { "Change the table itself": () => inTurn(changeTable), Close: closePane };
  const question = "Which card has the wrong name? Tap it on the table, or pick it here.";
  if (scene.entry) askForEntry();
  else if (isOpen("correct")) pose(question, "", offers, (card) => isPlaced(card) && askForCorrection(card), isPlaced, Object.keys(scene.placed));
  else if (scene.asked.length) askForName(scene.asked[0]);
}

// Whether a tap on the table is the picker's.
export function takesTap(pile, key) {
  const isChangeable = scene.entry ? pile === scene.saved.pile && isPlaced(key) && !(pile in SUIT_SYMBOLS) : key && isOpen("correct");
  if (isChangeable) askForCorrection(key);
  else if (scene.entry?.piles.includes(pile)) request("/entry/pile", { pile })();
  return Boolean(scene.entry) || isOpen("correct");
}

// Whether a key is the picker's. A card is typed as its rank and then its suit; 10 ends in 0.
export function takesKey(key) {
  if (!isOpen("picker")) return false;
  const letter = key.toUpperCase().replace(/^[01]$/, "T");
  const shortcuts = { escape: isOpen("correct") ? closePane : askWhatIsDue, ...(scene.entry && { backspace: request("/entry/back") }) };
  if (choices.some((choice) => choice.value[0] === letter)) typedRank = letter;
  else if (letter in SUIT_SYMBOLS) pickTyped(letter);
  else if (key in shortcuts) shortcuts[key]();
  else return false;
  return true;
}

function pickTyped(suit) {
  if (typedRank) pick(typedRank + suit);
  typedRank = null;
}

for (const choice of choices) choice.onclick = () => pick(choice.value);
byId("correct").addEventListener("toggle", askWhatIsDue);
onScene(askWhatIsDue);
