// Shows `target`, from target.js. What is shown is named after the `#` in the address, so every view has a link.
"use strict";

/** How many instructions are added to the list at a time. */
const PAGE = 200;
const SUPPORT = { N: "native", E: "expanded", F: "only with flags such as afn", U: "unsupported" };
const [list, main, search, chips] = ["list", "main", "search", "chip"].map((id) => document.getElementById(id));

/**
 * Strings become text nodes, so nothing from the description is ever read as markup.
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {unknown[]} children Elements, strings and lists of them; null and false are left out.
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  children.flat(Infinity).forEach((child) => child != null && child !== false && made.append(child));
  return made;
}

const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (changes) => "#" + new URLSearchParams(Object.entries({ ...state(), ...changes }).filter(([, value]) => value));
const sourceAddress = ([file, line]) => address({ view: "source", file: target.files[file].path, line, q: "" });
const sourceLink = (place, text) => element("a", { href: sourceAddress(place) }, text ?? `${target.files[place[0]].path}:${place[1]}`);
const code = (text) => element("code", {}, text);
const separated = (items, separator) => items.map((item, index) => [index > 0 && separator, item]);
const section = (title, items, ...content) => items.length > 0 && [element("h3", {}, title), content];
const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
const table = (heads, rows) => element("table", {}, element("thead", {}, row("th", heads)), element("tbody", {}, rows.map((cells) => row("td", cells))));
const chosenChip = () => target.chips.find((chip) => chip.name === (state().chip ?? target.chip)) ?? target.chips.at(-1);
const hasAll = (chip, features) => features.every((feature) => chip.features.includes(feature));
const featureList = (features) => separated(features.map((index) => sourceLink(target.features[index].place, target.features[index].text)), ", ");

/** Whether a text has every word that is searched for. */
function matcher() {
  const words = (state().q ?? "").toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** The chips for which a test holds, with each run of three or more by its ends. */
function chipRuns(holds) {
  const runs = [];
  target.chips.forEach((chip, index) => {
    if (holds(chip)) index > 0 && holds(target.chips[index - 1]) ? runs.at(-1).push(chip.name) : runs.push([chip.name]);
  });
  return runs.map((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.join(", "))).join(", ") || "none";
}

// Overloads of an intrinsic share a name, so the later ones are numbered.
const counts = new Map();
for (const instruction of target.instructions) {
  counts.set(instruction.name, (counts.get(instruction.name) ?? 0) + 1);
  instruction.id = counts.get(instruction.name) > 1 ? `${instruction.name}~${counts.get(instruction.name)}` : instruction.name;
  // A mnemonic is found without the modifiers that may stand inside it.
  const { name, intrinsic, asm, patterns, features } = instruction;
  const words = [name, intrinsic, asm, asm.replace(/\$\{[^}]*\}/g, ""), patterns.map((pattern) => pattern.source)];
  instruction.words = [words, features.map((index) => target.features[index].text)].flat(2).join(" ").toLowerCase();
}

function instructionDetails(instruction) {
  const { name, intrinsic, effect, asm, outs, ins, modifiers, encoding, patterns, features, guard, meaning, trail } = instruction;
  const operand = (use) => ([name, kind, place]) => [code(name ? "$" + name : ""), use, code(place ? sourceLink(place, kind) : kind)];
  const operands = [...outs.map(operand("out")), ...ins.map(operand("in"))];
  const cases = modifiers.map((index) => target.modifiers[index]).flatMap(({ name, cases }) =>
    cases.map(({ text, condition }, index) => [code(index ? "" : name), text ? code(text) : "nothing", condition ? code(condition) : "otherwise"]));
  const bits = ([high, low, holds, isField]) =>
    element("div", { className: isField ? "field" : "" }, element("small", {}, high === low ? `${low}` : `${high}…${low}`), code(holds));
  const pattern = ({ source, result, guard, features, place }) => [
    element("pre", {}, source, result && `\n  → ${result}`, guard && `\n  when ${guard}`),
    element("small", {}, sourceLink(place), features.length > 0 && [" · needs ", featureList(features)]),
  ];
  return [
    element("h2", {}, name),
    element("small", {}, separated(trail.map((place) => sourceLink(place)), " via ")),
    element("h3", {}, "Spelling"),
    element("pre", {}, asm),
    section("Operands", operands, table(["Name", "Use", "Kind"], operands)),
    encoding && section("Encoding", encoding, element("div", { className: "bits" }, encoding.map(bits))),
    effect && section("Intrinsic", [effect], element("pre", {}, intrinsic ?? "A node of the target's own", ` (${effect})`, guard && `\n  when ${guard}`)),
    section("Patterns", patterns, patterns.map(pattern)),
    meaning && section("Meaning", [meaning], element("pre", {}, meaning)),
    section("Modifiers", cases, table(["Name", "Text", "When"], cases)),
    element("h3", {}, "Features"),
    features.length === 0 ? "Needs none." : ["Needs ", featureList(features), `. Chips that have that by default: ${chipRuns((chip) => hasAll(chip, features))}.`],
  ];
}

/** What the list holds, so that it keeps its place while only the choice within it changes. */
let listed;

function showInstructions() {
  const [matches, chip, query] = [matcher(), chosenChip(), (state().q ?? "").toLowerCase()];
  const closeness = ({ name }) => (name.toLowerCase() === query ? 0 : name.toLowerCase().includes(query) ? 1 : 2);
  const found = target.instructions.filter(({ words }) => matches(words)).sort((a, b) => closeness(a) - closeness(b));
  const chosen = target.instructions.find(({ id }) => id === state().id) ?? found[0];
  const link = ({ id, name, asm, features }) =>
    element("a", { href: address({ id }), title: id, className: hasAll(chip, features) ? "" : "lacking" }, name, element("small", {}, asm));
  const more = element("button", {}, "More");
  const addPage = () => {
    const shown = list.querySelectorAll("a").length;
    more.before(...found.slice(shown, shown + PAGE).map(link));
    more.hidden = shown + PAGE >= found.length;
  };
  if (listed !== address({ id: "" })) {
    list.replaceChildren(element("p", {}, `${found.length} of ${target.instructions.length} instructions`), more);
    list.scrollTop = 0;
    more.onclick = addPage;
    list.onscroll = () => list.contains(more) && more.offsetTop - list.scrollTop < 2 * list.clientHeight && addPage();
    addPage();
  }
  list.querySelectorAll("a").forEach((item) => (item.ariaCurrent = item.title === chosen?.id ? "true" : null));
  return chosen ? instructionDetails(chosen) : element("p", {}, "No instruction matches.");
}

function showMatrix() {
  const [{ columns, rows, reasons }, matches] = [target.matrices[chosenChip().matrix], matcher()];
  const cell = (cell) => {
    if (!cell) return element("td", {});
    const [letter, place, reason] = cell;
    const title = SUPPORT[letter] + (reasons[reason] ? `: ${reasons[reason]}` : "");
    return element("td", { className: letter, title }, place ? sourceLink(place, letter) : letter);
  };
  const named = rows.map(({ name, from, cells }) => [from ? `${name} from ${from}` : name, cells]).filter(([name]) => matches(name));
  return [
    element("p", { className: "key" }, Object.entries(SUPPORT).map(([letter, text]) => [element("span", { className: letter }, letter), text])),
    element("p", {}, element("small", {}, "Pure operations on registers, with the chip's own settings. A letter leads to its rule; point at U for the reason.")),
    element("table", { className: "matrix" }, element("thead", {}, row("th", [chosenChip().name, ...columns])),
      element("tbody", {}, named.map(([name, cells]) => element("tr", {}, element("th", {}, name), cells.map(cell))))),
  ];
}

function showFeatures() {
  const matches = matcher();
  const rows = target.features.map(({ name, text, condition, place }, index) =>
    matches(`${name} ${text}`.toLowerCase()) && [sourceLink(place, name), text, code(condition), chipRuns((chip) => hasAll(chip, [index]))]);
  return [element("h3", {}, "Features"), table(["Name", "Needs", "Condition", "Chips that have it by default"], rows.filter(Boolean))];
}

function showSource() {
  const [file, matches] = [target.files.find(({ path }) => path === state().file) ?? target.files[0], matcher()];
  const isListed = (own) => own === file || matches(`${own.path} ${own.text}`.toLowerCase());
  const link = (own) => element("a", { href: address({ file: own.path, line: "" }), ariaCurrent: own === file ? "true" : null }, own.path);
  list.replaceChildren(...target.files.filter(isListed).map(link));
  const line = (text, index) => element("div", { ariaCurrent: `${index + 1}` === state().line ? "true" : null }, text);
  return [element("h2", {}, file.path), element("pre", { className: "source" }, file.text.trimEnd().split(/\r?\n/).map(line))];
}

const VIEWS = new Map([["instructions", showInstructions], ["matrix", showMatrix], ["features", showFeatures], ["source", showSource]]);

function show() {
  const view = VIEWS.has(state().view) ? state().view : "instructions";
  document.querySelectorAll("nav a").forEach((link, index) => {
    const own = [...VIEWS.keys()][index];
    Object.assign(link, { href: address({ view: own, q: "", line: "" }), ariaCurrent: own === view ? "page" : null });
  });
  if (search.value !== (state().q ?? "")) search.value = state().q ?? "";
  chips.value = chosenChip().name;
  if (view !== "instructions") list.replaceChildren();
  main.replaceChildren(element("div", {}, VIEWS.get(view)()));
  listed = view === "instructions" && address({ id: "" });
  main.scrollTop = 0;
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  main.querySelector("[aria-current]")?.scrollIntoView({ block: "center", inline: "start" });
}

function change(changes) {
  history.replaceState(null, "", address(changes));
  show();
}

document.title = `${target.name} reference`;
document.getElementById("name").textContent = target.name;
chips.append(...target.chips.map(({ name }) => element("option", { value: name }, name)));
chips.hidden = target.chips.length < 2;
chips.onchange = () => change({ chip: chips.value });
search.oninput = () => change({ q: search.value, id: "" });
onkeydown = (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.select();
  }
};
onhashchange = show;
show();
