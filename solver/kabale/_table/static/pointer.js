// Mouse, pen and finger: taps and drags.
import { felt, inTurn, own, scene } from "./game.js";
import { held, isColumn, isFoundation, isNamed, pickUp, putDown, routesOf, send, tap } from "./hand.js";

const SLACK = 6; // pixels that a tap may wander
const scroller = byId("scroller");
let drag = null;
let hasDragged = false;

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
  pickUp(drag.card);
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
  drag = isNamed(card) && !scene.entry && scene === own ? { card, pointer: event.pointerId, from: pointOf(event) } : null;
});

scroller.addEventListener("pointermove", (event) => {
  if (event.pointerId !== drag?.pointer || !event.buttons || !felt.spots.has(drag.card)) return;
  const { x, y } = pointOf(event);
  drag.shift = { x: x - drag.from.x, y: y - drag.from.y };
  if (!drag.keys && Math.hypot(drag.shift.x, drag.shift.y) * felt.scale > SLACK) startDrag();
  for (const key of drag.keys ?? []) felt.put(felt.cards.get(key), felt.spots.get(key), drag.shift);
});

for (const ending of ["pointerup", "pointercancel"]) {
  scroller.addEventListener(ending, (event) => {
    if (event.pointerId !== drag?.pointer) return;
    const ended = drag;
    drag = null;
    if (!ended.keys) return;
    if (ending === "pointerup") inTurn(() => drop(ended));
    inTurn(letGo);
  });
}

// The second click of a double one must not play the card that the first has uncovered.
scroller.addEventListener("click", (event) => {
  if (hasDragged || !scene) return;
  const { x, y } = pointOf(event);
  const { card, pile } = event.target.closest(".card")?.dataset
    ?? { pile: pilesNear({ x: x - CARD.width / 2, y: y - CARD.height / 2 })[0] };
  const isOnTalon = y < scene.slots[1].y && x < scene.slots[2].x;
  inTurn(() => {
    if (isOnTalon) return tap(scene.talon);
    if (!pile) return putDown();
    if (held || event.detail < 2 || event.pointerType === "touch") return tap(pile, card);
  });
});

// A finger scrolls a long table by any card that has no move.
byId("felt").addEventListener("fitted", () => {
  scroller.classList.toggle("scrolls", scroller.scrollHeight > scroller.clientHeight);
});
