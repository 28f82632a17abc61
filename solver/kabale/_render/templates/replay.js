const felt = new Felt();
const steps = [...byId("steps").children];

// A frame for each move, and one more for each suit that leaves. Only changed spots are given,
// and null for an unseen card, which goes by its place, once that place is empty.
const frames = JSON.parse(byId("frames").textContent);
frames.forEach((frame, n) => {
  const spots = Object.entries({ ...frames[n - 1]?.spots, ...frame.spots });
  frame.spots = Object.fromEntries(spots.filter(([, spot]) => spot));
});
const review = JSON.parse(byId("review").textContent);

// The address ends in #47 at move 47, and in #47.1 when a suit has left after it.
const addresses = frames.map(({ number }, n) => {
  const suitsGone = n - frames.findIndex((frame) => frame.number === number);
  return suitsGone ? `#${number}.${suitsGone}` : `#${number}`;
});

let current = 0;
let timer = null;
let remembering = null;

function show(wanted, { scrollsList = true } = {}) {
  const n = clamp(0, wanted, steps.length);
  const frame = frames[n];
  felt.show(frame, { lifted: n === current - 1 ? frames[current].moving : frame.moving });
  if (review) drawChances(review.chances, review.slips.map((number) => number - 1), frame.number);
  steps[current - 1]?.removeAttribute("aria-current");
  steps[n - 1]?.setAttribute("aria-current", "step");
  if (scrollsList) keepInView(byId("steps"), steps[n - 1]);
  current = n;
  byId("slider").value = n;
  byId("action").textContent = frame.action;
  byId("note").textContent = n ? frame.note : "Press play, or step with the arrow keys.";
  byId("count").textContent = `${frame.number} / ${frames.at(-1).number}`;
  byId("status").textContent = frame.status;
  for (const id of ["first", "previous"]) byId(id).ariaDisabled = n === 0;
  for (const id of ["next", "last"]) byId(id).ariaDisabled = n === steps.length;
  if (n === steps.length) pause();
  // Browsers limit how often the address may change, and a page in a frame may have none.
  clearTimeout(remembering);
  if (location.protocol !== "about:") remembering = setTimeout(() => history.replaceState(null, "", addresses[n]), 100);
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

function goTo(n, how) {
  pause();
  show(n, how);
}

function goToAddress() {
  const n = addresses.indexOf(location.hash);
  goTo(n < 0 ? Number(byId("slider").defaultValue) : n);
}

byId("first").onclick = () => goTo(0);
byId("previous").onclick = () => goTo(current - 1);
byId("play").onclick = playOrPause;
byId("next").onclick = () => goTo(current + 1);
byId("last").onclick = () => goTo(steps.length);
steps.forEach((step, index) => step.addEventListener("click", () => goTo(index + 1, { scrollsList: false })));
byId("chart")?.addEventListener("click", (click) => goTo(addresses.indexOf(`#${movesUpTo(click, frames.at(-1).number)}`)));
byId("slider").addEventListener("input", (event) => goTo(event.target.valueAsNumber));
byId("reveal").addEventListener("change", ({ target }) => {
  byId("table").classList.toggle("reveal", target.checked);
  byId("talon").hidden = !target.checked;
});
byId("reveal").parentElement.addEventListener("click", ({ detail }) => {
  if (detail) setTimeout(() => byId("reveal").blur()); // or the space bar would tick it again
});
document.addEventListener("keydown", (event) => {
  const button = buttonsByKey()[event.key.replace(" ", "Space").toLowerCase()];
  const ticksTheSwitch = event.key === " " && event.target.matches("#reveal");
  if (!button || ticksTheSwitch || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  button.click();
});
document.addEventListener("keyup", (event) => {
  if (event.key === " " && event.target.matches("button")) event.preventDefault();
});
addEventListener("hashchange", goToAddress);

goToAddress();
byId("table").getBoundingClientRect(); // place the cards before they may glide
byId("felt").classList.add("ready");
