// What each target would show of an exported file, by parsers that are not ours.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { parse } from "gift-pegjs";

/** Each format, and its name in the page. */
export const FORMATS = {
  docx: "Word or Google Docs",
  "google-forms": "Google Forms",
  "microsoft-forms": "Microsoft Forms",
  qti: "Canvas",
  "moodle-xml": "Moodle",
  gift: "Moodle (GIFT)",
  kahoot: "Kahoot",
  wayground: "Wayground (Quizizz)",
  blooket: "Blooket",
  quizlet: "Quizlet",
  anki: "Anki",
  csv: "A spreadsheet",
};

/** For each file, its questions: `question`, `options`, `key`, and `points`, `feedback` and `accepted` where it has them. */
export function readBack(format, paths) {
  const read = { gift, "google-forms": googleForm }[format];
  if (read) return paths.map((path) => read(readFileSync(path, "utf8")));
  const python = process.env.ASKWRIGHT_READERS ?? "python3";
  return JSON.parse(execFileSync(python, ["tests/exports/read_back.py", format, ...paths], { encoding: "utf8" }));
}

function gift(text) {
  return parse(text).map(({ type, stem, choices = [], isTrue, globalFeedback }) => {
    assert.equal(stem.format, "plain");
    const right = choices.find((choice) => choice.isCorrect)?.text.text;
    const [options, key] = {
      MC: [choices.map((choice) => choice.text.text), right],
      TF: [["True", "False"], isTrue ? "True" : "False"],
      Short: [[], right?.replaceAll("\\*", "*")],
      Essay: [[], null],
    }[type];
    const accepted = choices.filter((choice) => choice.isCorrect).map((choice) => choice.text.text);
    return { question: stem.text, options, key, accepted, feedback: globalFeedback?.text ?? "" };
  });
}

/** Runs the script against the methods that Google documents for each kind of item, and no others. */
function googleForm(script) {
  const [items, state] = [[], {}];
  const chained = (setters, more = {}) => {
    const self = { ...more };
    for (const [name, set] of Object.entries(setters)) self[name] = (value) => (set(value), self);
    return self;
  };
  const add = (hasOptions) => () => {
    const item = { options: [], key: null, feedback: "" };
    items.push(item);
    const setFeedback = (feedback) => (item.feedback = feedback.text);
    const setChoices = (choices) => Object.assign(item, { options: Array.from(choices, ({ text }) => text), key: choices.find(({ isRight }) => isRight).text });
    const own = hasOptions ? { setChoices, setFeedbackForCorrect: setFeedback, setFeedbackForIncorrect: setFeedback } : { setGeneralFeedback: setFeedback };
    const setPoints = (points) => assert.ok(state.isQuiz && Number.isInteger(points));
    return chained({ setTitle: (title) => (item.question = title), setPoints, ...own }, hasOptions ? { createChoice: (text, isRight) => ({ text, isRight }) } : {});
  };
  const adders = { addMultipleChoiceItem: add(true), addTextItem: add(false), addParagraphTextItem: add(false), getEditUrl: () => "" };
  const FormApp = {
    create(_, isPublished) {
      state.isPublished = isPublished;
      return chained({ setIsQuiz: (isQuiz) => (state.isQuiz = isQuiz), setDescription() {} }, adders);
    },
    createFeedback: () => ({ setText: (text) => ({ build: () => ({ text }) }) }),
  };
  runInNewContext(`${script}\nmakeQuiz();`, { FormApp, console: { log() {} } });
  assert.equal(state.isPublished, true);
  return items;
}

const GAMES = { kahoot: 4, blooket: 4, wayground: 5 };
/** The kinds whose key a format has no field for. */
const UNKEYED = { gift: ["open"], qti: ["open"], wayground: ["open"], "google-forms": ["short-answer", "fill-in", "open"], "microsoft-forms": ["short-answer", "fill-in", "open"] };

/** Asserts that `found` has each of `questions` that the format can hold, with its texts and its key. */
export function assertHolds(format, found, questions) {
  const isTyped = ({ kind }) => ["short-answer", "fill-in"].includes(kind);
  const isOpen = ({ kind }) => kind === "open";
  const isLeftOut = { kahoot: (it) => isTyped(it) || isOpen(it), blooket: isOpen, gift: (it) => isTyped(it) && it.answer.includes("->") }[format];
  const flat = (text) => (["quizlet", "microsoft-forms"].includes(format) ? text.replace(/[ \n]+/g, " ") : text);
  const expected = questions.filter((it) => !isLeftOut?.(it));
  assert.ok(expected.length > 0);
  assert.equal(found.length, expected.length);
  for (const [index, { kind, question, answer, distractors = [], points = 1, feedback = "" }] of expected.entries()) {
    const shown = found[index];
    const key = kind === "true-false" ? { true: "True", false: "False" }[answer.toLowerCase()] : answer;
    const options = { "true-false": ["True", "False"], "multiple-choice": [answer, ...distractors].slice(0, GAMES[format]) }[kind] ?? [];
    assert.deepEqual([shown.question, [...shown.options].sort(), shown.key], [flat(question), options.sort(), UNKEYED[format]?.includes(kind) ? null : key]);
    if (UNKEYED[format]?.includes(kind) && "feedback" in shown) assert.ok(shown.feedback.includes(answer), shown.feedback);
    assert.ok(shown.feedback?.includes(feedback) ?? true, `${feedback} is not in ${shown.feedback}`);
    assert.equal(shown.points ?? points, points);
  }
}
