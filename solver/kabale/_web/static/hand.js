// Moving the cards: what a tap means, and then the pointers and the keys that tap and drag.
import { takeAdvice, thinking } from "./advice.js";
import { drawRings } from "./chalk.js";
import { atTable, change, felt, inTurn, isPreviewing, onScene, own, play, scene, settled, stopPlaying } from "./game.js";
import { say } from "./panel.js";
import { takesKey, takesTap } from "./picker.js";
import { isSecondTap } from "./taps.js";

let held = null; // the card whose place is being chosen

const isColumn = (pile) => /\d/.test(pile);
const isFoundation = (pile) => pile in SUIT_SYMBOLS;
const routesOf = (card) => scene.routes.filter((route) => route.card === card);
const isNamed = (key) => Boolean(felt.spots.get(key)?.faceUp) && !isUnseen(key);

// The server judges the move, and gives the cause if it is illegal.
function send(card, pile) {
  putDown();
  return play(`${card}-${isFoundation(pile) ? "F" : pile}`);
}

function hold(card) {
  held = card;
  drawRings("held", card ? [card] : []);
  drawRings("open", card ? routesOf(card).map((route) => route.pile) : []);
}

const putDown = () => hold(null);

// Outside the columns, a tap anywhere on a pile is on its top card.
function tap(pile, key) {
  if (takesTap(pile, key)) return;
  if (pile === scene.talon) return change("/talon");
  const card = isColumn(pile) ? key : felt.top(pile);
  if (held && card === held) return play(routesOf(held)[0].move);
  if (held && (isColumn(pile) || isFoundation(pile))) {
    const fits = routesOf(held).some((route) => route.pile === pile);
    if (fits || !routesOf(card).length) return send(held, pile);
  }
  putDown();
  if (isNamed(card)) return choosePlace(card, pile);
}

// No card leaves a foundation at a single tap, which is too easily a slip.
function choosePlace(card, pile) {
  const routes = routesOf(card);
  if (routes.length === 1 && !isFoundation(pile)) return play(routes[0].move);
  if (!routes.length) return say("", `${spell(card)} has nowhere to go.`);
  hold(card);
  say(`Where to with ${spell(card)}?`, "Tap a place that is lit.");
}

onScene(() => {
  held = null;
  felt.outline("movable", scene.routes.map((route) => route.card));
  if (scene.routes.some((route) => route.move === "redeal")) drawRings("redeal", [scene.talon]);
});

// Mouse, pen and finger.

const SLACK = 6; // pixels that a tap may wander
const scroller = byId("scroller");
let drag = null;
let hasDragged = false;
let lastTap = null;

function pointOf({ clientX, clientY }) {
  const { left, top } = byId("table").getBoundingClientRect();
  return { x: (clientX - left) / felt.scale, y: (clientY - top) / felt.scale };
}

// The piles that a card with its corner here would touch, the nearest first. Columns have no end.
function pilesNear({ x, y }) {
  const distance = (pile) => {
    const slot = scene.slots[pile];
    const down = isColumn(pile) ? Math.min(y - slot.y, 0) : y - slot.y;
    return Math.max(Math.abs(x - slot.x) / CARD.width, Math.abs(down) / CARD.height);
  };
  return Object.keys(scene.slots).filter((pile) => distance(pile) < 1).sort((a, b) => distance(a) - distance(b));
}

function startDrag() {
  const { pile, depth } = felt.spots.get(drag.card);
  drag.keys = felt.pile(pile).filter((key) => felt.spots.get(key).depth >= depth);
  scroller.setPointerCapture(drag.pointer);
  felt.outline("dragged", drag.keys);
  hold(drag.card);
  hasDragged = true;
}

// Any foundation stands for the card's own.
function drop({ card, shift }) {
  const spot = felt.spots.get(card);
  const corner = felt.point(spot);
  const near = pilesNear({ x: corner.x + shift.x, y: corner.y + shift.y })
    .map((pile) => (isFoundation(pile) ? card[1] : pile));
  const isOpen = (pile) => pile === spot.pile || routesOf(card).some((route) => route.pile === pile);
  const pile = near.find(isOpen) ?? near.find((each) => isColumn(each) || isFoundation(each));
  if (pile && pile !== spot.pile) return send(card, pile);
}

function letGo() {
  putDown();
  felt.outline("dragged", []);
  for (const [key, card] of felt.cards) felt.put(card, felt.spots.get(key));
}

scroller.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary || event.button) return;
  const card = event.target.closest(".card")?.dataset.card;
  hasDragged = false;
  const canDrag = isNamed(card) && !scene.entry && scene === own && !isPreviewing;
  drag = canDrag ? { card, pointer: event.pointerId, from: pointOf(event) } : null;
});

scroller.addEventListener("pointermove", (event) => {
  if (event.pointerId !== drag?.pointer || !event.buttons || !felt.spots.has(drag.card)) return;
  const { x, y } = pointOf(event);
  drag.shift = { x: x - drag.from.x, y: y - drag.from.y };
  if (!drag.keys && Math.hypot(drag.shift.x, drag.shift.y) * felt.scale > SLACK) startDrag();
  for (const key of drag.keys ?? []) felt.put(felt.cards.get(key), felt.spots.get(key), drag.shift);
});

scroller.onpointerup = scroller.onpointercancel = ({ pointerId, type }) => {
  if (pointerId !== drag?.pointer) return;
  const ended = drag;
  drag = null;
  if (!ended.keys) return;
  if (type === "pointerup") inTurn(() => drop(ended));
  inTurn(letGo);
};

// The second tap of a double one must not play the card that the first has uncovered.
scroller.addEventListener("click", (event) => {
  if (hasDragged || !scene) return;
  const { x, y } = pointOf(event);
  const { card, pile } = event.target.closest(".card")?.dataset
    ?? { pile: pilesNear({ x: x - CARD.width / 2, y: y - CARD.height / 2 })[0] };
  const isOnTalon = y < scene.slots[1].y && x < scene.slots[2].x;
  const isSecond = isSecondTap(lastTap, event);
  lastTap = event;
  atTable(() => {
    if (isOnTalon) return tap(scene.talon);
    if (!pile) return putDown();
    if (held || !isSecond) return tap(pile, card);
  });
});

// A finger scrolls a long table by any card that has no move.
byId("felt").addEventListener("fitted", () => scroller.classList.toggle("scrolls", scroller.scrollHeight > scroller.clientHeight));

// The keys, and the place on the table that the arrows point at.

let presses = Promise.resolve();
let cursor = null; // a pile, and how many of its cards lie on the one that is meant

const faceUp = (pile) => felt.pile(pile).filter(isNamed);
const cardAtCursor = () => cursor && faceUp(cursor.pile).at(-1 - cursor.under);

function point(pile, under = 0) {
  cursor = { pile, under };
  const card = cardAtCursor();
  drawRings("cursor", [card ?? pile]);
  felt.scrollTo([card ?? felt.top(pile)]);
  byId("pointed-at").textContent = `${card ? `${spell(card)}, ` : ""}${isColumn(pile) ? "column" : "pile"} ${pile}`;
}

function row(ofColumns) {
  const piles = Object.keys(scene.slots).filter((pile) => isColumn(pile) === ofColumns);
  return piles.sort((a, b) => scene.slots[a].x - scene.slots[b].x);
}

function sideways(by) {
  const piles = row(isColumn(cursor.pile));
  point(piles.at((piles.indexOf(cursor.pile) + by) % piles.length));
}

// Up a column card by card, and from its first face-up card to the row above.
function upwards(by) {
  const { pile, under } = cursor;
  if (isColumn(pile) && under + by < faceUp(pile).length) return point(pile, Math.max(under + by, 0));
  if (isColumn(pile) !== by > 0) return;
  const apart = (other) => Math.abs(scene.slots[other].x - scene.slots[pile].x);
  point(row(!isColumn(pile)).sort((a, b) => apart(a) - apart(b))[0]);
}

const onceShown = (action) => () => (cursor ? action() : point("1"));
const sendTo = (pile) => onceShown(() => cardAtCursor() && send(cardAtCursor(), pile));
const tapAtCursor = onceShown(() => tap(cursor.pile, cardAtCursor()));

const ACTIONS = {
  arrowleft: onceShown(() => sideways(-1)),
  arrowright: onceShown(() => sideways(1)),
  arrowup: onceShown(() => upwards(1)),
  arrowdown: onceShown(() => upwards(-1)),
  enter: tapAtCursor,
  " ": tapAtCursor,
  ...Object.fromEntries([..."1234567"].map((column) => [column, sendTo(column)])),
  f: sendTo("S"),
  d: () => change("/talon"),
  escape: putDown,
};
const BUTTONS = buttonsByKey();

function press(key) {
  if (takesKey(key)) return;
  if (key in BUTTONS) BUTTONS[key].click();
  else if (key in ACTIONS) atTable(ACTIONS[key]);
  else if (key === "p") inTurn(takeAdvice);
}

// What a key means may depend on what the one before it has led to.
document.addEventListener("keydown", (event) => {
  let key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) key = { z: event.shiftKey ? "r" : "u", y: "r" }[key];
  if (!key || event.altKey || document.querySelector("dialog[open]") || event.target.matches("[type=number]")) return;
  if ((key === " " || key === "enter") && event.target.matches("button, input")) return;
  if (key === "escape") stopPlaying();
  if (key.startsWith("arrow")) scroller.focus();
  if (key in BUTTONS || key in ACTIONS) event.preventDefault();
  presses = presses.then(async () => {
    await settled();
    if (key === "p") await thinking;
    if (scene) press(key);
  });
});

function hideCursor() {
  cursor = null;
  drawRings("cursor", []);
}

scroller.addEventListener("pointerdown", hideCursor);
byId("new-dialog").addEventListener("close", hideCursor);
onScene(() => (cursor?.pile in scene.slots ? point(cursor.pile) : hideCursor()));
