// What one DOM element is and says, in the terms of an Android accessibility node.

const LISTENERS = Symbol.for("skillkit.listeners"); // On the element, so that a parent frame sees it too.
const PRESSES = new Set(["click", "mousedown", "mouseup", "pointerdown"]);
for (const [method, change] of [["addEventListener", "add"], ["removeEventListener", "delete"]]) {
  const original = EventTarget.prototype[method];
  EventTarget.prototype[method] = function (type, listener) {
    if (PRESSES.has(type) && this instanceof Element) ((this[LISTENERS] ??= {})[type] ??= new Set())[change](listener);
    return original.apply(this, arguments);
  };
}
const hears = (el, type) => Boolean(el["on" + type] || el[LISTENERS]?.[type]?.size);

const INPUTS = {
  checkbox: "CheckBox", radio: "RadioButton", range: "SeekBar", date: "DatePicker", month: "DatePicker",
  week: "DatePicker", "datetime-local": "DatePicker", time: "TimePicker", color: "Spinner",
  button: "Button", submit: "Button", reset: "Button", image: "Button", file: "Button",
};
// A date input shows its parts in the order of the browser's language.
const DATE_ORDER = new Intl.DateTimeFormat().formatToParts().map((part) => part.type).filter((type) => type !== "literal");
const FORMATS = {
  date: DATE_ORDER.map((part) => ({ year: "YYYY", month: "MM", day: "DD" })[part]).join("/"), month: "YYYY-MM", week: "YYYY-Www", "datetime-local": "YYYY-MM-DDTHH:MM",
  time: "HH:MM", color: "#rrggbb",
};
// A ListView takes taps for its rows, as a list box does. A RecyclerView does not.
const TAGS = {
  textarea: "EditText", button: "Button", summary: "Button", option: "CheckedTextView", img: "ImageView",
  svg: "ImageView", canvas: "ImageView", progress: "ProgressBar", ul: "RecyclerView", ol: "RecyclerView",
};
const ROLES = {
  button: "Button", checkbox: "CheckBox", menuitemcheckbox: "CheckBox", radio: "RadioButton",
  menuitemradio: "RadioButton", switch: "Switch", img: "ImageView", progressbar: "ProgressBar",
  list: "RecyclerView", listbox: "RecyclerView",
};
const TOGGLES = new Set(["CheckBox", "RadioButton", "Switch", "CheckedTextView"]);
const VALUED = new Set(["EditText", "Spinner", "SeekBar", "DatePicker", "TimePicker"]);
const PRESSABLE = /^(link|tab|menuitem|option|treeitem|combobox)$/;
const ON_CLASS = /(^|[-_])(active|selected|checked|clicked|current)$/;
const STATE_CLASS =
  /^(is|has|ng|ui-state|ui-corner)-|(^|[-_])(hover|focus(ed)?|open(ed)?|closed|expanded|collapsed|disabled|hidden|hide|show|visible|loading|error|invalid)$/;
const GENERATED_ID = /^(ui-id-|ember\d|radix-|headlessui-|mui-\d|[:«_]r\w*[:»_]$)/;
const SHOWN_OPTIONS = 12;

const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const styleOf = (el, pseudo) => el.ownerDocument.defaultView.getComputedStyle(el, pseudo);
const aria = (el, name) => el.getAttribute("aria-" + name);

function kindOf(el) {
  if (el.localName === "input") return INPUTS[el.type] ?? "EditText";
  if (el.localName === "select") return el.multiple || el.size > 1 ? "ListView" : "Spinner";
  if (el.isContentEditable && !el.parentElement?.isContentEditable) return "EditText";
  return ROLES[el.getAttribute("role")] ?? TAGS[el.localName] ?? "View";
}

function idOf(el) {
  const id = el.getAttribute("id");
  if (id && !GENERATED_ID.test(id)) return id;
  const classes = [...el.classList].filter((name) => !STATE_CLASS.test(name) && !ON_CLASS.test(name));
  return el.getAttribute("name") || classes.slice(0, 3).join(" ");
}

const passwords = new WeakSet(); // A "show password" button must not unmask one.
function isPassword(el) {
  if (el.type === "password" || /password/.test(el.getAttribute("autocomplete"))) passwords.add(el);
  return passwords.has(el);
}

const isEnabled = (el) => !el.matches(":disabled") && !el.closest("[aria-disabled=true], [inert]");

function wordsOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  return /^(select|textarea|script|style)$/.test(node.localName) ? "" : [...node.childNodes].map(wordsOf).join("");
}

function labelOf(el) {
  const named = aria(el, "labelledby")?.split(/\s+/).map((id) => el.getRootNode().getElementById(id));
  return tidy([...(named ?? el.labels ?? [])].filter(Boolean).map(wordsOf).join(" "));
}

function pictureOf(el, style) {
  const styles = [style, styleOf(el, "::before"), styleOf(el, "::after")];
  // A shifted background is cut from a sheet of many icons, whose name says nothing about this one.
  const background = (one) => (/(^| )-\d/.test(one.backgroundPosition) ? "" : one.backgroundImage);
  const urls = styles.map((one) => /url\("(.*?)"\)/.exec(one.content + background(one))?.[1]);
  return el.currentSrc || el.querySelector("use")?.href.baseVal || urls.find(Boolean);
}

function stemOf(url) {
  if (/^(data|blob):/.test(url)) return "";
  const file = url.split("?")[0].split(/[/#]/).pop();
  return file.replace(/\.\w+$/, "").replace(/[-_]hover(ed)?$/, "");
}

function optionsOf(select) {
  const labels = [...select.options].filter((option) => isEnabled(option)).map((option) => tidy(option.label));
  const more = labels.length - SHOWN_OPTIONS;
  return labels.slice(0, SHOWN_OPTIONS).join(" | ") + (more > 0 ? ` | and ${more} more` : "");
}

function valueOf(el) {
  if (el.localName === "select") return tidy(el.selectedOptions[0]?.label);
  return el.isContentEditable ? el.innerText.replace(/\n$/, "").replaceAll("\u00a0", " ") : el.value;
}

function valuedFacts(el, kind, name) {
  const text = valueOf(el);
  if (kind === "SeekBar") return { text, hint: name, description: "" };
  if (kind !== "EditText") return { text, description: name, hint: FORMATS[el.type] ?? optionsOf(el) };
  const password = isPassword(el);
  const placeholder = tidy(el.getAttribute("placeholder"));
  return { password, text: password && text ? "••••" : text, hint: placeholder || name, description: placeholder && name };
}

function isChecked(el) {
  return el.localName === "option" ? el.selected : el.checked ?? aria(el, "checked") === "true";
}

/** The fields of an Element that need no look at the layout or the children. */
function factsOf(el) {
  const kind = kindOf(el);
  const name = tidy(aria(el, "label") || el.getAttribute("alt"));
  const facts = {
    class_name: kind,
    resource_id: idOf(el),
    description: name,
    enabled: isEnabled(el),
    focused: el.getRootNode().activeElement === el && el.localName !== "body",
    selected:
      ["selected", "expanded", "pressed", "current"].some((state) => (aria(el, state) ?? "false") !== "false") ||
      (el.localName === "summary" && el.parentElement?.open === true) ||
      [...el.classList].some((name) => ON_CLASS.test(name)),
    clickable:
      VALUED.has(kind) || TOGGLES.has(kind) || kind === "Button" ||
      el.matches("a[href]") || PRESSABLE.test(el.getAttribute("role")),
  };
  if (VALUED.has(kind)) return { ...facts, ...valuedFacts(el, kind, labelOf(el) || name || tidy(el.title)) };
  if (TOGGLES.has(kind)) {
    const text = el.localName === "option" ? tidy(el.label) : labelOf(el);
    return { ...facts, text, checkable: true, checked: isChecked(el), selected: false };
  }
  if (kind === "ProgressBar") facts.text = el.getAttribute("value") ?? aria(el, "valuenow") ?? "";
  else if (el.localName === "input") facts.text = el.files?.[0]?.name ?? (el.value || el.type);
  if (el.labels) facts.description ||= labelOf(el);
  return facts;
}
