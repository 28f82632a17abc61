// What is drawn over the cards: rings round places, and the arrow of a suggested move.
import { felt, onScene, scene } from "./game.js";

let drawings = {}; // by name: a function that gives the elements, wherever the cards now lie
const board = byId("table").appendChild(make("div", { id: "chalk", ariaHidden: true }));

function draw(changes) {
  drawings = { ...drawings, ...changes };
  board.replaceChildren(...Object.values(drawings).flatMap((elements) => elements()));
}

// The top card of a pile, or its outline.
const topOf = (pile) => felt.spots.get(felt.top(pile)) ?? { ...scene.slots[pile], pile };

// From a card to the end of its column or, if the card alone is meant, to the next one.
function ring(name, spot) {
  const element = make("div", { className: `ring ${name}` });
  const below = (other) => felt.point(other).y - felt.point(spot).y;
  const next = felt.spots.get(felt.pile(spot.pile)[spot.depth + 1]);
  const isStrip = name === "corrected" && next && below(next) > 0;
  element.dataset.pile = spot.pile;
  element.style.height = `${isStrip ? below(next) : below(topOf(spot.pile)) + CARD.height}px`;
  felt.put(element, spot);
  return element;
}

// A place is a pile's name or a card's key. They replace the rings that had this name.
export function drawRings(name, places) {
  const spotOf = (place) => (place in scene.slots ? topOf(place) : felt.spots.get(place));
  draw({ [name]: () => places.map(spotOf).filter(Boolean).map((spot) => ring(name, spot)) });
}

function arrow(source, target) {
  const [from, to] = [source, target].map((spot) => felt.point(spot));
  const isCovered = source !== topOf(source.pile);
  const x0 = from.x + CARD.width * (isCovered ? 0.82 : 0.5);
  const y0 = from.y + (isCovered ? 18 : 85);
  const x1 = to.x + CARD.width / 2;
  const y1 = to.y + 85;
  const side = x1 > x0 ? 0.18 : -0.18; // it bows upwards
  const bendX = (x0 + x1) / 2 + (y1 - y0) * side;
  const bendY = (y0 + y1) / 2 - (x1 - x0) * side;
  const angle = (Math.atan2(y1 - bendY, x1 - bendX) * 180) / Math.PI;
  const shape = `<path d="M${x0} ${y0}Q${bendX} ${bendY} ${x1} ${y1}"/>
    <path class="tip" d="M10 0-14-13v26z" transform="translate(${x1} ${y1}) rotate(${angle})"/>`;
  return make("div", { innerHTML: `<svg class="arrow"><g class="edge">${shape}</g>${shape}</svg>` });
}

export function drawMove({ card, pile }) {
  const move = () => {
    const source = felt.spots.get(card);
    const target = topOf(pile);
    if (!source) return [ring("advised", target)];
    return [ring("advised", source), ring("advised goal", target), arrow(source, target)];
  };
  draw({ move });
  felt.scrollTo([card, felt.top(pile)]);
}

byId("felt").addEventListener("fitted", () => draw());
onScene(() => {
  drawings = {};
  draw();
});
