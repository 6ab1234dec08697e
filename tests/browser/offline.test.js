// The built site, as a static host serves it.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { FORMATS } from "../exports/read-back.js";
import { askwright, nativeQuestions, openApp, openWithoutModels, scratchFolder, serve, trainSmallModel } from "./app.js";

const TEXT = "Oren Pike founded the school at Merrow in 1604. Clara Bell won the Tarn Prize in 1911.";
const small = trainSmallModel();

function copyOfSite() {
  const site = scratchFolder();
  cpSync("dist", site, { recursive: true });
  return site;
}

test("a first question needs 27 MB at most, and after that visit all works with the server stopped", async (t) => {
  const [sent, requests] = [[], []];
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const change = async (path, bytes) => {
    if (path.startsWith("models/checker/") && !path.endsWith(".json")) await held;
    sent.push([path, bytes]);
    return bytes;
  };
  const app = await openApp(t, { site: "dist", checker: true, change });
  app.page.context().on("request", (request) => requests.push(new URL(request.url()).origin));
  await app.make(TEXT, 3);
  const gzipped = sent.reduce((sum, [, bytes]) => sum + gzipSync(bytes, { level: 6 }).length, 0);
  t.diagnostic(`${gzipped} bytes gzipped`);
  assert.ok(gzipped <= 27_000_000, `${gzipped}`);
  const readiness = app.page.getByText("Ready for offline use");
  assert.equal(await readiness.count(), 0);
  release();
  await app.checkerArrived();
  await readiness.waitFor();
  const devTools = await app.page.context().newCDPSession(app.page);
  assert.deepEqual((await devTools.send("Page.getAppManifest")).errors, []);

  app.stopServer();
  await devTools.send("Network.clearBrowserCache");
  await app.page.reload();
  await readiness.waitFor();
  await app.button("New quiz").click();
  await app.giveFile("Open file", "reading.md", TEXT);
  await app.page.waitForFunction(() => document.getElementById("reading").value);
  assert.deepEqual(await app.make(undefined, 3, "Short answer"), nativeQuestions(TEXT, 3, "hybrid", "short-answer", []));
  await app.button("Export").click();
  await app.page.getByRole("combobox", { name: "Where is the quiz going?" }).selectOption({ label: FORMATS.docx });
  assert.match(await app.downloadOf(() => app.button("Download").click()), /^PK/);
  await app.page.keyboard.press("Escape");
  await app.follow("My model");
  await app.button("Try the sample set").click();
  await app.button("Train my model").click();
  await app.page.getByText("has been chosen for new questions").waitFor();
  assert.deepEqual([...new Set(requests)], [new URL(app.page.url()).origin]);
});

test("an added model waits for a click, is all that is downloaded, and then writes as the command line does", async (t) => {
  const [site, sent] = [copyOfSite(), []];
  const app = await openApp(t, { site, change: (path, bytes) => (sent.push(path), bytes) });
  await app.allKept(site);
  const other = await app.anotherTab();
  await other.runningOn();
  askwright(["add-model", small, "--site", site]);
  sent.length = 0;
  await app.page.reload();
  await app.button("Update").waitFor();
  assert.deepEqual(sent.filter((path) => !/^(service-worker\.js|release\.js|models\/(index\.json|hybrid-))/.test(path)), []);

  app.stopServer();
  await app.page.reload();
  const [before, after] = ["hybrid", small].map((model) => nativeQuestions(TEXT, 3, model, "short-answer", []));
  assert.notDeepEqual(before, after);
  assert.deepEqual(await app.make(TEXT, 3, "Short answer"), before);
  await Promise.all([app.page.waitForEvent("load"), other.page.waitForEvent("load"), app.button("Update").click()]);
  await app.items.first().waitFor();
  assert.deepEqual(await app.questions(), before);
  await app.button("New quiz").click();
  assert.deepEqual(await app.make(TEXT, 3, "Short answer"), after);
  assert.equal(await app.button("Update").count(), 0);
  await app.allKept(site);
  const keptFiles = await app.page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url));
  const [{ sha256 }] = JSON.parse(readFileSync("dist/models/hybrid/manifest.json")).weights;
  assert.ok(keptFiles.length > 0);
  assert.ok(!keptFiles.some((address) => address.endsWith(sha256)));
});

test("a release that is only half uploaded is not offered", async (t) => {
  const site = copyOfSite();
  const app = await openApp(t, { site });
  await app.allKept(site);
  const list = join(site, "release.js");
  writeFileSync(list, readFileSync(list, "utf8").replace(/"start-worker.js":"\w{8}/, '"start-worker.js":"00000000'));
  const outcome = await app.page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
  });
  assert.deepEqual([outcome, await app.button("Update").count()], ["redundant", 0]);
});

test("a page that was not kept, and has changed since, still opens", async (t) => {
  const site = copyOfSite();
  const app = await openApp(t, { site });
  await app.allKept(site);
  await app.page.evaluate(async () => caches.delete((await caches.keys())[0]));
  await (await app.page.context().newCDPSession(app.page)).send("Network.clearBrowserCache");
  appendFileSync(join(site, "index.html"), "\n");
  await app.page.reload();
  assert.equal(await app.runningOn(), "Running on: CPU");
});

test("downloads that are cut or damaged are tried again, unseen", async (t) => {
  const tried = new Set();
  const change = (path, bytes, response) => {
    const isFirst = !tried.has(path) && tried.add(path);
    if (isFirst && /tagger\/weights|model-worker_bg/.test(path)) {
      response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 100_000), () => response.destroy());
      return Promise.reject();
    }
    return isFirst && /hybrid\/weights|model-worker\.js/.test(path) ? Buffer.from(bytes).fill(32, 500, 510) : bytes;
  };
  const app = await openApp(t, { site: "dist", change });
  await app.runningOn();
  await app.allKept();
  assert.equal(await app.alert.count(), 0);
});

test("the page can reach no other origin", async (t) => {
  let isReached = false;
  const [app, other] = [await openWithoutModels(t), await serve(t, { change: () => ((isReached = true), "") })];
  // In a context of its own, since the others fail at any breach of the policy.
  const tab = await app.page.context().browser().newPage();
  await tab.goto(app.page.url());
  await assert.rejects(tab.evaluate((address) => fetch(address, { mode: "no-cors" }), other.address));
  assert.ok(!isReached);
});
