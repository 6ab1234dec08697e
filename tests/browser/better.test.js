import assert from "node:assert/strict";
import { test } from "node:test";
import { nativeQuestions, openApp, sample, trainSmallModel } from "./app.js";
import { DEFAULT_LIMITS } from "./webgpu.js";

const TEXT = "Oren Pike founded the school at Merrow in 1604.";
const [better, generator] = [trainSmallModel("siriqg"), trainSmallModel()];
const box = (app) => app.page.getByRole("checkbox", { name: "Better questions" });

test("the larger model is fetched only when it is asked for, writes as the command line does, and stays chosen", async (t) => {
  const fetched = [];
  const app = await openApp(t, { change: (path, bytes) => (fetched.push(path), bytes) });
  await app.runningOn();
  assert.ok(fetched.some((path) => path.includes("hybrid")));
  assert.ok(!fetched.some((path) => path.includes("siriqg")));

  await box(app).check();
  const expected = nativeQuestions(sample("science"), 5, "siriqg", "short-answer");
  assert.notDeepEqual(expected, nativeQuestions(sample("science"), 5, "hybrid", "short-answer"));
  assert.deepEqual(await app.make(sample("science"), 5, "Short answer"), expected);
  await app.button("Why this?").first().click();
  await app.page.getByText(/^Its position-aware attention:/).waitFor();

  await app.saved();
  fetched.length = 0;
  await app.page.reload();
  await app.runningOn();
  assert.ok(await box(app).isChecked());
  assert.ok(fetched.some((path) => path.includes("siriqg/")));
});

test("a small SiriQG writes the same questions on WebGPU as on the CPU", async (t) => {
  const app = await openApp(t, { better, generator, webgpu: true, inWorker: DEFAULT_LIMITS, query: "?device=gpu" });
  await box(app).check();
  assert.deepEqual(await app.make(TEXT, 3, "Short answer"), nativeQuestions(TEXT, 3, better, "short-answer", ["--checker", "none", "--rival", generator]));
  assert.equal(await app.runningOn(), "Running on: GPU");
});

test("after a damaged download, the standard model is a click away", async (t) => {
  const app = await openApp(t, { better, change: (path, bytes) => (path.includes("siriqg/weights") ? bytes.subarray(9) : bytes) });
  await box(app).check();
  assert.match(await app.alert.textContent(), /damaged.*turn “Better questions” off/);
  await box(app).uncheck();
  assert.deepEqual(await app.make(TEXT, 3), nativeQuestions(TEXT, 3));
});
