// The browser keeps the games on a shelf that all its tabs share, and each tab knows which is its own.
// A tab never writes over what it has not seen.

const ROOM = 200;
const ROOM_FOR_REPLACED = 20; // in each game
const PREFIX = "kabale game ";

// A browser that blocks its storage gets plain objects, which last as long as the page.
function storage(name) {
  try {
    return window[name] ?? {};
  } catch {
    return {};
  }
}

const shelf = storage("localStorage");
const tabs = storage("sessionStorage");
export const isKeeping = shelf instanceof Storage;

const opening = JSON.parse(byId("opening").textContent);
const rulesOf = ({ game, rules }) => JSON.stringify([game, rules]);
// What `kabale play` was asked for. Asked for something else, it does not resume this tab's game.
const command = { any: "", rules: rulesOf(opening.saved), deal: JSON.stringify(opening.saved) }[opening.resumes];

export const newRecord = (saved) => ({ id: PREFIX + crypto.randomUUID(), saved });
const copyOf = (record) => ({ ...record, id: newRecord().id });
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
export function keep(last, { saved, title, rules, has_been_won: isWon, is_followed, replaces }) {
  const own = hasChangedElsewhere(last) ? copyOf(last) : last;
  const replaced = stillReplaced(last.replaced ?? [], replaces && last, saved);
  const record = { ...own, saved, title, rules, isWon, replaced, time: Date.now() };
  tabs.kabale = JSON.stringify({ command, record });
  if (is_followed || saved.moves.length || replaced.length) shelve(record);
  return record;
}

const lineOf = ({ moves = [], set_aside = [] }) => [...moves, ...set_aside];

function isPartOf(saved, whole) {
  const line = lineOf(whole);
  return lineOf(saved).every((move, at) => move === line[at]);
}

// The game as it was each time that a move replaced others, the latest first, unless the present
// game or a later one has all its moves. Where there are too many, the shortest that is not won goes.
function stillReplaced(earlier, latest, present) {
  const all = latest ? [{ saved: latest.saved, isWon: latest.isWon }, ...earlier] : earlier;
  const isHeld = ({ saved }, index) => [{ saved: present }, ...all.slice(0, index)].some((other) => isPartOf(saved, other.saved));
  const kept = all.filter((game, index) => !isHeld(game, index));
  if (kept.length <= ROOM_FOR_REPLACED) return kept;
  const [least] = kept.slice(1).sort((a, b) => Boolean(a.isWon) - Boolean(b.isWon) || a.saved.moves.length - b.saved.moves.length);
  return kept.filter((game) => game !== least);
}

// A browser's storage may be full before the shelf is.
function shelve(record) {
  try {
    shelf[record.id] = JSON.stringify(record);
    if (ids().length > ROOM) makeRoom(record);
  } catch (error) {
    if (error.name !== "QuotaExceededError" || !makeRoom(record)) throw error;
    shelve(record);
  }
}

// The answer is whether there was another game to give up.
function makeRoom(own) {
  const others = latestFirst().filter(({ id }) => id !== own.id);
  if (!others.length) return false;
  discard(others.findLast((record) => record.isWon) ?? others.at(-1));
  return true;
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
