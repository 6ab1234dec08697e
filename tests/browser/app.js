// A static server for dist/, and the page as a teacher sees it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml", ".png": "image/png" };
// Not at the root, as on most static hosts.
const BASE = "/some/path/";
// A limit for hangs, not a measure of speed.
export const PATIENCE_MS = process.env.ASKWRIGHT_SLOW ? 3_000_000 : Number(process.env.ASKWRIGHT_PATIENCE_MS ?? 300_000);
export const ALL_KINDS = "short-answer,multiple-choice,fill-in,true-false";

export const HEAR_CHECKER = `window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data }) => (window.hasChecker ||= String(data).startsWith('{"Checker":{"Ok"')));
  }
};`;

export const sample = (name) => readFileSync(`www/samples/${name}.txt`, "utf8").trimEnd();

const withoutChecker = (index) => JSON.stringify({ ...index, models: index.models.filter(({ role }) => role !== "checker") });

/**
 * `change(path, bytes, response)` may replace a file, or wait before it is sent. `generator` and `better` are bundles' folders.
 * A `site` is served as it is. Without one, dist/ is served with no service worker, which would refuse a changed file.
 */
export async function serve(test, { site, generator, better, checker, change = (_, bytes) => bytes }) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.slice(BASE.length) || "index.html";
    const standIn = path.startsWith("models/") && { hybrid: generator, siriqg: better }[path.split("/")[1]];
    const file = standIn ? join(standIn, path.split("/")[2]) : join(site ?? "dist", path);
    try {
      assert.ok(site || path !== "service-worker.js");
      const stored = await readFile(file);
      // The checker takes most of a quiz's time, so only the tests that are about it have it.
      const isTrimmed = path === "models/index.json" && !checker && !site;
      const bytes = await change(path, isTrimmed ? withoutChecker(JSON.parse(stored)) : stored, response);
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      if (!response.headersSent) response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const stop = () => (server.closeAllConnections(), server.close());
  test.after(stop);
  return { address: `http://127.0.0.1:${server.address().port}${BASE}`, stop };
}

/** `webgpu` turns on Chromium's software adapter. `inWorker` and `inPage` are code that runs before the app's own. */
export async function openApp(test, { query = "", webgpu = false, inWorker = "", inPage = "", change = (_, bytes) => bytes, ...served } = {}) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: webgpu ? ["--enable-unsafe-webgpu"] : [] });
  test.after(() => browser.close());
  const withCode = (path, bytes) => (path === "start-worker.js" && inWorker ? `${inWorker}\n${bytes}` : bytes);
  const server = await serve(test, { ...served, change: (path, bytes, response) => change(path, withCode(path, bytes), response) });
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(inPage);
  if (served.checker) await context.addInitScript(HEAR_CHECKER);
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("console", (message) => /panicked at src\/web\/page|Content Security Policy/.test(message.text()) && faults.push(message.text()));
  test.after(() => assert.deepEqual(faults, []));
  return Object.assign(await openTab(context, server.address + query), { stopServer: server.stop });
}

/** For tests that make no questions. Its worker never starts, which spares the models' loading. */
export const openWithoutModels = (test, { change = (_, bytes) => bytes, ...options } = {}) =>
  openApp(test, { ...options, change: (path, bytes) => (path === "start-worker.js" ? "" : change(path, bytes)) });

async function openTab(context, address) {
  const page = await context.newPage();
  await page.goto(address);
  return new App(page);
}

class App {
  constructor(page) {
    this.page = page;
    this.reading = page.getByRole("textbox", { name: "Reading" });
    this.items = page.getByRole("list", { name: "Questions" }).getByRole("listitem");
    this.alert = page.getByRole("alert");
  }

  anotherTab() {
    return openTab(this.page.context(), this.page.url().split("#")[0]);
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  field(name, within = this.page) {
    return within.getByRole("textbox", { name, exact: true });
  }

  follow(name) {
    return this.page.getByRole("link", { name, exact: true }).click();
  }

  saved() {
    return this.page.getByText("Saved in this browser").waitFor();
  }

  /** The names in "My quizzes", once there are `count`. */
  async listed(count) {
    await this.follow("My quizzes");
    await this.page.waitForFunction((count) => document.querySelectorAll(".library .name").length === count, count);
    return this.page.locator(".library .name").allTextContents();
  }

  /** Presses a button that asks for a file, and gives it this one. */
  async giveFile(button, name, contents) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await picker.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(contents) });
  }

  /** The same, in "My quizzes". */
  async pickFile(...file) {
    await this.follow("My quizzes");
    await this.giveFile(...file);
  }

  async openQuiz(quiz) {
    await this.pickFile("Open a file", "quiz.json", typeof quiz === "string" ? quiz : JSON.stringify(quiz));
    await this.items.first().waitFor();
  }

  /** The text of the file that `action` saves. */
  async downloadOf(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return readFile(await download.path(), "utf8");
  }

  async exported(action) {
    await this.button("Export").click();
    return this.downloadOf(() => this.button(action).click());
  }

  /** The open quiz's file, without the mark that saving it leaves. */
  async quiz() {
    const quiz = JSON.parse(await this.exported("Save the quiz file"));
    delete quiz.handed_out;
    return quiz;
  }

  runningOn() {
    return this.page.getByText(/^Running on:/).textContent();
  }

  checkerArrived() {
    return this.page.waitForFunction(() => window.hasChecker);
  }

  allKept(site = "dist") {
    return allKept(this.page, site);
  }

  async idle() {
    await this.page.locator("ol[aria-busy=false]").waitFor({ state: "attached" });
  }

  async start(text, count, kinds) {
    if (kinds !== undefined) await this.page.getByLabel("Which kinds").selectOption(kinds);
    if (text !== undefined) await this.reading.fill(text);
    if (count !== undefined) await this.page.getByLabel("How many").selectOption(String(count));
    await this.button("Make questions").click();
  }

  async make(...order) {
    await this.start(...order);
    return this.questions();
  }

  /** By UTF-16 offsets. */
  select(start, end) {
    return this.reading.evaluate((box, range) => (box.focus(), box.setSelectionRange(...range)), [start, end]);
  }

  async askAbout(start, end) {
    await this.select(start, end);
    await this.button("Ask about this").click();
    return this.questions();
  }

  async questions() {
    await this.idle();
    return this.items.evaluateAll((items) =>
      items.map((item) => ({
        question: item.querySelector(".question").textContent,
        answer: item.querySelector(".answer").textContent,
        sentence: item.querySelector("blockquote")?.textContent,
      })),
    );
  }

  /** Each highlight's text, and its UTF-16 offset in the reading. */
  highlights() {
    return this.page.locator("mark").evaluateAll((marks) =>
      marks.map((mark) => {
        const before = new Range();
        before.setStart(mark.parentNode, 0);
        before.setEndBefore(mark);
        return [mark.textContent, before.toString().length];
      }),
    );
  }
}

/** Waits until the service worker has all of `site` but its larger model. */
export async function allKept(page, site) {
  const { files } = JSON.parse(readFileSync(join(site, "release.js"), "utf8").replace(/^[^{]*|;\s*$/g, ""));
  const hashes = Object.keys(files).filter((path) => !path.startsWith("models/siriqg/")).map((path) => files[path]);
  await page.evaluate(async (hashes) => {
    for (const hash of hashes) while (!(await caches.match(`sha256/${hash}`))) await new Promise((resume) => setTimeout(resume, 50));
  }, hashes);
}

export function askwright(args, input) {
  return execFileSync(process.env.ASKWRIGHT ?? "target/release/askwright", args, { input, encoding: "utf8", stdio: "pipe" });
}

/** What the command line makes of a reading, with the page's kinds. */
export function nativeQuiz(text, count, model = "hybrid", kinds = ALL_KINDS, flags = ["--checker", "none"]) {
  return JSON.parse(askwright(["generate", ...flags, "--count", String(count), "--kinds", kinds, "--model", model, "--device", "cpu", "--format", "json"], text));
}

/** In the form of `App.questions`. */
export const brief = (quiz) => quiz.questions.map(({ question, answer, sentence }) => ({ question, answer, sentence }));

export const nativeQuestions = (...order) => brief(nativeQuiz(...order));

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "askwright-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Trains a model that a software GPU can run, and returns its folder. */
export function trainSmallModel(model = "hybrid") {
  const folder = scratchFolder();
  const data = "tests/fixtures/founders.json";
  askwright(["train", model, "--train", data, "--dev", data, "--preset", "tiny", "--epochs", "25", "--device", "cpu", "--cache", folder, "--out", folder]);
  return folder;
}
