import assert from "node:assert/strict";
import { test } from "node:test";
import { nativeQuestions, openApp } from "./app.js";

const TEXT = "Oren Pike founded the school at Merrow in 1604. Clara Bell won the Tarn Prize in 1911. The Danube flows into the Black Sea.";
const unchecked = (app) => app.items.getByText("Unchecked");

test("questions made before the checker arrives are marked, and then replaced unless they were touched", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  let downloads = 0;
  const change = async (path, bytes) => {
    if (path.startsWith("models/checker/vocabulary")) await (downloads++, held);
    return bytes;
  };
  const app = await openApp(t, { site: "dist", checker: true, change });
  const [touched] = await app.make(TEXT, 3, "Short answer");
  assert.equal(await unchecked(app).count(), 3);
  await app.field("Question").first().fill("My own words?");
  release();
  await app.page.getByText(/^Made 2 checked questions/).waitFor();
  const renewed = await app.questions();
  assert.deepEqual([renewed.length, renewed[0], await unchecked(app).count()], [3, { ...touched, question: "My own words?" }, 0]);

  // A later visit has it from the start, and writes what the command line does.
  await app.allKept();
  const later = await app.anotherTab();
  await later.runningOn();
  assert.equal(await later.page.evaluate("window.hasChecker"), true);
  const other = "Ada Quill opened the mill at Orvale in 1822. A kiln is an oven that hardens clay. Bram Holt mapped the coast of Redholt.";
  assert.deepEqual(await later.make(other, 3, "Short answer"), nativeQuestions(other, 3, "hybrid", "short-answer", []));
  assert.equal(downloads, 1);
});

test("a damaged checker is named, and questions are still made", async (t) => {
  const change = (path, bytes) => (path.startsWith("models/checker/weights") ? bytes.subarray(9) : bytes);
  const app = await openApp(t, { checker: true, change });
  assert.match(await app.alert.textContent(), /cannot be checked.*models\/checker\/weights.*damaged/);
  assert.deepEqual(await app.make(TEXT, 3, "Short answer"), nativeQuestions(TEXT, 3, "hybrid", "short-answer"));
  assert.equal(await unchecked(app).count(), 3);
});
