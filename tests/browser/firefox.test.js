import assert from "node:assert/strict";
import { test } from "node:test";
import { ALL_KINDS, nativeQuestions, openApp, sample } from "./app.js";

test("Firefox writes the command line's checked questions, keeps them, and works offline", { skip: !process.env.ASKWRIGHT_SLOW }, async (t) => {
  const app = await openApp(t, { inFirefox: true, site: "dist", checker: true, query: "?device=cpu" });
  await app.checkerArrived();
  const questions = await app.make(sample("history"), 5);
  assert.deepEqual(questions, nativeQuestions(sample("history"), 5, "hybrid", ALL_KINDS, []));
  await app.saved();
  await app.allKept();

  app.stopServer();
  await app.page.reload();
  await app.items.first().waitFor();
  assert.deepEqual(await app.questions(), questions);
  await app.button("New quiz").click();
  assert.deepEqual(await app.make(sample("science"), 3), nativeQuestions(sample("science"), 3, "hybrid", ALL_KINDS, []));
});
