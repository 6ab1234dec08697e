import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { askwright, nativeQuestions, openApp, sample } from "./app.js";

const GUILD = "Ilsa Varn founded the guild in 1604.";

test("a sample gets the command line's questions, on the CPU, with nothing sent anywhere", async (t) => {
  const app = await openApp(t);
  const requests = [];
  app.page.context().on("request", (request) => requests.push(`${request.method()} ${new URL(request.url()).hostname}`));
  await app.button("History").click();
  const questions = await app.make(undefined, 5);
  assert.equal(await app.runningOn(), "Running on: CPU");
  assert.equal(questions.length, 5);
  assert.deepEqual(questions, nativeQuestions(sample("history"), 5));
  assert.equal((await app.highlights()).length, 5);
  assert.deepEqual([...new Set(requests)], ["GET 127.0.0.1"]);

  for (const nothing of ["", " \u200b ", "?!..."]) {
    assert.deepEqual(await app.make(nothing), questions);
    assert.match(await app.alert.textContent(), /no text/);
  }
});

test("a selection is asked about exactly where it stands, and text stays text", async (t) => {
  const app = await openApp(t);
  const pump = "🌱 Zoë’s “Aqualift™” pump moves 40\u00a0litres at 5\u00a0°C.";
  const salt = "Tarn exports salt, while Belmor imports salt from <img src=x onerror=alert(1)> Tarnside.";
  const text = `${pump}\n\n${salt}`;
  const [litres, secondSalt] = [text.indexOf("40"), text.lastIndexOf("salt")];
  await app.reading.fill(text);
  await app.askAbout(secondSalt, secondSalt + 4);
  const questions = await app.askAbout(litres, litres + 9);
  assert.deepEqual(questions.map(({ answer, sentence }) => [answer, sentence]), [["40\u00a0litres", pump], ["salt", salt]]);
  assert.deepEqual(await app.highlights(), [["40\u00a0litres", litres], ["salt", secondSalt]]);
  assert.equal(await app.page.locator("img").count(), 0);

  await app.reading.fill(`É! ${text}`);
  assert.deepEqual(await app.highlights(), [["40\u00a0litres", litres + 3], ["salt", secondSalt + 3]]);
  assert.match(await app.exported("Save as text"), /Answer: 40\u00a0litres/);
  const more = await app.make(undefined, 3);
  assert.ok(questions.every(({ question }) => more.some((other) => other.question === question)));
});

test("“Why this?” shows each word's mode and both attentions, even after the reading has changed", async (t) => {
  const app = await openApp(t);
  await app.reading.fill(`It rained. ${GUILD}`);
  await app.askAbout(GUILD.indexOf("1604") + 11, GUILD.indexOf("1604") + 15);
  await app.reading.fill("Something else.");
  await app.button("Why this?").click();
  const words = app.page.getByRole("group", { name: "The question’s words" }).getByRole("button");
  await words.filter({ hasText: "guild" }).click();

  const { steps } = JSON.parse(askwright(["generate", "--checker", "none", "--answer", "1604", "--explain", "--format", "json", "--device", "cpu"], GUILD)).questions[0].explanation;
  assert.deepEqual(await words.locator("span").allTextContents(), steps.map(({ word }) => word));
  await app.page.getByText(/“guild” came .*\d\d% by copying/).waitFor();
  const captions = await app.page.locator("figcaption").allTextContents();
  assert.match(captions.join("\n"), /^Its plain attention: .+\nIts position-aware attention: guild \d+%/);
  await app.button("Why this?").click();
  assert.equal(await words.count(), 0);
});

test("questions appear as they are made, and cancelling keeps them", async (t) => {
  const app = await openApp(t);
  await app.start(["science", "history", "story"].map(sample).join("\n\n"), 30);
  await app.items.first().waitFor();
  await app.button("Cancel").click();
  const kept = await app.questions();
  assert.ok(kept.length > 0 && kept.length < 30, `${kept.length}`);
  assert.deepEqual(await app.make(GUILD, 3), nativeQuestions(GUILD, 3));
  assert.deepEqual(await app.listed(2), [GUILD.replace(" 1604.", "…"), sample("science").split("\n")[0]]);
});

test("the page is usable after 1.2 MB, shows the download, and starts a waiting job", async (t) => {
  let gzipped = 0;
  const release = {};
  const held = Object.fromEntries(["worker", "weights"].map((name) => [name, new Promise((resolve) => (release[name] = resolve))]));
  const change = async (path, bytes) => {
    if (/^(model|file)-worker/.test(path)) await held.worker;
    if (path.startsWith("models/hybrid/weights")) await held.weights;
    if (!path.startsWith("model")) gzipped += gzipSync(bytes).length;
    return bytes;
  };
  const app = await openApp(t, { change });
  await app.start(GUILD, 3);
  await app.button("Cancel").waitFor();
  t.diagnostic(`${gzipped} bytes gzipped`);
  assert.ok(gzipped <= 1_200_000);
  release.worker();
  await app.page.getByText(/Downloading.* [1-9]\d* of \d+ MB/).waitFor();
  release.weights();
  assert.ok((await app.questions()).length > 0);
});

test("a damaged or missing download is named, and trying again mends it", async (t) => {
  let fault = (path, bytes) => (path.startsWith("models/tagger/weights") ? bytes.subarray(0, 1000) : bytes);
  const app = await openApp(t, { change: (path, bytes) => fault(path, bytes) });
  assert.match(await app.alert.textContent(), /models\/tagger\/weights-\w+\.safetensors: the file is damaged/);
  fault = (path, bytes) => (path.endsWith("worker_bg.wasm") ? Promise.reject() : bytes);
  await app.make(GUILD);
  assert.match(await app.alert.textContent(), /model-worker_bg\.wasm/);
  fault = (_, bytes) => bytes;
  assert.ok((await app.make()).length > 0);
  assert.equal(await app.alert.count(), 0);
});
