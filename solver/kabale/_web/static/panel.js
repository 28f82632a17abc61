// The panel beside the table: the line in which it speaks, and the panes under the controls.

export const percent = (chance) => (chance > 0 && chance < 0.005 ? "under 1%" : `${Math.min(Math.round(100 * chance), chance < 1 ? 99 : 100)}%`);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Offers are actions by their labels. Those that are no function are left out.
export const buttons = (offers) => Object.entries(offers).flatMap(([label, onclick]) => (onclick ? make("button", { onclick }, label) : []));

export function say(headline, detail = "", offers = {}, tone = "") {
  byId("message").replaceChildren(make("strong", {}, headline), " ", make("span", {}, detail));
  byId("offers").replaceChildren(...buttons(offers));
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
  for (const pane of panes.filter((each) => isOpen(each) !== (each === wanted))) {
    byId(`${pane}-tab`).ariaExpanded = pane === wanted;
    byId(pane).hidden = pane !== wanted;
    byId(pane).dispatchEvent(new Event("toggle"));
  }
}

export function offerPane(pane, isOffered) {
  Object.assign(byId(`${pane}-tab`), { hidden: !isOffered, disabled: !isOffered });
  if (!isOffered && isOpen(pane)) closePane();
}

for (const pane of panes) byId(`${pane}-tab`).onclick = () => (isOpen(pane) ? closePane() : openPane(pane));
isCramped.addEventListener("change", closePane);
closePane();
