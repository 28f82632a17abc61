// The card picker of a followed game: enter the table, name a card that shows, correct a slip.
import { drawRings } from "./chalk.js";
import { askAbout, begin, change, felt, inTurn, onScene, preview, record, scene } from "./game.js";
import { closePane, isOpen, offer, say } from "./panel.js";
import { discard, newRecord, shelved } from "./shelf.js";

const FROM_THE_TOP = [
  "is on top of the waste, to be played",
  "lies just under the top one of the waste",
  "lies third from the top of the waste",
];
const choices = [...byId("cards").children];
const deck = choices.map(({ value }) => value);
const ranks = [...byId("ranks").children];
let take = null; // what is done with a card that is picked
let rank = null; // that has been typed or tapped, and waits for its suit

const isPlaced = (card) => card in scene.placed;

function pick(card) {
  chooseRank(null);
  inTurn(() => take?.(card));
}

// Where there is no room for 52 cards, only those of the chosen rank are on view.
function chooseRank(chosen) {
  rank = chosen;
  for (const button of ranks) button.ariaPressed = button.value === rank;
  for (const choice of choices) choice.classList.toggle("of-rank", choice.value[0] === rank);
}

// Cards that are not `usual` are dimmed, but can be picked.
function pose(question, { place, offers, taker, usual = (card) => !isPlaced(card), allowed = scene.choices, counters = [] }) {
  take = taker;
  byId("picker").hidden = false;
  byId("question").textContent = question;
  byId("counters").replaceChildren(...counters.map(counter));
  offer(byId("picker-offers"), offers);
  for (const choice of choices) {
    choice.disabled = !allowed.includes(choice.value);
    choice.ariaPressed = !usual(choice.value);
  }
  drawRings("asked", [place]);
  felt.scrollTo([felt.spots.has(place) ? place : felt.top(place)]);
}

const sayWhere = (card, offers) => say("", `${spell(card)} ${scene.placed[card]}.`, offers, "refusal");

const ifFree = (taker) => (card) => {
  if (!isPlaced(card)) return taker(card);
  sayWhere(card, { "Correct that one": () => askForCorrection(card) });
};

// Entering a table.

const count = (name, value) => change("/entry/count", { name, value });

function counter({ name, value, min, max, labels }) {
  const button = (label, to, more) => make("button", { onclick: () => inTurn(() => count(name, to)), ...more }, label);
  const row = make("div", {}, make("span", {}, name));
  if (labels.length) {
    row.append(...labels.map((label, index) => button(label, min + index, { ariaPressed: value === min + index })));
    return row;
  }
  const input = make("input", { type: "number", defaultValue: value ?? "", min, max, ariaLabel: name });
  input.onchange = () => inTurn(sendTypedCount);
  row.append(
    button("−", value - 1, { ariaLabel: "One fewer", disabled: value <= min }),
    input,
    button("+", value + 1, { ariaLabel: "One more", disabled: value >= max }),
  );
  return row;
}

// A count that is refused stays as it was typed, and so holds up whatever comes next.
async function sendTypedCount() {
  const typed = [...byId("counters").querySelectorAll("input")].find((input) => input.value !== input.defaultValue);
  if (typed) await count(typed.ariaLabel, typed.valueAsNumber);
}

async function enter(path, fields) {
  await sendTypedCount();
  await change(path, fields);
}

const entering = (path, fields) => () => inTurn(() => enter(path, fields));

function turnToNextPile() {
  const { entry: { piles }, saved: { pile } } = scene;
  return enter("/entry/pile", { pile: piles[(piles.indexOf(pile) + 1) % piles.length] });
}

// A foundation is lowered by picking a card that is on it.
function askForEntry() {
  const { entry: { question, counters }, saved: { pile, is_fresh } } = scene;
  const add = (card) => enter("/entry/add", { card });
  const lowers = (card) => pile in SUIT_SYMBOLS && felt.spots.get(card)?.pile === pile;
  const offers = {
    "Take back": entering("/entry/back"),
    "Next pile": !is_fresh && (() => inTurn(turnToNextPile)),
    Begin: !is_fresh && entering("/entry/begin"),
    Cancel: shelved(record.changedFrom) && (() => inTurn(cancelEntry)),
  };
  pose(question, { place: pile, offers, counters, taker: (card) => (lowers(card) ? add(card) : ifFree(add)(card)) });
}

// Another board for this game is entered as a game apart, so the moves so far stay as they were.
const enteringApart = (path, fields) => () => inTurn(async () => {
  const entry = await askAbout(path, fields);
  begin({ ...newRecord(), beganAs: record.beganAs, changedFrom: record.id }, entry);
});

// Offers, for a game that was entered midway.
export const goingFurtherBack = () => ({
  "I went back further": scene.is_midway && enteringApart("/entry/earlier", { is_fresh: false }),
  "I restarted": scene.is_midway && enteringApart("/entry/earlier", { is_fresh: true }),
});

async function cancelEntry() {
  const cancelled = record;
  const original = shelved(record.changedFrom);
  begin(original, await askAbout("/open", { saved: original.saved }));
  discard(cancelled);
}

// Naming and correcting.

async function name(key, card) {
  await change(scene.entry ? "/entry/name" : "/name", { key, card });
  if (isOpen("correct")) closePane();
}

// Of the cards that a draw shows, only the last must be named.
function askForName(key) {
  const [pile] = key.slice(2).split(":");
  const later = pile === "waste" ? scene.asked.slice(scene.asked.indexOf(key) + 1) : [];
  const which = pile === "waste" ? FROM_THE_TOP[later.length] : `has turned up in column ${pile}`;
  const offers = {
    "Skip this one": later.length > 1 && (() => askForName(later[0])),
    "Only the playable card": later.length && (() => askForName(later.at(-1))),
  };
  pose(`Which card ${which}?`, { place: key, offers, taker: ifFree((card) => name(key, card)) });
}

// The top of a foundation may really be a card that is shown under it.
function askForCorrection(key) {
  const { pile, faceUp } = felt.spots.get(key) ?? {};
  if (isUnseen(key) && !faceUp) return say("", "That card is face down. If it has a wrong name, pick that name here.");
  const rename = (card) => name(key, card);
  const isFree = (card) => !isPlaced(card) || card === key || (pile in SUIT_SYMBOLS && card[1] === pile);
  const offerSwap = (card) => sayWhere(card, { "Swap the two": () => inTurn(() => rename(card)) });
  const renameOrSwap = (card) => (isFree(card) ? rename(card) : offerSwap(card));
  pose(isUnseen(key) ? "Which card is that?" : `Which card is ${spell(key)} really?`, {
    place: key,
    offers: { Cancel: askWhatIsDue },
    taker: isUnseen(key) ? ifFree(rename) : renameOrSwap,
    usual: isFree,
    allowed: deck,
  });
}

function askForWrongCard() {
  preview(null);
  pose("Which card has the wrong name? Tap it on the table, or pick it here.", {
    place: "",
    offers: { "Change the table itself": enteringApart("/entry/again"), Close: closePane },
    taker: (card) => isPlaced(card) && askForCorrection(card),
    usual: isPlaced,
    allowed: Object.keys(scene.placed),
  });
}

function askWhatIsDue() {
  if (scene.entry) return askForEntry();
  if (isOpen("correct")) return askForWrongCard();
  if (scene.asked.length) return askForName(scene.asked[0]);
  take = null;
  chooseRank(null);
  byId("picker").hidden = true;
  drawRings("asked", []);
}

// Whether a tap on the table is the picker's.
export function takesTap(pile, key) {
  if (scene.entry) tapEntry(pile, key);
  else if (key && isOpen("correct")) askForCorrection(key);
  return Boolean(scene.entry) || isOpen("correct");
}

function tapEntry(pile, key) {
  const isChangeable = pile === scene.saved.pile && isPlaced(key) && !(pile in SUIT_SYMBOLS);
  if (isChangeable) askForCorrection(key);
  else if (scene.entry.piles.includes(pile)) entering("/entry/pile", { pile })();
}

// Whether a key is the picker's. A card is typed as its rank and then its suit; 10 ends in 0.
export function takesKey(key) {
  if (!isOpen("picker")) return false;
  const letter = key.toUpperCase().replace(/^[01]$/, "T");
  if (ranks.some(({ value }) => value === letter)) chooseRank(letter);
  else if (letter in SUIT_SYMBOLS) pickSuit(letter);
  else if (key === "escape" && isOpen("correct")) closePane();
  else if (key === "escape") askWhatIsDue();
  else if (key === "backspace" && scene.entry) entering("/entry/back")();
  else return false;
  return true;
}

function pickSuit(suit) {
  if (rank) pick(rank + suit);
}

for (const choice of choices) choice.onclick = () => pick(choice.value);
for (const button of ranks) button.onclick = () => chooseRank(button.value === rank ? null : button.value);
byId("correct").addEventListener("toggle", askWhatIsDue);
onScene(askWhatIsDue);
