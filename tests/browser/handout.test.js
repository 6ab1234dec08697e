import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { askwright, nativeQuiz, openWithoutModels, sample } from "./app.js";

const AWKWARD = readFileSync("tests/fixtures/awkward-quiz.json", "utf8");
const awkward = JSON.parse(AWKWARD);

/** Each version's questions, with their options and their line in the key. */
async function printed(app) {
  await app.follow("Print");
  await app.page.getByLabel("Versions").selectOption("Versions A and B");
  const versions = await app.page.evaluate(() =>
    ["A", "B"].map((version) => {
      const [asked, keyed] = [".worksheet", ".key"].map((sheet) => [...document.querySelectorAll(`${sheet}[data-version=${version}] li`)]);
      return asked.map((item, at) => ({
        question: item.querySelector(".asked").textContent,
        options: [...item.querySelectorAll(".printed-options span:last-child")].map((option) => option.textContent),
        key: keyed[at].querySelector("b").textContent,
      }));
    }),
  );
  await app.follow("Back to the quiz");
  return versions;
}

test("versions differ, their keys are right, and an edit to an option moves nothing", async (t) => {
  const [app, quiz] = [await openWithoutModels(t), nativeQuiz(sample("history"), 8, "hybrid", "multiple-choice,short-answer")];
  await app.openQuiz(quiz);
  const before = await printed(app);
  assert.ok(before.length > 1 && before.every((version) => version.length === 8));
  assert.notDeepEqual(...before.map((version) => version.map(({ question }) => question)));
  for (const { question, options, key } of before.flat()) {
    const { answer } = quiz.questions.find((it) => it.question === question);
    assert.equal(key, options.length > 0 ? `${"ABCD"[options.indexOf(answer)]}. ${answer}` : answer);
  }

  const { question, distractors } = quiz.questions.find(({ kind }) => kind === "multiple-choice");
  await app.field("Wrong option").first().fill("edited");
  await app.page.reload();
  const edit = (it) => ({ ...it, options: it.options.map((text) => (it.question === question && text === distractors[0] ? "edited" : text)) });
  assert.deepEqual(await printed(app), before.map((version) => version.map(edit)));
});

test("the browser's own Print gives each sheet and key its page, on the chosen paper", async (t) => {
  const app = await openWithoutModels(t);
  await app.openQuiz(AWKWARD);
  for (const [paper, width] of [["A4", 595], ["Letter", 612]]) {
    await app.follow("Print");
    await app.page.getByLabel("Paper").selectOption(paper);
    await app.page.getByLabel("Versions").selectOption("Versions A to D");
    await app.page.getByLabel("Word bank").check();
    assert.equal(await app.page.locator(".word-bank span").first().textContent(), "40\u00a0litres");
    await app.follow("Back to the quiz");
    await app.reading.waitFor();
    const pdf = (await app.page.pdf({ preferCSSPageSize: true })).toString("latin1");
    assert.deepEqual([...pdf.matchAll(/MediaBox \[0 0 ([\d.]+)/g)].map(([, points]) => Math.round(points)), Array(8).fill(width));
    await app.follow("Back to the quiz");
  }
});

test("a student takes the same quiz in the page and in the exported file, and text stays text", async (t) => {
  const app = await openWithoutModels(t);
  await app.openQuiz(AWKWARD);
  const [choice, fillIn] = awkward.questions;
  assert.deepEqual(await app.field("Wrong option").allTextContents(), choice.distractors);
  const html = await app.exported("Save a page for students");
  assert.equal(html, askwright(["export", "-", "--format", "html"], AWKWARD));
  await app.follow("Try it");
  const alone = await app.page.context().newPage();
  await alone.route("**", (route) => route.fulfill({ contentType: "text/html", body: html }));
  await alone.goto(app.page.url());
  assert.equal(await alone.title(), awkward.title);

  for (const page of [app.page, alone]) {
    const student = page.locator(".student");
    const check = async (expected, next = "Next") => {
      await app.button("Check", student).click();
      assert.equal(await student.locator(".verdict").textContent(), expected);
      await app.button(next, student).click();
    };
    assert.equal(await student.locator("legend").textContent(), choice.question);
    assert.deepEqual((await student.locator(".choice").allTextContents()).sort(), [choice.answer, ...choice.distractors].sort());
    await student.getByLabel(choice.answer).check();
    await check(`Right!${choice.feedback}`);
    await app.field("Your answer", student).fill(" The 40  LITRES.");
    await check(`Right!${fillIn.sentence} (p. 7)`);
    await student.getByLabel("True").check();
    await check("Not quite.The answer: False");
    await check("Compare your answerModel answer: So that it keeps.", "I had that");
    await student.getByText("You scored 3.5 of 4.5.").waitFor();
    assert.equal(await page.locator("img").count(), 0);
  }
});
