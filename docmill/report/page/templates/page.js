// The page is whole without this script. It only hides, shows and colours what is there.
"use strict";

const SAMPLES_AT_FIRST = 8;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function showTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const current = target?.closest(".dataset") ?? document.querySelector(".dataset");
  for (const dataset of all(".dataset")) dataset.hidden = dataset !== current;
  for (const link of all(".side nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === `#${current.id}`);
  }
  if (target?.matches(".sample")) {
    target.hidden = false;
    target.open = true;
  }
  if (target === current) scrollTo(0, 0);
  else target?.scrollIntoView();
}

function enableSearch(section) {
  const [input, output, more] = all("input, output, button", section);
  const samples = all(".sample", section);
  const texts = new Map();
  let limit = SAMPLES_AT_FIRST;

  function textOf(sample) {
    if (!texts.has(sample)) {
      const parts = all("summary > span:first-child, dt, dd[dir], pre", sample);
      const types = all("mark", sample).map((mark) => mark.dataset.type);
      texts.set(sample, folded([...parts.map((part) => part.textContent), ...types].join("\n")));
    }
    return texts.get(sample);
  }

  function update() {
    const words = folded(input.value).split(/\s+/).filter(Boolean);
    const found = samples.filter((sample) => words.every((word) => textOf(sample).includes(word)));
    const shown = found.slice(0, limit);
    for (const sample of samples) sample.hidden = !shown.includes(sample);
    if (words.length && found.length === 1) found[0].open = true;
    output.textContent = words.length ? `${found.length} of ${samples.length} match` : "";
    more.hidden = found.length <= limit;
    more.textContent = `Show all ${found.length}`;
  }

  input.addEventListener("input", update);
  more.addEventListener("click", () => {
    limit = Infinity;
    update();
  });
  input.parentElement.hidden = !samples.length;
  update();
}

// Each line becomes a block, so that a long one wraps under its own indentation.
function layOutJson(pre) {
  const lines = pre.textContent.split("\n").map((text) => {
    const [, indent, name = "", value] = text.match(/^( *)("(?:[^"\\]|\\.)*":)?(.*)$/s);
    const [line, key] = ["div", "b"].map((tag) => document.createElement(tag));
    key.textContent = name;
    line.style.setProperty("--indent", `${indent.length + 2}ch`);
    line.append(indent, key, `${value}\n`);
    return line;
  });
  pre.replaceChildren(...lines);
}

for (const section of all(".samples")) enableSearch(section);
for (const details of all("details:has(pre)")) {
  const layOut = () => layOutJson(details.querySelector("pre"));
  if (details.open) layOut();
  else details.addEventListener("toggle", layOut, { once: true });
}
addEventListener("hashchange", showTarget);
showTarget();
