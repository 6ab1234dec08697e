// A static server for dist/, and the page as a teacher sees it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
// Not at the root, as on most static hosts.
const BASE = "/some/folder/";
// A limit for hangs, not a measure of speed.
const PATIENCE_MS = process.env.ASKWRIGHT_SLOW ? 3_000_000 : 300_000;

/** `change(path, bytes)` may replace a file, or wait before it is sent. `generator` is a bundle's folder. */
async function serve({ generator, change = (_, bytes) => bytes }) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.slice(BASE.length) || "index.html";
    const file = generator && path.startsWith("models/hybrid/") ? join(generator, path.split("/")[2]) : join("dist", path);
    try {
      const bytes = await change(path, await readFile(file));
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return server;
}

/** `webgpu` turns on Chromium's software adapter. `inWorker` is code that runs before the worker's own. */
export async function openApp(test, { query = "", webgpu = false, inWorker = "", change = (_, bytes) => bytes, generator } = {}) {
  const server = await serve({ generator, change: (path, bytes) => change(path, path === "start-worker.js" ? `${inWorker}\n${bytes}` : bytes) });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: webgpu ? ["--enable-unsafe-webgpu"] : [] });
  test.after(async () => {
    await browser.close();
    server.closeAllConnections();
    server.close();
  });
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, permissions: ["clipboard-read", "clipboard-write"] });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`http://127.0.0.1:${server.address().port}${BASE}${query}`);
  return new App(page);
}

class App {
  constructor(page) {
    this.page = page;
    this.reading = page.getByRole("textbox", { name: "Reading" });
    this.items = page.getByRole("list", { name: "Questions" }).getByRole("listitem");
    this.alert = page.getByRole("alert");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  runningOn() {
    return this.page.getByText(/^Running on:/).textContent();
  }

  async idle() {
    await this.page.locator("ol[aria-busy=false]").waitFor({ state: "attached" });
  }

  async start(text, count) {
    if (text !== undefined) await this.reading.fill(text);
    if (count !== undefined) await this.page.getByLabel("How many").selectOption(String(count));
    await this.button("Make questions").click();
  }

  async make(text, count) {
    await this.start(text, count);
    return this.questions();
  }

  /** Selects by UTF-16 offsets, and asks. */
  async askAbout(start, end) {
    await this.reading.evaluate((box, range) => (box.focus(), box.setSelectionRange(...range)), [start, end]);
    await this.button("Ask about this").click();
    return this.questions();
  }

  async questions() {
    await this.idle();
    return this.items.evaluateAll((items) =>
      items.map((item) => ({
        question: item.querySelector(".question").textContent,
        answer: item.querySelector(".answer strong").textContent,
        sentence: item.querySelector("blockquote").textContent,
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

export function askwright(args, input) {
  return execFileSync(process.env.ASKWRIGHT ?? "target/release/askwright", args, { input, encoding: "utf8", stdio: "pipe" });
}

/** What the command line makes of a reading, in the form of `App.questions`. */
export function nativeQuestions(text, count, model = "hybrid") {
  const quiz = JSON.parse(askwright(["generate", "--count", String(count), "--model", model, "--device", "cpu", "--format", "json"], text));
  return quiz.questions.map(({ question, answer, sentence }) => ({ question, answer, sentence }));
}

/** Trains a model that a software GPU can run, and returns its folder. */
export function trainSmallModel() {
  const folder = mkdtempSync(join(tmpdir(), "askwright-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const data = "tests/fixtures/founders.json";
  askwright(["train", "hybrid", "--train", data, "--dev", data, "--preset", "tiny", "--epochs", "25", "--device", "cpu", "--cache", folder, "--out", folder]);
  return folder;
}
