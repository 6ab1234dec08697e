import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ALL_KINDS, askwright, brief, nativeQuestions, openApp, openWithoutModels, sample, scratchFolder, trainSmallModel } from "./app.js";
import { DEFAULT_LIMITS } from "./webgpu.js";

const TEXT = "Oren Pike founded the school at Merrow in 1604.";
// Long enough for a fill-in, which takes a lead-in even when a small model’s questions do not.
const READING = `${TEXT} Ada Quill founded the mill at Tarn in 1822. Bram Holt founded the bank at Orvale in 1750. Cora Lund founded the guild at Belmor in 1911.`;
const generator = trainSmallModel();
const folder = scratchFolder();
const IN_STYLE = readFileSync("tests/fixtures/founders.json", "utf8").replaceAll('"question": "', '"question": "Think hard: ');

const examples = (app) => app.page.getByRole("list", { name: "Examples" }).getByRole("listitem");
const model = (app, name) => app.page.getByRole("radio", { name });
const saveAdapter = (app) => app.downloadOf(() => app.button("Save to a file").click());
const trained = (app) => app.page.getByText("has been chosen for new questions").waitFor();
const hasStepped = (app, steps) => app.page.waitForFunction((steps) => document.querySelector(".training progress")?.value > steps, steps);

async function beginTraining(app) {
  await app.follow("My model");
  await app.giveFile("Add from a file", "style.json", IN_STYLE);
  await app.button("Train my model").click();
}

/** Worker code that holds training still after its third check. */
const STALL = `
  let checks = 0;
  const post = postMessage.bind(self);
  self.postMessage = (message) => {
    post(message);
    if (message.includes("Checked") && ++checks === 3) MessagePort.prototype.postMessage = () => {};
  };`;

/** What the command line learns from the same examples. */
function nativeAdapter() {
  const [input, output] = ["style.json", "native.adapter"].map((name) => join(folder, name));
  writeFileSync(input, IN_STYLE);
  askwright(["finetune", "--model", generator, "--examples", input, "--output", output, "--device", "cpu"]);
  return readFileSync(output, "utf8");
}

/** What the command line writes with an adapter, which is not what it writes without. */
function adaptedQuestions(adapter, text, count, base, kinds = ALL_KINDS) {
  const file = join(folder, "used.adapter");
  writeFileSync(file, adapter);
  const flags = ["--checker", "none", "--count", String(count), "--kinds", kinds, "--model", base, "--adapter", file, "--device", "cpu", "--format", "json"];
  const questions = brief(JSON.parse(askwright(["generate", ...flags], text)));
  assert.notDeepEqual(questions, nativeQuestions(text, count, base, kinds));
  return questions;
}

test("the sample set teaches the shipped model, which is there after a reload and writes the same in the command line", async (t) => {
  const app = await openApp(t);
  await app.follow("My model");
  assert.ok(await app.button("Train my model").isDisabled());
  await app.page.getByText("needs at least 10 examples").waitFor();
  await app.button("Try the sample set").click();
  await app.button("Train my model").click();
  await trained(app);
  const [first, best] = (await app.page.locator("figcaption .held-out").textContent()).match(/\d+\.\d+/g).map(Number);
  assert.ok(best < 0.8 * first, `${first} to ${best}`);
  const [, before, after] = await app.page.locator(".proof tbody tr").first().locator("td").allTextContents();
  assert.deepEqual([before, after].map((question) => question.startsWith("According to the text, ")), [false, true]);

  await app.page.reload();
  assert.ok(await model(app, "My wording").isChecked());
  const adapter = await saveAdapter(app);
  await app.follow("Back to the quiz");
  await app.page.getByLabel("Better questions").check();
  const questions = await app.make(sample("history"), 5, "Short answer");
  await app.page.getByLabel("Better questions").uncheck();
  assert.equal(questions.length, 5);
  assert.ok(questions.every(({ question }) => question.startsWith("According to the text, ")));
  assert.deepEqual(questions, adaptedQuestions(adapter, sample("history"), 5, "hybrid", "short-answer"));

  await app.follow("My model");
  await model(app, "The standard model").check();
  await app.follow("Back to the quiz");
  assert.deepEqual(await app.make(), nativeQuestions(sample("history"), 5, "hybrid", "short-answer"));
});

test("examples come from kept questions and from files, and can be removed", async (t) => {
  const app = await openApp(t, { generator });
  const asked = (question, answer, kept) => ({ question, answer, kept, sentence: TEXT });
  await app.openQuiz({ title: "Merrow", reading: TEXT, questions: [asked("Who <b>built</b> it?", "Oren Pike", true), asked("When?", "1604", false)] });
  await app.follow("My model");
  await examples(app).getByText("From Merrow").waitFor();
  await app.page.waitForFunction(() => Array.from(document.querySelectorAll(".examples .asked"), (it) => it.textContent).join() === "Who <b>built</b> it?");

  await app.giveFile("Add from a file", "unit.xlsx", readFileSync("tests/fixtures/examples.xlsx"));
  await app.page.getByText("Added 3 examples from unit.xlsx").waitFor();
  await app.page.getByText("Row 8 of “Unit 4” has no answer.").waitFor();
  await app.giveFile("Add from a file", "notes.csv", "text,answer\nAda ran.,Ada");
  assert.match(await app.alert.textContent(), /^notes\.csv: .*no column named `question`/);
  await app.giveFile("Add from a file", "template.csv", await app.downloadOf(() => app.button("Get the template").click()));
  await app.page.getByText(/^Added \d examples? from template/).waitFor();

  const count = await examples(app).count();
  await app.button("Remove all").click();
  await app.button("Undo").click();
  await app.button("Remove this example").first().click();
  // Another tab sees only what has been stored.
  const other = await app.anotherTab();
  await other.follow("My model");
  await other.page.waitForFunction((count) => document.querySelectorAll(".examples .asked").length === count, count - 1);
  await app.page.reload();
  await examples(app).nth(count - 2).waitFor();
  assert.deepEqual([await examples(app).count(), await app.page.getByText("From Merrow").count()], [count - 1, 0]);
});

test("training goes on after a pause and a reload to the same adapter, and a model that is no better is not kept", async (t) => {
  const whole = await openApp(t, { generator });
  await beginTraining(whole);
  await trained(whole);
  const expected = await saveAdapter(whole);
  await whole.button("Train my model").click();
  await whole.page.getByText("did not improve, so the one in use stays").waitFor();
  assert.equal(await whole.page.getByRole("radio").count(), 2);

  let stalls = true;
  const app = await openApp(t, { generator, change: (path, bytes) => (stalls && path === "start-worker.js" ? `${STALL}\n${bytes}` : bytes) });
  await beginTraining(app);
  await hasStepped(app, 7);
  await app.button("Cancel").click();
  await app.button("Train my model").click();
  await hasStepped(app, 7);
  await app.button("Pause").click();
  await app.page.reload();
  await app.page.getByText("Training is paused.").waitFor();
  await app.button("Resume").click();
  await hasStepped(app, 19);
  stalls = false;
  await app.page.reload();
  await trained(app);
  assert.ok((await saveAdapter(app)) === expected);
});

test("a colleague’s adapter is used, renamed, backed up and restored", async (t) => {
  const [app, empty] = [await openApp(t, { generator }), await openWithoutModels(t)];
  const adapter = nativeAdapter();
  await app.follow("My model");
  await app.giveFile("Open a model file", "cut.adapter", adapter.slice(0, 900));
  assert.match(await app.alert.textContent(), /^cut\.adapter: the file is damaged/);
  await app.giveFile("Open a model file", "hers.adapter", adapter);
  await app.page.getByText("New questions will be worded by").waitFor();
  await app.button("Delete").click();
  await app.button("Undo").click();
  await app.button("Rename").click();
  await app.page.keyboard.type("Year 7\n");
  await app.button("Try the sample set").click();
  await examples(app).first().waitFor();
  await app.follow("Back to the quiz");
  assert.deepEqual(await app.make(READING, 3), adaptedQuestions(adapter, READING, 3, generator));

  await app.follow("My quizzes");
  await empty.pickFile("Restore a backup", "backup.json", await app.downloadOf(() => app.button("Back up everything").click()));
  await empty.page.getByText("Restored 1 quiz, 1 model, 30 examples").waitFor();
  await empty.follow("My model");
  assert.ok(await model(empty, "Year 7").isChecked());
  assert.deepEqual(JSON.parse(await saveAdapter(empty)), { ...JSON.parse(adapter), name: "Year 7" });
});

test("after a model update an adapter is set aside, and can be trained again", async (t) => {
  const app = await openApp(t, { generator });
  await app.follow("My model");
  await app.giveFile("Open a model file", "old.adapter", JSON.stringify({ ...JSON.parse(nativeAdapter()), base: "an earlier one", name: "Old" }));
  await app.follow("Back to the quiz");
  assert.deepEqual(await app.make(READING, 3), nativeQuestions(READING, 3, generator));
  await app.follow("My model");
  assert.ok(await model(app, "Old").isDisabled());
  await app.button("Train it again").click();
  await trained(app);
  const retrained = await app.downloadOf(() => app.button("Save to a file", app.page.getByRole("listitem").filter({ has: app.page.locator(":checked") })).click());
  await app.follow("Back to the quiz");
  assert.deepEqual(await app.make(), adaptedQuestions(retrained, READING, 3, generator));
});

test("training on WebGPU matches the CPU’s, and finishes there when the GPU is lost", async (t) => {
  const inWorker = `${DEFAULT_LIMITS}
    const requestDevice = GPUAdapter.prototype.requestDevice, post = postMessage.bind(self);
    let device, checks = 0;
    GPUAdapter.prototype.requestDevice = async function (...options) { return (device = await requestDevice.apply(this, options)); };
    self.postMessage = (message) => (post(message), message.includes("Checked") && ++checks === 2 && device?.destroy());`;
  const inPage = `
    window.curves = [];
    window.Worker = class extends Worker {
      constructor(...options) {
        super(...options);
        this.addEventListener("message", ({ data }) => data.includes("Checked") && curves.push([data, document.body.textContent.includes("Training on the GPU")]));
      }
    };`;
  const runs = [];
  for (const device of ["gpu", "cpu"]) {
    const app = await openApp(t, { generator, webgpu: true, query: `?device=${device}`, inWorker, inPage });
    await beginTraining(app);
    await trained(app);
    const [message, wasOnGpu] = await app.page.evaluate("curves[1]");
    assert.equal(wasOnGpu, device === "gpu");
    assert.equal(await app.page.getByText("so training is done on the CPU").count(), device === "gpu" ? 1 : 0);
    const { training, held_out } = JSON.parse(message).Tuning.Checked.curve;
    runs.push([...training, ...held_out.map(([, loss]) => loss)]);
  }
  assert.ok(runs[0].length > 3);
  runs[0].forEach((loss, place) => assert.ok(Math.abs(loss - runs[1][place]) < 0.01, `${runs[0]} on the GPU, ${runs[1]} on the CPU`));
});
