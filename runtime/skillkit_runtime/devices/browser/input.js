// The parts of an action that need the DOM. Where one cannot be done, its function says why.

const KEPT_PIXELS = 200; // Of the old view after a scroll, so that every row is seen whole once.
const HOVER_MS = 400;
let typedInto = null, aimedAt = null;

function controlAt(x, y) {
  for (let el = elementAt(x, y); el; el = parentOf(el)) {
    if (VALUED.has(kindOf(el.control ?? el))) return el.control ?? el;
  }
}

/** How to tap there. A native drop-down or colour picker would open outside the page, out of sight. */
function tapAt(x, y) {
  const el = (aimedAt = elementAt(x, y));
  if (el && kindOf(el) === "Spinner") return el.focus(), "done";
  return el?.localName === "option" && el.closest("select")?.multiple ? "toggle" : "click";
}

/** An icon that swaps its image under the pointer has no size until the new one has loaded. */
async function awaitHover(x, y) {
  const end = performance.now() + HOVER_MS;
  while (aimedAt?.isConnected && !aimedAt.contains(elementAt(x, y)) && performance.now() < end) {
    await new Promise((resume) => setTimeout(resume, 5));
  }
}

function isoDate(text) {
  const numbers = /^(\d+)\D+(\d+)\D+(\d+)\.?$/.exec(text)?.slice(1);
  if (!numbers) return text;
  const order = numbers[0].length === 4 ? ["year", "month", "day"] : DATE_ORDER;
  const [year, month, day] = ["year", "month", "day"].map((part) => numbers[order.indexOf(part)].padStart(2, "0"));
  return `${year}-${month}-${day}`;
}

function isoTime(text) {
  const [, hour, rest, half] = /^(\d\d?)((?::\d\d){1,2})\s*(?:([ap])\.?m\.?)?$/i.exec(text) ?? [];
  if (!hour || (half && hour > 12)) return text;
  return String(half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour).padStart(2, "0") + rest;
}

function announce(el) {
  for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

function choose(select, text) {
  const found = [...select.options].filter((option) => isEnabled(option) && tidy(option.label) === text);
  if (found.length !== 1) return `${found.length ? "Several options have" : "No option has"} that text. The list offers ${optionsOf(select)}.`;
  select.selectedIndex = found[0].index;
  announce(select);
  if (valueOf(select) !== text) return "The page did not keep that option.";
}

function setValue(input, text) {
  const wanted = { date: isoDate, time: isoTime, color: (value) => value.toLowerCase() }[input.type]?.(text) ?? text;
  const holds = (el) => (el.type === "range" ? wanted !== "" && Number(el.value) === Number(wanted) : el.value === wanted);
  const trial = input.cloneNode(); // So that a bad value leaves the old one in place.
  trial.value = wanted;
  if (!holds(trial) || trial.validity.rangeUnderflow || trial.validity.rangeOverflow) {
    const limits = ["min", "max", "step"].filter((name) => input[name]).map((name) => `, ${name} ${input[name]}`);
    return `That control takes ${FORMATS[input.type] ?? "a number"}${limits.join("")}.`;
  }
  // Past the element's own setter, which React uses to ignore changes made by scripts.
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(input), "value").set.call(input, wanted);
  announce(input);
  if (!holds(input)) return "The page did not keep that value.";
}

/** Set a select, slider or picker, or find the field that the keyboard is to fill. */
function beginTyping(x, y, text) {
  const el = (typedInto = controlAt(x, y));
  if (!el) return { refusal: "There is no field at that point." };
  if (!isEnabled(el) || el.readOnly) return { refusal: "That field is disabled or read-only." };
  if (kindOf(el) !== "EditText") return { refusal: (el.localName === "select" ? choose : setValue)(el, tidy(text)) };
  if (el.localName === "input" && text.includes("\n")) return { refusal: "That field takes a single line." };
  if (el.maxLength >= 0 && text.length > el.maxLength) return { refusal: `That field takes at most ${el.maxLength} characters.` };
  return { keyboard: true };
}

function checkFocus() {
  if (!typedInto?.matches(":focus") || !isEnabled(typedInto)) return "The field did not take the focus, so nothing was typed.";
}

/** An input mask may add separators, and nothing else. */
function checkTyped(text) {
  let at = 0, same = Boolean(typedInto);
  const wanted = [...text];
  for (const character of same ? valueOf(typedInto) : "") {
    if (character === wanted[at]) at++;
    else same &&= " ()-/".includes(character);
  }
  if (!same || at < wanted.length) return "The field does not hold the text that was typed.";
}

/** As with a wheel, an area that is at its end passes the scroll to the one around it. */
function scroll(x, y, direction) {
  const axis = direction === "up" || direction === "down" ? 1 : 0, sign = direction === "up" || direction === "left" ? -1 : 1;
  for (let el = elementAt(x, y); el; el = parentOf(el)) {
    if (!scrolls(el, overflowOf(el, styleOf(el)))[axis]) continue;
    const box = scrollerOf(el), offset = axis ? "scrollTop" : "scrollLeft", before = box[offset];
    const span = axis ? Math.min(box.clientHeight, innerHeight) : Math.min(box.clientWidth, innerWidth);
    box.scrollBy({ [axis ? "top" : "left"]: sign * Math.max(span / 2, span - KEPT_PIXELS), behavior: "instant" });
    if (box[offset] !== before) return;
  }
}

window[Symbol.for("skillkit")] = { observe, tapAt, awaitHover, beginTyping, checkFocus, checkTyped, scroll };
