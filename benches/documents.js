// Reads a PDF of 30 pages and one of 300, natively and in Chromium, and prints the median seconds of each.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { askwright, openWithoutModels, sample, scratchFolder } from "../tests/browser/app.js";

const ROUNDS = 5;

/** @type {(() => Promise<void>)[]} */
const cleanUps = [];
const app = await openWithoutModels({ after: cleanUps.push.bind(cleanUps) });
try {
  for (const pages of [30, 300]) {
    const path = await printBook(pages);
    const native = await median(async () => timed(async () => askwright(["read", path, "--output", `${path}.txt`])));
    const browser = await median(() => openInPage(path, pages));
    console.log(JSON.stringify({ pages, characters: readFileSync(`${path}.txt`, "utf8").length, native, browser }));
  }
} finally {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
}

/** Two columns under a running head. @param {number} pages */
async function printBook(pages) {
  const prose = ["science", "history"].flatMap((name) => sample(name).split("\n\n")).map((text) => `<p>${text}</p>`).join("");
  const [tab, path] = [await app.page.context().newPage(), join(scratchFolder(), `${pages}.pdf`)];
  const style = `<style>@page { margin: 1in; @top-left { content: "A Reader " counter(page) } } div { columns: 2; column-gap: 2em; break-after: page }</style>`;
  await tab.setContent(style + `<div>${prose}</div>`.repeat(pages));
  writeFileSync(path, await tab.pdf({ pageRanges: `1-${pages}` }));
  await tab.close();
  return path;
}

/** From the choice of all its pages to the text in the box. @param {string} path @param {number} pages */
async function openInPage(path, pages) {
  await app.giveFile("Open file", "book.pdf", readFileSync(path));
  await app.field("Pages").fill(`1-${pages}`);
  await app.reading.fill("");
  return timed(async () => {
    await app.button("Use these pages").click();
    await app.page.waitForFunction(() => document.getElementById("reading").value.length > 0);
  });
}

/** @param {() => Promise<unknown>} work */
async function timed(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start) / 1000;
}

/** @param {() => Promise<number>} round */
async function median(round) {
  const seconds = [];
  while (seconds.length < ROUNDS) seconds.push(await round());
  return seconds.sort((left, right) => left - right)[ROUNDS >> 1];
}
