// What a player at a dead end can do. The offers stay, whatever is said, until the table changes.
import { offerNewGame } from "./dialogs.js";
import { onScene, request, scene } from "./game.js";
import { offer, openPane } from "./panel.js";
import { openPeek } from "./peek.js";
import { goingFurtherBack } from "./picker.js";

// Those that this game has: the guide is for a followed game, and a peek needs every card.
export function offerWaysOut() {
  const { is_followed, can_peek, saved: { can_undo } } = scene;
  offer(byId("ways-out"), {
    "I can undo": is_followed && !can_undo && startGuide,
    ...(can_undo && goingFurtherBack()),
    Review: () => openPane("review"),
    Peek: can_peek && openPeek,
    New: offerNewGame,
  });
}

function startGuide() {
  openPane("guide");
  request("/can-undo", { can_undo: true })();
}

onScene(() => offer(byId("ways-out"), {}));
