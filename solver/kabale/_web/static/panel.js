// The panel beside the table: the line in which it speaks, and the panes under the controls.

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Only what is certain is given as 0% or 100%.
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "under 1%";
  return `${Math.min(Math.round(100 * chance), chance < 1 ? 99 : 100)}%`;
}

// Offers are actions by their labels. Those that are no function are left out.
// A button that is offered again stays in the page, or a click that has begun on it would be lost.
export function offer(row, offers) {
  const wanted = Object.entries(offers).filter(([, action]) => action);
  for (const button of [...row.children]) {
    if (!offers[button.textContent]) button.remove();
  }
  wanted.forEach(([label, action], index) => {
    const button = [...row.children].find((each) => each.textContent === label) ?? make("button", {}, label);
    button.onclick = action;
    if (row.children[index] !== button) row.insertBefore(button, row.children[index] ?? null);
  });
}

export function say(headline, detail = "", offers = {}, tone = "") {
  byId("message").replaceChildren(make("strong", {}, headline), " ", make("span", {}, detail));
  offer(byId("offers"), offers);
  byId("voice").dataset.tone = tone;
}

export function sayWaiting(words) {
  byId("waiting").hidden = !words;
  byId("waiting-for").textContent = words;
}

const isCramped = matchMedia("(max-width: 900px) and (orientation: portrait)");
const panes = [...byId("tabs").children].map((tab) => tab.getAttribute("aria-controls"));

export const isOpen = (pane) => !byId(pane).hidden;
// A phone shows no pane until one is asked for.
export const closePane = () => openPane(isCramped.matches ? null : "moves");

// A pane is told of this by a "toggle" event.
export function openPane(wanted) {
  for (const pane of panes) {
    const isWanted = pane === wanted;
    if (isOpen(pane) === isWanted) continue;
    byId(`${pane}-tab`).ariaExpanded = isWanted;
    byId(pane).hidden = !isWanted;
    byId(pane).dispatchEvent(new Event("toggle"));
  }
}

export function offerPane(pane, isOffered) {
  Object.assign(byId(`${pane}-tab`), { hidden: !isOffered, disabled: !isOffered });
  if (!isOffered && isOpen(pane)) closePane();
}

for (const pane of panes) {
  byId(`${pane}-tab`).onclick = () => (isOpen(pane) ? closePane() : openPane(pane));
}
isCramped.addEventListener("change", closePane);
closePane();
