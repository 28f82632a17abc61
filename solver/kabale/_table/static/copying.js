// The dialog in which a game leaves the table as text.
import { askAbout, backToOwn, inTurn, scene } from "./game.js";

const copiers = [...document.querySelectorAll("[data-copies]")];

function markCopied(copied) {
  for (const copier of copiers) copier.textContent = copier === copied ? "Copied" : "Copy";
}

async function offerTexts() {
  for (const [name, text] of Object.entries(await askAbout("/text"))) byId(`${name}-text`).value = text;
  Object.assign(byId("whole"), { open: false, hidden: !scene.can_peek });
  markCopied(null);
  byId("copy-dialog").showModal();
}

byId("copy").onclick = () => {
  backToOwn();
  inTurn(offerTexts);
};

for (const copier of copiers) {
  copier.onclick = async () => {
    const text = byId(copier.dataset.copies);
    text.select();
    await navigator.clipboard.writeText(text.value);
    markCopied(copier);
  };
}
