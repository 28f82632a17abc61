// The browser keeps the games on a shelf that all its tabs share, and each tab knows which is its own.
// A tab never writes over what it has not seen.

const ROOM = 200; // so many games of 2,000 moves fit into a browser's five megabytes
const PREFIX = "kabale game ";

// A browser that blocks its storage gets plain objects, which last as long as the page.
function storage(name) {
  try {
    return window[name] ?? {};
  } catch {
    return {};
  }
}

const [shelf, tabs] = [storage("localStorage"), storage("sessionStorage")];
export const isKeeping = shelf instanceof Storage;

const opening = JSON.parse(byId("opening").textContent);
const rulesOf = ({ game, rules }) => JSON.stringify([game, rules]);
// What `kabale play` was asked for. Asked for something else, it does not resume this tab's game.
const command = { any: "", rules: rulesOf(opening.saved), deal: JSON.stringify(opening.saved) }[opening.resumes];

export const newRecord = (saved) => ({ id: PREFIX + crypto.randomUUID(), saved });
export const copyOf = (record) => ({ ...record, id: newRecord().id });
export const shelved = (id) => JSON.parse(shelf[id] ?? "null");

const ids = () => Object.keys(shelf).filter((id) => id.startsWith(PREFIX));
const latestFirst = () => ids().map(shelved).sort((a, b) => b.time - a.time);
export const unfinished = () => latestFirst().filter((record) => !record.isWon);

function hasChangedElsewhere({ id, saved }) {
  const kept = shelved(id);
  return kept && JSON.stringify(kept.saved) !== JSON.stringify(saved);
}

// `last` is the record as this tab last read or wrote it, and the answer takes its place.
// A won game stays too, or a tab that is behind would take it up again.
export function keep(last, { saved, title, rules, ending, is_followed }) {
  const own = hasChangedElsewhere(last) ? copyOf(last) : last;
  const record = { ...own, saved, title, rules, isWon: ending === "won", time: Date.now() };
  tabs.kabale = JSON.stringify({ command, record });
  if (is_followed || saved.moves.length) shelf[record.id] = JSON.stringify(record);
  if (ids().length > ROOM) makeRoom(record);
  return record;
}

function makeRoom(own) {
  const others = latestFirst().filter(({ id }) => id !== own.id);
  discard(others.findLast((record) => record.isWon) ?? others.at(-1));
}

export function discard(record) {
  if (!hasChangedElsewhere(record)) delete shelf[record.id];
}

// A tab's game as another tab has left it, unless that lacks some of this one's moves.
function caughtUp(record) {
  const kept = shelved(record.id);
  const hasAllMoves = kept && (record.saved.moves ?? []).every((move, at) => move === kept.saved.moves?.[at]);
  return hasAllMoves ? kept : record;
}

// The games that the page may open with, the best claim first.
export function candidates() {
  const tab = JSON.parse(tabs.kabale ?? "null");
  const fits = {
    any: () => true,
    rules: (record) => rulesOf(record.saved) === command,
    deal: (record) => record.beganAs === command,
  }[opening.resumes];
  const ownGame = tab && (!command || tab.command === command) && caughtUp(tab.record);
  return [ownGame, unfinished().find(fits), { ...newRecord(opening.saved), beganAs: command }].filter(Boolean);
}
