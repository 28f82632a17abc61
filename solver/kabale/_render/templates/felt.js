"use strict";
// Draws the frames of frames.py. Lengths are those of geometry.py, until the table is scaled.

const CARD = { width: 100, height: 140 };
const MILLISECONDS_A_MOVE = 750;
const SUIT_SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };

const byId = (id) => document.getElementById(id);
const clamp = (low, value, high) => Math.max(low, Math.min(value, high));
const spell = (card) => card[0].replace("T", "10") + SUIT_SYMBOLS[card[1]];
const isUnseen = (key) => key.startsWith("??");

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The buttons that name a key of theirs, by that key in lower case.
function buttonsByKey() {
  const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
  return Object.fromEntries(buttons.flatMap((button) => button.ariaKeyShortcuts.toLowerCase().split(" ").map((key) => [key, button])));
}

// Scroll a list by as little as brings the item into view, with a neighbour if there is room.
function keepInView(list, item) {
  const top = item?.offsetTop ?? 0;
  const height = item?.offsetHeight ?? 0;
  const margin = clamp(0, (list.clientHeight - height) / 2, height);
  list.scrollTop = clamp(top + height + margin - list.clientHeight, list.scrollTop, top - margin);
}

class Felt {
  cards = new Map(); // the elements, by key
  spots = new Map();
  frame = null;
  scale = 1;
  #stretch = 1; // how much further than the frame says the columns are fanned
  #width = Number(byId("felt").dataset.width);
  #columnTop = Number(byId("felt").dataset.columnTop);

  constructor() {
    new ResizeObserver(() => {
      if (!this.frame) return;
      this.#fit();
      this.scrollTo(this.inView);
    }).observe(byId("scroller"));
    // The numbers that are printed on the cloth scroll away, and these take their place.
    byId("scroller").onscroll = ({ target }) => byId("numbers").classList.toggle("wanted", target.scrollTop > (this.#columnTop - 28) * this.scale);
  }

  // `lifted` are the cards that travel to get here. A card with a new key is one that has
  // turned over, so it starts from where a key has gone, or on an empty table from `dealtFrom`.
  show(frame, { lifted = frame.moving, dealtFrom } = {}) {
    const gone = [...this.spots].filter(([key]) => !frame.spots[key]).map(([, spot]) => spot);
    const origin = (spot) => gone.find((old) => old.pile === spot.pile && old.depth === spot.depth) ?? gone[0];
    const start = this.cards.size ? null : dealtFrom;
    this.frame = frame;
    this.spots = new Map(Object.entries(frame.spots).map(
      ([key, [x, y, depth, faceUp, pile]]) => [key, { x, y, depth, faceUp, pile }],
    ));
    this.#removeStrays();
    for (const [key, spot] of this.spots) {
      if (!this.cards.has(key)) this.#add(key, origin(spot) ?? start ?? spot);
    }
    byId("table").getBoundingClientRect(); // new cards must be in place before they can glide
    for (const pile of new Set([...this.spots.values()].map((spot) => spot.pile))) this.#dress(pile, lifted);
    this.outline("moving", frame.moving);
    this.outline("marked", frame.marked ?? []);
    this.outline("learned", frame.learned ?? []);
    byId("table").classList.toggle("has-marks", Boolean(frame.marked));
    this.#listTalon();
    this.#fit();
    this.scrollTo(frame.marked ?? lifted);
  }

  clear() {
    this.spots.clear();
    this.#removeStrays();
  }

  // The keys of a pile, from the bottom up.
  pile(name) {
    const keys = [...this.spots.keys()].filter((key) => this.spots.get(key).pile === name);
    return keys.sort((a, b) => this.spots.get(a).depth - this.spots.get(b).depth);
  }

  top = (pile) => this.pile(pile).at(-1);

  // Give these cards, and no others, a class.
  outline(name, keys) {
    for (const [key, card] of this.cards) card.classList.toggle(name, keys.includes(key));
  }

  // Where a spot is drawn.
  point({ x, y }) {
    return { x, y: y + Math.max(y - this.#columnTop, 0) * (this.#stretch - 1) };
  }

  put(element, spot, shift = { x: 0, y: 0 }) {
    const { x, y } = this.point(spot);
    element.style.transform = `translate(${x + shift.x}px, ${y + shift.y}px)`;
  }

  // Bring the cards into view, or else the uppermost of them.
  scrollTo(keys) {
    this.inView = keys;
    const tops = keys.filter((key) => this.spots.has(key)).map((key) => this.point(this.spots.get(key)).y);
    if (!tops.length) return;
    const scroller = byId("scroller");
    const top = (Math.min(...tops) - CARD.height / 2) * this.scale;
    const bottom = (Math.max(...tops) + CARD.height + 12) * this.scale;
    scroller.scrollTo(0, Math.min(top, Math.max(scroller.scrollTop, bottom - scroller.clientHeight)));
  }

  #add(key, spot) {
    const name = isUnseen(key) ? "??" : key;
    const card = byId("deck").content.querySelector(`[data-card="${name}"]`).cloneNode(true);
    Object.assign(card.dataset, { card: key, name: isUnseen(key) ? "" : spell(key) });
    this.put(card, spot);
    byId("table").append(card);
    this.cards.set(key, card);
  }

  #removeStrays() {
    for (const [key, card] of this.cards) {
      if (this.spots.has(key)) continue;
      card.remove();
      this.cards.delete(key);
    }
  }

  // Whatever lies on a lifted card is lifted with it, so that a pile is always drawn in order.
  #dress(pile, lifted) {
    let isLifted = false;
    this.pile(pile).forEach((key, index, keys) => {
      const card = this.cards.get(key);
      const { x, y, depth, faceUp } = this.spots.get(key);
      const above = this.spots.get(keys[index + 1]);
      const isBuried = above?.x === x && above.y === y;
      isLifted ||= lifted.includes(key);
      card.dataset.pile = pile;
      card.style.setProperty("--depth", depth);
      card.classList.toggle("lifted", isLifted);
      card.classList.toggle("down", !faceUp);
      card.classList.toggle("buried", isBuried);
      card.ariaHidden = isBuried;
      card.ariaLabel = `${faceUp && !isUnseen(key) ? spell(key) : "Unseen card"}, pile ${pile}`;
    });
  }

  // A squared-up pile shows one card, so the stock and the waste can also be listed.
  #listTalon() {
    const chip = (key) => make("span", {
      className: `chip suit-${key[1]} ${this.frame.marked?.includes(key) ? "marked" : ""}`,
    }, isUnseen(key) ? "?" : spell(key));
    const piles = { "Stock, next card first": "stock", "Waste, top card first": "waste" };
    byId("talon").replaceChildren(...Object.entries(piles).flatMap(([label, pile]) => {
      const chips = this.pile(pile).reverse().map(chip);
      return chips.length ? [make("p", {}, make("b", {}, label), ...chips)] : [];
    }));
  }

  // Fill the screen, but scroll rather than shrink the ranks until they are hard to read.
  #fit() {
    const { clientWidth, clientHeight } = byId("scroller");
    const smallest = innerHeight < 500 ? 0.5 : 0.65;
    this.scale = Math.min(clientWidth / this.#width, clamp(smallest, clientHeight / this.frame.height, 1.5));
    const fixed = this.#columnTop + CARD.height + 16;
    const fan = this.frame.height - fixed;
    this.#stretch = clamp(1, (clientHeight / this.scale - fixed) / fan, 1.5);
    const tops = [...this.spots.values()].map((spot) => this.point(spot).y);
    const height = Math.max(this.#columnTop, ...tops) + CARD.height + 16;
    Object.assign(byId("extent").style, {
      width: `${this.#width * this.scale}px`, height: `${Math.floor(height * this.scale)}px`,
    });
    byId("table").style.scale = this.scale;
    byId("table").style.setProperty("--corner", Math.min(this.#stretch, 1.35));
    for (const [key, card] of this.cards) this.put(card, this.spots.get(key));
    byId("felt").dispatchEvent(new Event("fitted"));
  }
}
