// The game on the table. Its `scene` comes from scenes.py, and every change is the server's,
// which knows the rules and remembers nothing.
import { counted, say, sayWaiting } from "./panel.js";
import { keep } from "./shelf.js";

const MILLISECONDS_A_FRAME = 500;
const MILLISECONDS_A_CARD_UP = 90;
const PATIENCE = 300; // milliseconds before slow work says so

export const felt = new Felt();
export let scene = null; // what is on the table
export let own = null; // the player's game: the same, unless they are watching the solver play
export let record = null;
export let stopPlaying = () => {};
export let isPreviewing = false; // whether the felt shows another table than the scene's

const watchers = [];
const questions = {}; // the latest of each kind
let turns = Promise.resolve();
let nextFrame = null;

export const onScene = (watcher) => watchers.push(watcher);
export const settled = () => turns;
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// The server's answer when it will not or cannot do a thing, with the cause.
class Refusal extends Error {}

// For `catch`: tell the cause of a refusal. Any other error is a fault of the page.
export const refused = (tell) => (error) => (error instanceof Refusal ? tell(error.message) : reportError(error));
export const sayWhyNot = (cause, headline = "") => say(headline, cause, {}, "refusal");

export async function ask(path, fields = {}) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const response = await fetch(path, post).catch(() => {
    throw new Refusal("kabale does not answer. Start kabale play again, and go on: the game is kept.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

// Wait for an answer. Meanwhile `report` is told what takes the time, and at last gets "".
export async function patiently(answer, doing, report) {
  const started = Date.now();
  let isWaiting = true;
  const timer = setInterval(async () => {
    const { compiling } = await ask("/progress").catch(() => ({}));
    const seconds = Math.floor((Date.now() - started) / 1000);
    if (isWaiting) report(`${compiling || doing}${seconds > 1 ? ` ${seconds} s` : ""}`);
  }, PATIENCE);
  try {
    return await answer;
  } finally {
    isWaiting = false;
    clearInterval(timer);
    report("");
  }
}

// Quick taps wait their turn, so that each acts on the table that the last one left.
function queue(action) {
  const turn = turns.then(action).catch(refused(sayWhyNot)).finally(() => {
    if (turns === turn) byId("felt").ariaBusy = false;
  });
  byId("felt").ariaBusy = true;
  turns = turn;
  return turn;
}

// The player acts on their own game alone. What they aim at the solver's only brings theirs back.
export const inTurn = (action) => queue(() => (scene === own ? action() : endWatching()));
export const backToOwn = () => queue(endWatching);
// For what is aimed at the cards. On a preview too, it only brings the player's own table back.
export const atTable = (action) => inTurn(() => (isPreviewing ? preview(null) : action()));

function endWatching() {
  if (scene === own) return;
  own = { ...own, frames: own.frames.slice(-1), notes: null };
  show(own);
}

export const askAbout = (path, fields) => ask(path, { saved: own.saved, ...fields });

export async function change(path, fields, particulars) {
  const next = await patiently(askAbout(path, fields), "Waiting for kabale…", sayWaiting);
  adopt({ ...next, ...particulars });
}

export const play = (move) => change("/move", { move });
export const goTo = (to) => change("/go", { to });
// What a button does that asks for a change.
export const request = (path, fields) => () => inTurn(() => change(path, fields));

// A slow question holds up no move, and its answer is null if the table has changed meanwhile.
// Questions of one kind go one at a time, so that impatience does not crowd the server.
export async function consult(path, doing, fields) {
  await backToOwn();
  const asked = scene;
  const report = (words) => scene === asked && sayWaiting(words);
  const lastOfItsKind = Promise.allSettled([questions[path]]);
  questions[path] = lastOfItsKind.then(() => scene === asked && askAbout(path, fields));
  const answer = await patiently(questions[path], doing, report);
  return scene === asked ? answer : null;
}

export function begin(newRecord, first) {
  record = newRecord;
  felt.clear();
  byId("markings").innerHTML = first.markings;
  adopt(first);
}

export function adopt(next) {
  const { id } = record;
  record = keep(record, next);
  own = next;
  show(next);
  if (record.id !== id) sayWhyNot("The game has changed in another tab, and that one is kept under New.", "This tab plays on in a copy.");
}

export const playOnFromWatched = () => queue(() => adopt({ ...scene, isPlayedOut: false, replaces: true }));

// A scene that is shown and not adopted is never kept, and no change starts from it.
export function show(next) {
  scene = next;
  isPreviewing = false;
  sayWaiting("");
  showFrames(scene.frames);
  for (const watcher of watchers) watcher();
}

// Show a frame in place of the scene's own, or with null that one again.
export function preview(frame) {
  if (!frame && !isPreviewing) return;
  isPreviewing = Boolean(frame);
  showFrames([frame ?? scene.frames.at(-1)]);
}

function showFrames([frame, ...later]) {
  clearTimeout(nextFrame);
  const travels = ([key, spot]) => felt.spots.has(key) && felt.spots.get(key).pile !== spot.at(-1);
  const travellers = Object.entries(frame.spots).filter(travels).map(([key]) => key);
  const isInTalon = (key) => ["stock", "waste"].includes(frame.spots[key].at(-1));
  byId("status").textContent = frame.status;
  byId("felt").classList.toggle("previews", isPreviewing);
  byId("talon").hidden = !frame.marked?.some(isInTalon);
  felt.show(frame, { lifted: [...frame.moving, ...travellers], dealtFrom: scene.slots[scene.talon] });
  if (later.length) nextFrame = setTimeout(showFrames, MILLISECONDS_A_FRAME, later);
}

export const STOP = { Stop: () => stopPlaying() };
// An offer, if the cards only have to go up.
export const finishing = () => ({ Finish: scene.easy_finish.length && finish });

async function finish() {
  const isUndisturbed = await playOut(scene.easy_finish, MILLISECONDS_A_CARD_UP, (next) => {
    adopt(next);
    say("Finishing", `${counted(next.easy_finish.length, "card")} to go.`, STOP, "hint");
  });
  if (isUndisturbed) adopt({ ...scene, isPlayedOut: false, replaces: false });
}

// Play moves one by one, until they end or are stopped. The answer is false if anything else
// has changed the table, or a move has failed. Of a scene that `isPlayedOut`, only `take` speaks.
export async function playOut(moves, milliseconds, take) {
  stopPlaying();
  const stopped = new Promise((resolve) => { stopPlaying = () => resolve(true); });
  let reached = scene;
  for (const move of moves) {
    await queue(async () => {
      if (scene !== reached) return;
      reached = null;
      const next = await ask("/move", { saved: scene.saved, move });
      take({ ...next, isPlayedOut: true });
      reached = scene;
    });
    const rest = pause(milliseconds + (scene.frames.length - 1) * MILLISECONDS_A_FRAME);
    if (scene !== reached || (await Promise.race([stopped, rest]))) break;
  }
  return scene === reached;
}
