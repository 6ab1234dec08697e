// A quiz as a student takes it, in "Try it" and in the exported page. Texts only ever become text nodes.

/**
 * @typedef {{ text: string, isRight: boolean }} Option
 * @typedef {{ kind: string, question: string, answer: string, options: Option[], accepted: string[], points: number,
 *   feedback: string, sentence: string, page: number | null }} Question
 */

const ARTICLES = ["a", "an", "the"];

/**
 * What is left of an answer without its case, articles, spacing and outer punctuation.
 * @param {string} answer
 */
function essence(answer) {
  const plain = answer.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[‐‑–−]/g, "-").replace(/(\d),(?=\d{3}\b)/g, "$1");
  const bare = plain.replace(/^[\s"“”']+|[\s"“”'.,;!?]+$/g, "") || plain;
  const words = bare.replace(/(\p{L})-(?=\p{L})/gu, "$1 ").split(/\s+/).filter(Boolean);
  // The "A" of "vitamin A" is no article, and the space of "1 1/2" matters.
  const kept = words.filter((word, at) => at === words.length - 1 || !ARTICLES.includes(word));
  return kept.reduce((all, word) => all + (/\d$/.test(all) && /^\d/.test(word) ? " " : "") + word, "");
}

/**
 * @param {string} typed
 * @param {string[]} answers
 */
export function isRight(typed, answers) {
  /** @param {string} text */
  const squeezed = (text) => text.toLowerCase().replace(/\s/g, "");
  const onlyLetters = !/\d/.test(typed);
  return typed.trim() !== "" && answers.some((answer) => essence(answer) === essence(typed) || (onlyLetters && squeezed(answer) === squeezed(typed)));
}

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string | false)} children
 * @returns {HTMLElement}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
const button = (label, onclick, className = "primary") => make("button", { type: "button", className, onclick }, label);

/** @param {number} points */
const rounded = (points) => Math.round(points * 100) / 100;

/** @param {Question} question */
function answerBox({ kind, options }) {
  if (options.length > 0) {
    return options.map(({ text }, value) => make("label", { className: "choice" }, make("input", { type: "radio", name: "answer", value, required: true }), text));
  }
  const properties = { name: "answer", ariaLabel: "Your answer", placeholder: "Your answer", autocomplete: "off", spellcheck: false };
  return [kind === "open" ? make("textarea", { ...properties, rows: 4 }) : make("input", { ...properties, type: "text" })];
}

/**
 * The verdict, with the answer and its source. `right` is null where students mark themselves.
 * @param {Question} question
 * @param {boolean | null} right
 */
function verdict({ answer, feedback, sentence, page }, right) {
  const [className, heading] = right === null ? ["", "Compare your answer"] : right ? ["right", "Right!"] : ["wrong", "Not quite."];
  return make(
    "div",
    { className: `verdict ${className}`, tabIndex: -1 },
    make("p", { className: "outcome" }, heading),
    !right && answer !== "" && make("p", {}, right === null ? "Model answer: " : "The answer: ", make("b", {}, answer)),
    feedback !== "" && make("p", {}, feedback),
    sentence !== "" && make("blockquote", {}, sentence, page !== null && ` (p. ${page})`),
  );
}

/**
 * @param {Question} question
 * @param {(right: boolean) => void} goOn
 */
function asking(question, goOn) {
  const fields = make("fieldset", {}, make("legend", {}, question.kind === "true-false" && "True or false? ", question.question), ...answerBox(question));
  const check = make("button", { className: "primary" }, "Check");
  const form = /** @type {HTMLFormElement} */ (make("form", {}, fields, check));
  form.onsubmit = (event) => {
    event.preventDefault();
    const given = String(new FormData(form).get("answer"));
    const marked = question.options.length > 0 ? question.options[Number(given)].isRight : isRight(given, [question.answer, ...question.accepted]);
    const right = question.kind === "open" ? null : marked;
    const shown = verdict(question, right);
    const ways = right === null ? [button("I had that", () => goOn(true)), button("I missed it", () => goOn(false), "")] : [button("Next", () => goOn(right))];
    Object.assign(fields, { disabled: true });
    check.replaceWith(shown, ...ways);
    shown.focus();
  };
  return form;
}

/**
 * Runs the quiz inside `root`, and returns its title.
 * @param {Element} root
 * @param {string} json
 * @param {number} headingLevel
 */
export function takeQuiz(root, json, headingLevel) {
  /** @type {{ title: string, instructions: string, questions: Question[] }} */
  const { title, instructions, questions } = JSON.parse(json);
  const stage = make("div", {});
  const total = questions.reduce((sum, { points }) => sum + points, 0);

  /**
   * @param {number} at
   * @param {number} score
   */
  function show(at, score) {
    const question = questions[at];
    const label = question ? `Question ${at + 1} of ${questions.length}` : `You scored ${rounded(score)} of ${rounded(total)}.`;
    const heading = make(`h${headingLevel + 1}`, { className: question ? "step" : "score", tabIndex: -1 }, label);
    /** @param {boolean} right */
    const goOn = (right) => show(at + 1, score + (right ? question.points : 0)).focus();
    stage.replaceChildren(heading, question ? asking(question, goOn) : button("Try again", () => show(0, 0).focus()));
    return heading;
  }

  root.replaceChildren(make(`h${headingLevel}`, { className: "title" }, title), make("p", { className: "instructions" }, instructions), stage);
  show(0, 0);
  return title;
}
