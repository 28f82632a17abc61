// The card picker of a followed game: enter the table, name a card that shows, correct a slip.
import { drawRings } from "./chalk.js";
import { askAbout, begin, change, felt, inTurn, onScene, record, request, scene } from "./game.js";
import { buttons, closePane, isOpen, say } from "./panel.js";
import { copyOf, discard, shelved } from "./shelf.js";

const choices = [...byId("cards").children];
let subject = null; // the key of the card that is being named
let typedRank = null;

async function pick(card) {
  if (scene.entry) return change("/entry/add", { card });
  if (!subject) return;
  await change("/name", { key: subject, card });
  if (isOpen("correct")) closePane();
}

function pose(question, place, offers, free = scene.free) {
  byId("picker").hidden = false;
  byId("question").textContent = question;
  byId("picker-offers").replaceChildren(...buttons(offers));
  for (const choice of choices) choice.disabled = !free.includes(choice.value);
  drawRings("asked", [place]);
  felt.scrollTo([felt.spots.has(place) ? place : felt.top(place)]);
}

function askForEntry() {
  const { entry: { question, piles, counter }, saved: { pile, is_fresh } } = scene;
  const turnToNextPile = () => change("/entry/pile", { pile: piles[(piles.indexOf(scene.saved.pile) + 1) % piles.length] });
  pose(question, pile, {
    "Take back": request("/entry/back"),
    "Next pile": !is_fresh && (() => inTurn(turnToNextPile)),
    Begin: !is_fresh && request("/entry/begin"),
    Cancel: shelved(record.changedFrom) && (() => inTurn(cancelChanges)),
  });
  if (!counter) return;
  byId("counted").textContent = counter.label;
  byId("count").value = counter.value;
  byId("fewer").disabled = counter.value === 0;
  byId("more").disabled = counter.value === counter.maximum;
}

// The table is changed in a copy, so the game and its moves stay as they were.
const changeTable = async () => begin({ ...copyOf(record), changedFrom: record.id }, await askAbout("/entry/again"));

async function cancelChanges() {
  const [changed, original] = [record, shelved(record.changedFrom)];
  begin(original, await askAbout("/open", { saved: original.saved }));
  discard(changed);
}

// Of the cards that a draw shows, only the last must be named.
function askForName(key) {
  const [pile] = key.slice(2).split(":");
  const next = pile === "waste" && scene.asked[scene.asked.indexOf(key) + 1];
  subject = key;
  pose(`Which card has turned up ${pile === "waste" ? "on the waste" : `in column ${pile}`}?`, key, {
    "I did not see that one": next && (() => askForName(next)),
  });
}

// The top of a foundation may really be a card that is shown under it.
function askForCorrection(key) {
  const { pile, faceUp } = felt.spots.get(key);
  if (!faceUp) return say("", "That card is face down. Go to a move at which it shows, and correct it there.");
  const under = pile in SUIT_SYMBOLS ? felt.pile(pile).filter((card) => card !== key) : [];
  subject = key;
  pose(`Which card is ${isUnseen(key) ? "that" : `${spell(key)} really`}?`, key, { Cancel: askWhatIsDue }, [...scene.free, ...under]);
}

function askWhatIsDue() {
  subject = null;
  byId("picker").hidden = true;
  byId("counter").hidden = !scene.entry?.counter;
  drawRings("asked", []);
  if (scene.entry) askForEntry();
  else if (scene.asked.length && !isOpen("correct")) askForName(scene.asked[0]);
}

// Whether a tap on the table is the picker's.
export function takesTap(pile, key) {
  if (scene.entry?.piles.includes(pile)) request("/entry/pile", { pile })();
  else if (key && isOpen("correct")) askForCorrection(key);
  return Boolean(scene.entry) || isOpen("correct");
}

// Whether a key is the picker's. A card is typed as its rank and then its suit; 10 ends in 0.
export function takesKey(key) {
  if (!isOpen("picker")) return false;
  const letter = key.toUpperCase().replace(/^[01]$/, "T");
  const shortcuts = scene.entry ? { backspace: request("/entry/back") } : { escape: askWhatIsDue };
  if (choices.some((choice) => choice.value[0] === letter)) typedRank = letter;
  else if (letter in SUIT_SYMBOLS) pickTyped(letter);
  else if (key in shortcuts) shortcuts[key]();
  else return false;
  return true;
}

function pickTyped(suit) {
  const card = typedRank && typedRank + suit;
  typedRank = null;
  if (card) inTurn(() => pick(card));
}

for (const choice of choices) choice.onclick = () => inTurn(() => pick(choice.value));
byId("fewer").onclick = request("/entry/count", { by: -1 });
byId("more").onclick = request("/entry/count", { by: 1 });
byId("enter-again").onclick = () => inTurn(changeTable);
byId("correct").addEventListener("toggle", askWhatIsDue);
onScene(askWhatIsDue);
