// The visible part of the page as a tree of nodes, whose stacking agrees with the browser's own hit test.

const meet = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const join = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
const areaOf = (box) => Math.max(0, box[2] - box[0]) * Math.max(0, box[3] - box[1]);
const centreOf = (box) => [(box[0] + box[2]) >> 1, (box[1] + box[3]) >> 1];
const boxOf = (rect, [x, y]) => [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y].map(Math.round);
const viewport = () => [0, 0, innerWidth, innerHeight];
const parentOf = (el) => el.assignedSlot ?? el.parentElement ?? el.parentNode?.host ?? el.ownerDocument.defaultView.frameElement;
const holdsControls = (node) => node.children.some((child) => child.clickable || holdsControls(child));
const hangs = (node, box) => (node.clickable || holdsControls(node)) && areaOf(meet(node.bounds, box)) < areaOf(node.bounds) / 2;
const hasText = (node) => Boolean(node.text) || node.children.some(hasText);

function frameOrigin(frame, [x, y]) {
  const rect = frame.getBoundingClientRect(), style = styleOf(frame);
  return [x + rect.left + frame.clientLeft + parseFloat(style.paddingLeft), y + rect.top + frame.clientTop + parseFloat(style.paddingTop)];
}

function elementAt(x, y, root = document) {
  const el = root.elementFromPoint(x, y);
  if (el?.shadowRoot && el.shadowRoot !== root) return elementAt(x, y, el.shadowRoot) ?? el;
  if (!el?.contentDocument) return el;
  const [left, top] = frameOrigin(el, [0, 0]);
  return elementAt(x - left, y - top, el.contentDocument) ?? el;
}

/** The body hands its overflow to the window, unless the root has one of its own. */
function overflowOf(el, style) {
  const { documentElement: root, body } = el.ownerDocument;
  const handed = (el === root || el === body) && body && styleOf(root).overflow === "visible";
  if (el !== root) return handed || style.display === "inline" ? ["visible", "visible"] : [style.overflowX, style.overflowY];
  const source = handed ? styleOf(body) : style;
  return [source.overflowX, source.overflowY].map((overflow) => (overflow === "visible" ? "auto" : overflow));
}

const scrollerOf = (el) => (el === el.ownerDocument.documentElement && el.ownerDocument.scrollingElement) || el;

function scrolls(el, overflow) {
  const box = scrollerOf(el), free = overflow.map((one) => one === "auto" || one === "scroll");
  return [free[0] && box.scrollWidth > box.clientWidth + 1, free[1] && box.scrollHeight > box.clientHeight + 1];
}

function partsOf(el) {
  if (el.localName === "details" && !el.open) return el.querySelectorAll(":scope > summary");
  const slotted = el.assignedNodes?.();
  return slotted?.length ? slotted : (el.shadowRoot ?? el).childNodes;
}

/** Something out of view can still hold a part that floats into it. */
function reachesIntoView(el, origin) {
  const shows = (part) => part.shadowRoot || areaOf(meet(boxOf(part.getBoundingClientRect(), origin), viewport()));
  return el.shadowRoot || el.assignedNodes || (el.firstElementChild && [...el.querySelectorAll("*")].some(shows));
}

function textNode(run, place, style) {
  const whole = run.map((part) => part.data).join("");
  const text = /^(pre|break)/.test(style.whiteSpace) ? whole.trim() : tidy(whole);
  if (!text) return [];
  const range = run[0].ownerDocument.createRange();
  range.setStartBefore(run[0]);
  range.setEndAfter(run.at(-1));
  const bounds = meet(boxOf(range.getBoundingClientRect(), place.origin), place.clip);
  return areaOf(bounds) > 1 ? [{ class_name: "TextView", text, bounds, children: [] }] : [];
}

function childrenOf(el, style, place) {
  if (el.contentDocument?.documentElement) {
    const inner = { ...place, origin: frameOrigin(el, place.origin), window: place.box, clip: place.box, floatClip: place.box };
    return nodesOf(el.contentDocument.documentElement, inner);
  }
  const modal = el.localName === "html" && [...el.querySelectorAll("dialog:modal")].at(-1);
  const children = [];
  let run = [];
  for (const part of [...(modal ? [modal] : partsOf(el)), null]) {
    if (part?.nodeType === Node.TEXT_NODE) run.push(part);
    else if (!part || part.nodeType === Node.ELEMENT_NODE) {
      if (run.length && !place.muted && style.visibility === "visible") children.push(...textNode(run, place, style));
      run = [];
      if (part) children.push(...nodesOf(part, place));
    }
  }
  return children;
}

/** A label holds its checkbox, or stands in for a hidden one. Any other label's words go to its control. */
function adoptLabel(label, node, place) {
  const control = label.control, facts = factsOf(control), rect = control.getBoundingClientRect();
  const shown = control.checkVisibility({ visibilityProperty: true }) && rect.width > 2 && rect.right > 0;
  if (facts.checkable && !shown) Object.assign(node, facts, { text: "" });
  else if (facts.checkable && label.contains(control)) [node.clickable, node.enabled, place.held] = [true, facts.enabled, control];
  else place.muted = shown;
}

/** A listener makes a control, unless it only serves what is inside. */
function listens(el, node, style) {
  if (/resize|move/.test(style.cursor)) return false;
  if (areaOf(node.bounds) > areaOf(viewport()) / 2 || /^(html|body|form|select)$/.test(el.localName)) return false;
  if (![...PRESSES].some((type) => hears(el, type))) return false;
  if (/^(ul|ol|tbody)$/.test(el.localName)) {
    for (const row of node.children) row.clickable ||= hears(el, "click") && !holdsControls(row);
    return false;
  }
  return !holdsControls(node) || (hears(el, "click") && !el.querySelector("input[type=text], textarea, form"));
}

function nameIcon(el, node, style) {
  const picture = pictureOf(el, style);
  node.description ||= tidy(el.getAttribute("title") ?? el.querySelector(":scope > title")?.textContent);
  if (node.clickable && !holdsControls(node)) node.description ||= tidy(el.innerText); // Words kept out of sight.
  if (picture && el.getAttribute("alt") !== "") node.description ||= stemOf(picture);
  if (picture && node.class_name === "View") node.class_name = "ImageView";
}

/** Of a link that wraps, only one line is sure to take a tap. */
function tapBox(el, style, place, clip) {
  const lines = style.display === "inline" ? [...el.getClientRects()] : [];
  const boxes = lines.map((rect) => meet(boxOf(rect, place.origin), clip)).sort((a, b) => areaOf(b) - areaOf(a));
  return boxes.length > 1 && ![...el.children].some((child) => styleOf(child).display !== "inline") ? boxes[0] : null;
}

function nodesOf(el, outer) {
  const isRoot = el.localName === "html";
  const whole = isRoot ? outer.window : boxOf(el.getBoundingClientRect(), outer.origin);
  if (!areaOf(meet(whole, outer.window)) && areaOf(whole) && !reachesIntoView(el, outer.origin)) return [];
  const style = styleOf(el);
  if (style.display === "none") return [];
  if (style.display === "contents") return childrenOf(el, style, outer);

  const clip = { fixed: outer.window, absolute: outer.floatClip }[style.position] ?? outer.clip;
  const box = meet(whole, clip), overflow = overflowOf(el, style), floats = style.position !== "static" || style.transform !== "none";
  const [cutX, cutY] = overflow.map((one) => one !== "visible");
  const inner = clip.map((edge, side) => ((side % 2 ? cutY : cutX) ? box[side] : edge));
  const pointer = style.cursor === "pointer";
  const place = { ...outer, box, pointer, clip: inner, floatClip: floats ? inner : outer.floatClip };

  const ghost = style.opacity === "0" && !/^(input|select)$/.test(el.localName); // Unseen, yet it can block a tap.
  const shown = style.visibility === "visible" && areaOf(box) > 1;
  const node = { ...(shown && !ghost ? factsOf(el) : { class_name: "View" }), el, floats, box: shown && box, bounds: box };
  if (el === outer.held) [node.clickable, node.text] = [false, ""];
  if (node.clickable) place.muted = false;
  if (shown && el.localName === "label" && el.control) adoptLabel(el, node, place);
  const leaf = ghost || VALUED.has(node.class_name) || el.localName === "option" || style.contentVisibility === "hidden";
  node.children = leaf ? [] : childrenOf(el, style, place);
  if (!shown) return node.children.length > 1 ? [enclose({ class_name: "View", resource_id: idOf(el), children: node.children })] : node.children;
  if (ghost) return [node];

  node.scrollable = el.localName !== "input" && scrolls(el, overflow).includes(true);
  node.clickable ||= el !== outer.held && !place.muted && ((pointer && !outer.pointer && !isRoot) || listens(el, node, style));
  node.clickable &&= style.pointerEvents !== "none" || !node.enabled;
  const [only] = node.children;
  if (node.children.length === 1 && !only.el && only.text) {
    [node.text, node.children] = [only.text, []];
    if (node.class_name === "View") node.class_name = "TextView";
  }
  if (node.clickable && !node.checkable && only?.clickable && node.children.slice(1).every((child) => hangs(child, box))) {
    [node.clickable, only.selected] = [false, node.selected || only.selected]; // One control, not two.
  }
  if (!VALUED.has(node.class_name) && (node.clickable || !node.children.length) && !hasText(node)) nameIcon(el, node, style);
  if (!node.clickable) return [enclose(node)];

  // A control keeps its own bounds, so a menu that hangs out of it becomes its neighbour.
  const line = tapBox(el, style, outer, clip);
  const hanging = node.children.filter((child) => hangs(child, box));
  node.children = node.children.filter((child) => !hanging.includes(child));
  if (line) node.bounds = line;
  return [node, ...hanging];
}

function enclose(node) {
  node.bounds = node.children.reduce((all, child) => join(all, child.bounds), node.bounds ?? node.children[0].bounds);
  return node;
}

/** Wherever two things overlap, ask the browser which is on top. A cover takes the taps meant for what it hides. */
function stack(root) {
  const paths = new Map(), nodes = [];
  (function index(node, above) {
    node.path = [...above, node];
    nodes.push(node);
    if (node.el) paths.set(node.el, node.path);
    for (const child of node.children) index(child, node.path);
  })(root, []);
  const floating = nodes.filter((node) => node.floats), orders = [];
  for (const control of nodes.filter((node) => node.clickable)) {
    const overlaps = floating.filter((other) => !control.path.includes(other)).map((other) => meet(other.box, control.bounds));
    for (const overlap of [control.bounds, ...overlaps.filter(areaOf)]) {
      let hit = elementAt(...centreOf(overlap));
      while (hit && !paths.has(hit)) hit = parentOf(hit);
      const path = paths.get(hit) ?? [];
      const fork = path.findIndex((node, depth) => node !== control.path[depth]);
      if (fork < 0 || fork >= control.path.length) continue;
      orders.push([path[fork], control.path[fork]]);
      const cover = path.slice(fork);
      if (!cover.some((node) => node.clickable)) (cover.findLast((node) => node.floats) ?? cover.at(-1)).clickable = true;
    }
  }
  for (let pass = 0; pass < 4; pass++) { // Once more for each layer of a pile.
    for (const [over, under] of orders) over.drawing_order = Math.max(over.drawing_order ?? 0, (under.drawing_order ?? 0) + 1);
  }
}

/** Without what shows nothing, and without wrappers that say nothing. */
function trimmed({ el, floats, box, path, ...node }) {
  const children = node.children.flatMap(trimmed);
  const matters = node.clickable || node.checkable || node.scrollable || node.text || node.description || node.class_name === "ProgressBar";
  if (!matters && !children.length) return [];
  if (matters || children.length > 1 || node.resource_id || node.class_name !== "View") return [{ ...node, children }];
  return [{ ...children[0], drawing_order: node.drawing_order }];
}

// Two looks within one frame would show a moving page as still. A hidden tab draws no frames.
const nextFrame = () => new Promise((resolve) => (requestAnimationFrame(resolve), setTimeout(resolve, 100)));

async function observe() {
  await nextFrame();
  await nextFrame();
  const all = viewport(), top = document.documentElement;
  const children = top ? nodesOf(top, { origin: [0, 0], window: all, clip: all, floatClip: all }) : [];
  const root = { class_name: "WebView", bounds: all, children };
  stack(root);
  return JSON.stringify({ class_name: "WebView", bounds: all, children: children.flatMap(trimmed), url: location.href });
}
