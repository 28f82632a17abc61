"use strict";
const MILLISECONDS_A_MOVE = 750;
const IN_THE_AIR = 100; // a card that is on its way lies above every pile

const byId = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll(".card")];
const steps = [...byId("steps").children];

// Frame n is the table after n moves. It comes with only the spots that changed.
const frames = JSON.parse(byId("frames").textContent);
frames.forEach((frame, n) => { frame.spots = { ...frames[n - 1]?.spots, ...frame.changes }; });

let current = 0;
let timer = null;

// The cards that lie squared up at the same place as this one, with the top card last.
function stackAt(frame, name) {
  const [x, y] = frame.spots[name];
  return Object.keys(frame.spots)
    .filter((other) => frame.spots[other][0] === x && frame.spots[other][1] === y)
    .sort((a, b) => frame.spots[a][2] - frame.spots[b][2]);
}

function layOut(frame, lifted) {
  const headOfRun = frame.spots[frame.moving[0]];
  for (const card of cards) {
    const name = card.dataset.card;
    const [x, y, depth, faceUp] = frame.spots[name];
    const stack = stackAt(frame, name);
    const onTop = name === stack.at(-1);
    const moving = onTop && stack.some((other) => frame.moving.includes(other));
    card.style.setProperty("--x", x);
    card.style.setProperty("--y", y);
    card.style.zIndex = depth + (lifted.includes(name) && lifted.includes(stack.at(-1)) ? IN_THE_AIR : 0);
    card.classList.toggle("down", !faceUp);
    card.classList.toggle("marked", Boolean(frame.marked?.includes(name)));
    card.classList.toggle("buried", !onTop);
    card.classList.toggle("moving", moving);
    card.classList.toggle("carried", moving && x === headOfRun[0] && y > headOfRun[1]);
  }
  byId("table").classList.toggle("has-marks", Boolean(frame.marked));
  byId("table").style.setProperty("--height", frame.height);
}

function show(wanted) {
  const n = Math.max(0, Math.min(wanted, steps.length));
  const frame = frames[n];
  const step = steps[n - 1];
  layOut(frame, n === current - 1 ? frames[current].moving : frame.moving);
  steps[current - 1]?.removeAttribute("aria-current");
  step?.setAttribute("aria-current", "step");
  byId("steps").scrollTop = step ? step.offsetTop - byId("steps").clientHeight / 3 : 0;
  current = byId("slider").value = n;
  byId("action").textContent = step ? step.firstChild.textContent : "The start";
  byId("note").textContent = step ? step.lastChild.textContent
    : steps.length ? "Press play, or step with the arrow keys." : "";
  byId("count").textContent = `${n} / ${steps.length}`;
  byId("status").textContent = frame.status;
  for (const id of ["first", "previous"]) byId(id).ariaDisabled = n === 0;
  for (const id of ["next", "last"]) byId(id).ariaDisabled = n === steps.length;
  if (n === steps.length) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").ariaPressed = false;
}

function playOrPause() {
  if (!steps.length) return;
  if (timer) return pause();
  timer = setInterval(() => show(current + 1), MILLISECONDS_A_MOVE);
  byId("play").ariaPressed = true;
  show(current === steps.length ? 0 : current + 1);
}

function goTo(n) {
  pause();
  show(n);
}

const actions = {
  first: () => goTo(0),
  previous: () => goTo(current - 1),
  play: playOrPause,
  next: () => goTo(current + 1),
  last: () => goTo(steps.length),
};
const keys = {
  Home: "first", ArrowLeft: "previous", ArrowUp: "previous", " ": "play",
  ArrowRight: "next", ArrowDown: "next", End: "last",
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
steps.forEach((step, index) => step.addEventListener("click", () => goTo(index + 1)));
byId("slider").addEventListener("input", (event) => goTo(event.target.valueAsNumber));
byId("reveal").addEventListener("change", (event) => {
  byId("table").classList.toggle("reveal", event.target.checked);
});
document.addEventListener("keydown", (event) => {
  const pressesAControl = event.key === " " && event.target.matches("button, #reveal");
  if (!keys[event.key] || pressesAControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
});

goTo(frames.findLastIndex((frame) => frame.marked));
byId("table").getBoundingClientRect(); // place the cards before they may glide
byId("table").classList.add("ready");
