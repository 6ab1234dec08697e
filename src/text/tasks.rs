//! The words by which a text sets its reader a task.
//!
//! `clean` skips whole sections by these words, and `author` single lines. Each adds words that are
//! safe only with the other evidence that it has.

/// An exercise often opens with one of these verbs.
#[rustfmt::skip]
pub const TASK_VERBS: [&str; 28] = [
    "analyse", "analyze", "answer", "apply", "calculate", "classify", "compare", "compute",
    "contrast", "define", "describe", "discuss", "distinguish", "draw", "evaluate", "explain",
    "find", "give", "identify", "list", "name", "outline", "predict", "prove", "show", "summarise",
    "summarize", "write",
];

/// The heading of some exercises often ends with one of these phrases.
#[rustfmt::skip]
pub const EXERCISE_TITLES: [&str; 8] = [
    "exercises", "exercise", "questions", "quiz", "homework", "self-check", "your understanding",
    "test yourself",
];
