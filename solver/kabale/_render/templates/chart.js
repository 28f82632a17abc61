"use strict";
// A review's chart: the chance of winning at the start and after each move.

// `slips` and `now` count the moves that came before each mistake, and before the table shown.
function drawChances(chances, slips, now) {
  const x = (at) => (100 * at) / Math.max(chances.length - 1, 1);
  const points = chances.map((chance, at) => `${x(at)} ${100 - 100 * chance}`);
  byId("curve").setAttribute("d", `M${points.join("L")}`);
  byId("area").setAttribute("d", `M0 100L${points.join("L")}V100z`);
  byId("slips").setAttribute("d", slips.map((at) => `M${points[at]}h0`).join(""));
  byId("place").setAttribute("d", `M${x(now)} 0v100`);
  byId("chance-now").value = `${Math.round(100 * chances[now])}% at ${now ? `move ${now}` : "the start"}`;
  byId("chances").hidden = false;
}

// How many of a game's moves lie before the place that was clicked.
function movesUpTo({ clientX }, moves) {
  const { left, width } = byId("chart").getBoundingClientRect();
  return clamp(0, Math.round(((clientX - left) / width) * moves), moves);
}
