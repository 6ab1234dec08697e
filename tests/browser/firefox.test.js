// Puppeteer drives it, since Playwright needs a Firefox of its own.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { ALL_KINDS, HEAR_CHECKER, PATIENCE_MS, allKept, nativeQuestions, sample, serve } from "./app.js";

const press = (page, name) => page.locator(`button::-p-text(${name})`).click();
const expected = (name) => nativeQuestions(sample(name), 10, "hybrid", ALL_KINDS, []).map(({ question }) => question);

async function questions(page) {
  await page.waitForSelector("ol[aria-busy=false] .question");
  return page.$$eval("ol .question", (all) => all.map((it) => it.textContent));
}

async function make(page, sampleName) {
  await page.waitForFunction(() => window.hasChecker);
  await press(page, sampleName);
  await press(page, "Make questions");
  return questions(page);
}

test("Firefox writes the command line's checked questions, keeps them, and works offline", { skip: !process.env.ASKWRIGHT_SLOW }, async (t) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  t.after(() => browser.close());
  const [server, page] = [await serve(t, { site: "dist" }), await browser.newPage()];
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewport({ width: 1366, height: 768 });
  await page.evaluateOnNewDocument(HEAR_CHECKER);
  await page.goto(`${server.address}?device=cpu`);
  assert.deepEqual(await make(page, "History"), expected("history"));
  await page.waitForSelector("::-p-text(Saved in this browser)");
  await allKept(page, "dist");

  server.stop();
  await page.reload();
  assert.deepEqual(await questions(page), expected("history"));
  await press(page, "New quiz");
  assert.deepEqual(await make(page, "Science"), expected("science"));
});
