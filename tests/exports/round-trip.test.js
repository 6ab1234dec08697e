import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { askwright, scratchFolder } from "../browser/app.js";
import { FORMATS, assertHolds, readBack } from "./read-back.js";

const awkward = JSON.parse(readFileSync("tests/fixtures/awkward-quiz.json", "utf8"));
const folder = scratchFolder();
/** Whatever means something to one of the formats. */
const PIECES = [
  ..."\\~=#{}:<>&\"'*%[]/,;+-@|$",
  ...["::", "}}", "{{c1::", "####", "//", "->", "]]>", "<br>", "<img src=x>", "&amp;", "&#10;", "%50%", "[html]", "[sound:a]", "\\n", "\\(", "＝"],
  ...["salt", "T", "0", "1.5", "Zoë", "🌱", "桥", "40\u00a0l", "a b", "CO₂"],
];

function randomQuiz(seed) {
  let state = seed;
  const below = (count) => (state = (state * 48271) % 2147483647) % count;
  const text = () => Array.from({ length: 1 + below(5) }, () => PIECES[below(PIECES.length)]).join("");
  const question = (_, index) => {
    const kind = ["multiple-choice", "short-answer", "fill-in", "true-false", "open"][index % 5];
    const [answer, ...distractors] = new Set([text(), text(), text(), text(), "other"]);
    return {
      kind,
      question: `${text()} q${index}${["\n", "\n\n", " "][below(3)]}${kind === "fill-in" ? "_____ " : ""}${text()}`,
      answer: kind === "true-false" ? ["True", "False"][below(2)] : answer,
      distractors: kind === "multiple-choice" ? distractors : [],
      feedback: text(),
      points: [1, 2, 0.5][below(3)],
    };
  };
  return { title: text(), questions: Array.from({ length: 100 }, question) };
}

function exported(quiz, name, ...flags) {
  const path = join(folder, name);
  askwright(["export", "-", "--output", path, ...flags], JSON.stringify(quiz));
  return path;
}

for (const format of Object.keys(FORMATS)) {
  test(`any text and its key survive as ${format}`, () => {
    const quizzes = [awkward, randomQuiz(1), randomQuiz(2)];
    const extension = ["kahoot", "wayground"].includes(format) ? "xlsx" : format;
    const paths = quizzes.map((quiz, index) => exported(quiz, `${index}.${extension}`, "--format", format));
    const found = readBack(format, paths);
    quizzes.forEach(({ questions }, index) => assertHolds(format, found[index], questions));
  });
}

test("each format that marks typed answers takes their plain spellings, as far as it has room", () => {
  const cases = JSON.parse(readFileSync("tests/fixtures/marking.json", "utf8"));
  const quiz = { questions: cases.map(({ key, sentence }) => ({ question: "What?", answer: key, sentence })) };
  assert.ok(cases.length > 50);
  const room = { gift: Infinity, "moodle-xml": Infinity, qti: Infinity, wayground: 5, blooket: 4, "google-forms": 5 };
  for (const [format, most] of Object.entries(room)) {
    const [found] = readBack(format, [exported(quiz, `typed.${format === "wayground" ? "xlsx" : format}`, "--format", format)]);
    for (const [index, { key, listed = [] }] of cases.entries()) {
      const [first, ...others] = found[index].accepted ?? found[index].feedback.match(/^Answer: (.*)/)[1].split("; ");
      assert.deepEqual([first, others.length], [key, Math.min(listed.length, most - 1)], format);
      assert.deepEqual(others.filter((it) => !listed.includes(it)), [], format);
    }
  }
});

test("each version in Word has its own order and its own key", () => {
  const quiz = randomQuiz(3);
  const [found] = readBack("docx", [exported(quiz, "versions.docx", "--format", "docx", "--versions", "2")]);
  const [first, second] = [found.slice(0, 100), found.slice(100)];
  assert.notDeepEqual(...[first, second].map((version) => version.map(({ question }) => question)));
  assertHolds("docx", first.map(({ question }) => second.find((it) => it.question === question)), quiz.questions);
});
