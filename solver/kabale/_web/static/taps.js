// Tell a double tap from two taps.

const MILLISECONDS = { finger: 350, mouse: 500 };
const PIXELS = 16;

// A mouse counts its clicks, but not every browser counts a finger's taps. A key's click is neither.
export function isSecondTap(first, tap) {
  if (!first || tap.detail === 0) return false;
  const interval = tap.timeStamp - first.timeStamp;
  if (tap.pointerType === "mouse") return tap.detail > 1 && interval < MILLISECONDS.mouse;
  const distance = Math.hypot(tap.clientX - first.clientX, tap.clientY - first.clientY);
  return interval < MILLISECONDS.finger && distance < PIXELS;
}

// An offer that is taken gives its place to another, which the second tap must not take too.
let onOffer = null;

document.addEventListener("click", (tap) => {
  if (isSecondTap(onOffer, tap)) {
    tap.preventDefault();
    tap.stopPropagation();
  } else if (tap.detail > 0) {
    onOffer = tap.target.closest(".offers button, #notice button, #replaced button, #ranks button") && tap;
  }
}, { capture: true });
