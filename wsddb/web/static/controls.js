// How buttons and groups of buttons answer to the pointer and the keyboard.

const DOUBLE_CLICK_MILLISECONDS = 1000, SETTLING_MILLISECONDS = 400, SAME_SPOT_PIXELS = 5;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, End: Infinity, Home: -Infinity };

let last = { x: 0, y: 0, until: 0 };
let isWriting = false;

/**
 * A click handler for work that changes the database. The page is drawn again afterwards, so the
 * second half of a double click would land on some other button: it is ignored.
 */
export const writing = (work) => async ({ currentTarget: button, clientX: x, clientY: y, detail }) => {
  const now = performance.now();
  const isEcho = detail > 0 && now < last.until && Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PIXELS;
  if (isWriting || isEcho || button.ariaDisabled) return;
  isWriting = true;
  button.ariaDisabled = "true"; // `disabled` would drop the focus
  try {
    await work();
  } finally {
    isWriting = false;
    button.ariaDisabled = null;
    last = { x, y, until: Math.max(now + DOUBLE_CLICK_MILLISECONDS, performance.now() + SETTLING_MILLISECONDS) };
  }
};

/** Makes a group of controls one Tab stop. The arrow keys, Home and End move inside it. */
export function oneTabStop(group, selector, first = group.querySelector(selector)) {
  const stopAt = (current) => {
    for (const item of group.querySelectorAll(selector)) item.tabIndex = item === current ? 0 : -1;
  };
  stopAt(first);
  group.addEventListener("focusin", ({ target }) => target.matches(selector) && stopAt(target));
  return arrowKeys(group, selector);
}

export function arrowKeys(group, selector) {
  group.addEventListener("keydown", (event) => {
    if (!event.target.matches(selector) || !(event.key in STEPS) || event.altKey || event.metaKey) return;
    const items = [...group.querySelectorAll(selector)].filter((item) => item.checkVisibility());
    const index = items.indexOf(event.target) + STEPS[event.key];
    items[Math.max(0, Math.min(index, items.length - 1))].focus();
    event.preventDefault();
  });
  return group;
}
