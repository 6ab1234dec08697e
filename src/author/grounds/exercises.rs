//! Exercises and instructions, whose sentences are set for the student and state nothing.
//!
//! "The human heart has six chambers" is a fact by its form. Only its place shows otherwise: under
//! "True or false?", among lettered options, or in a list whose other items are tasks.

use std::ops::Range;

use super::cues::Cues;
use crate::{
    clean::shapes::{heading_level, marker},
    text::{
        Span,
        tasks::{EXERCISE_TITLES, TASK_VERBS},
        words::{folded_words, is_word},
    },
};

/// An instruction opens with one of these verbs.
static IMPERATIVES: Cues = Cues::extending(
    &TASK_VERBS,
    "add | arrange | ask | bring | check | choose | circle | colour | color | complete | construct
    | convert | copy | correct | count | create | cut | decide | derive | design | determine
    | devise | estimate | examine | express | fill | finish | hand | illustrate | indicate
    | justify | label | look | make | mark | match | measure | observe | open | pick | place
    | plot | pour | put | read | record | research | review | rewrite | say | see | select
    | simplify | sketch | solve | sort | state | study | submit | take | tell | think | tick
    | trace | translate | try | turn | underline | use | verify | watch | work",
);
/// After one of these words, a word such as "list" or "name" is a verb.
static OBJECTS: Cues = Cues::new(
    "the | a | an | your | each | all | every | this | these | those | that | two | three | four
    | five | one | some | any | how | why | what | which | whether | if | where | when | who | it
    | them | out | down | at | about | in the blank | in the gaps | in the missing | in your
    | in pairs | with a | with your | to page | page | pages | chapter | and | true | t",
);
static SUPPOSITIONS: Cues = Cues::new(
    "suppose | imagine | pretend | assume | consider | please | let | do not | do n't | let 's
    | make sure | be sure",
);
/// These cues ask the student to judge the statements that follow, so that some of them are false.
static JUDGING_PROMPTS: Cues = Cues::new(
    "true or false | true/false | true / false | t/f | t / f | t or f | true and false
    | true , false | right or wrong | correct or incorrect | agree or disagree | yes or no
    | fact or opinion | fact or myth | true ( t ) | t for true | which of the following
    | which of these | which statement | which statements | which sentence | which sentences
    | correct the | the mistake in | the mistakes | the error in | the errors | spot the
    | is wrong with | odd one out | two truths | multiple choice | multiple-choice
    | the best answer | the correct answer | the right answer | statements are true
    | statements are false | statements are correct | mixed up | jumbled | scrambled | one mistake
    | one error | the false statement | the true statement",
);
/// These cues are said only to a student, whatever the form of their sentence.
static CERTAIN_PROMPTS: Cues = Cues::new(
    "thumbs up if | thumbs down if | and underline | and circle | and tick | and correct it
    | be the teacher | has got wrong | assertion ( a ) | the following is valid
    | the following is true | the following are true | select all that | marks )",
);
/// An instruction that opens with one of these words is about the statements below it, which need
/// not be right as they stand.
static MARKING_VERBS: Cues = Cues::new(
    "circle | underline | tick | match | correct | choose | select | mark | decide | rewrite
    | complete | fill | pick",
);
static TITLES: Cues = Cues::extending(
    &EXERCISE_TITLES,
    "worksheet | self-test | practice problems | exit ticket | do now | warm-up | bell ringer
    | quick check | check yourself",
);
/// These cues leave room for the student's answer.
static ANSWER_BOXES: Cues = Cues::new(
    "t/f | t / f | t f | true/false | true / false | true false | true or false | _ _ _ | ☐ | ❏
    | [ ] | ( )",
);
static ANSWER_LINES: Cues = Cues::new("answer : | answers : | ans : | ans. | correct answer :");
const MAX_PROMPT_TOKENS: usize = 40;
const MAX_TITLE_TOKENS: usize = 6;

/// Tells whether a sentence's folded `words` tell the reader to do or suppose something.
pub fn is_instruction(words: &[String]) -> bool {
    static LEAD_INS: Cues = Cues::new(
        "now | then | next | first | finally | also | , | • | - | * | briefly | carefully",
    );
    let mut start = 0;
    while let Some(lead_in) = LEAD_INS.at(words, start) {
        start = lead_in.end;
    }
    // "Design and testing take years" opens with two nouns.
    let is_pair = |at: usize| {
        words[at] == "and" && !words.get(at + 1).is_some_and(|next| IMPERATIVES.has(next))
    };
    let commands = IMPERATIVES
        .at(words, start)
        .is_some_and(|verb| OBJECTS.at(words, verb.end).is_some() && !is_pair(verb.end));
    // "Research that began in 1950 showed…" and "Work at the mill was hard" have a verb of their
    // own.
    static AFTER_NOUNS: Cues = Cues::new("that | at | about | which | in | with");
    static NEVER_NOUNS: Cues = Cues::new(
        "prove | show | verify | look | think | fill | explain | decide | identify | determine
        | write | discuss",
    );
    let may_be_noun = AFTER_NOUNS.at(words, start + 1).is_some()
        && !NEVER_NOUNS.has(&words[start])
        && !words.iter().any(|word| word == "your");
    (commands && !may_be_noun) || SUPPOSITIONS.at(words, start).is_some()
}

#[derive(Clone, Copy, PartialEq)]
enum Marker {
    None,
    Bullet,
    Number,
    /// A letter is given by its place in the alphabet, from 0.
    Letter(u8),
}

struct Line {
    span: Span,
    marker: Marker,
    /// The words are folded, and lack the marker.
    words: Vec<String>,
    is_heading: bool,
    /// No blank line stands before this line.
    is_joined: bool,
    /// The line has "a) … b) …" within it.
    has_options: bool,
}

impl Line {
    fn new(text: &str, span: Span, is_joined: bool) -> Self {
        let line = span.of(text).trim();
        let (marker, rest) = split_marker(line);
        let has_options = [
            ["a) ", " b) "],
            ["A) ", " B) "],
            ["(a) ", " (b) "],
            ["(A) ", " (B) "],
            ["A. ", " B. "],
        ]
        .iter()
        .any(|[first, second]| {
            line.split_once(first).is_some_and(|(stem, after)| {
                after.contains(second) && (stem.is_empty() || stem.contains('?'))
            })
        });
        let is_heading = marker == Marker::None && heading_level(line).is_some();
        Self { span, marker, words: folded_words(rest), is_heading, is_joined, has_options }
    }

    fn is_item(&self) -> bool {
        self.marker != Marker::None
    }

    fn sentences(&self) -> impl Iterator<Item = &[String]> {
        self.words.split_inclusive(|word| matches!(word.as_str(), "." | "?" | "!" | ":" | "]"))
    }

    fn asks(&self) -> bool {
        self.words.iter().any(|word| word == "?")
    }

    /// Tells whether the line sets a task. One that asks and then answers, as in a list of frequent
    /// questions, does not.
    fn is_task(&self) -> bool {
        let ends_asking =
            self.sentences().last().is_some_and(|last| last.last().is_some_and(|it| it == "?"));
        ends_asking || self.sentences().any(is_instruction) || self.has_answer_box()
    }

    fn has_answer_box(&self) -> bool {
        let last = self.words.iter().rposition(|word| is_word(word)).map_or(0, |at| at + 1);
        let is_at_edge = |cue: Range<usize>| {
            // "Every statement is true or false" only happens to end so.
            let is_prose = cue.start > 1
                && self.words[cue.start + 1..cue.end] == ["or", "false"]
                && is_word(&self.words[cue.start - 1]);
            (cue.start <= 1 || cue.end >= last || self.words[cue.start] == "_") && !is_prose
        };
        let has_blank = self.words.iter().any(|word| word.contains("__"));
        let mut boxes = (0..self.words.len()).filter_map(|at| ANSWER_BOXES.at(&self.words, at));
        has_blank || (self.words.len() <= MAX_PROMPT_TOKENS && boxes.any(is_at_edge))
    }

    /// Tells whether the line asks the student to judge what follows. Prose about logic may say
    /// "true or false" too.
    fn is_judging_prompt(&self) -> bool {
        let is_prompt = |words: &[String]| {
            let addresses_student = is_instruction(words)
                || words.len() <= MAX_TITLE_TOKENS
                || words.last().is_some_and(|it| it == "?" || it == ":");
            let marks =
                MARKING_VERBS.at(words, 0).is_some() && is_instruction(words) && !self.is_item();
            marks
                || CERTAIN_PROMPTS.occur_in(words)
                || (JUDGING_PROMPTS.occur_in(words)
                    && (addresses_student || self.is_heading || self.is_task()))
        };
        let is_numbered = match &self.words[..] {
            [name, number, ..] => name == "question" && number.parse::<u16>().is_ok(),
            _ => false,
        };
        self.words.len() <= MAX_PROMPT_TOKENS && (is_numbered || self.sentences().any(is_prompt))
    }

    /// Tells whether the line heads some exercises.
    fn is_title(&self) -> bool {
        let is_short = self.words.len() <= MAX_TITLE_TOKENS;
        let end = self
            .words
            .iter()
            .rposition(|word| word.starts_with(char::is_alphabetic) && word.len() > 1);
        is_short
            && (self.is_heading || self.words.last().is_some_and(|it| it == ":"))
            && end.is_some_and(|end| TITLES.ending_at(&self.words, end + 1).is_some())
    }
}

/// Splits a line into its marker and the rest. It knows more labels than [`marker`], such as "A."
/// and "Q3", which in prose may be an initial or a name.
fn split_marker(line: &str) -> (Marker, &str) {
    let (label, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let name = label.trim_start_matches(['(', '*']).trim_end_matches(['.', ')', ':']);
    let is_closed = label.ends_with(['.', ')']);
    let is_numbered = |name: &str| {
        name.len() <= 5
            && name.starts_with(|it: char| it.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_digit() || it == '.')
    };
    let kind = match name.as_bytes() {
        [letter @ (b'a'..=b'h' | b'A'..=b'H')] if is_closed => {
            Marker::Letter(letter.to_ascii_lowercase() - b'a')
        }
        _ if is_closed && is_numbered(name) && name.split('.').all(|part| part.len() <= 3) => {
            Marker::Number
        }
        _ if name.strip_prefix(['Q', 'q']).is_some_and(is_numbered) => Marker::Number,
        _ => match marker(line) {
            Some(length) if is_closed => return (Marker::Number, &line[length..]),
            Some(length) => return (Marker::Bullet, &line[length..]),
            None => return (Marker::None, line),
        },
    };
    (kind, rest)
}

fn lines(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut is_joined = false;
    for line in text.split_inclusive('\n') {
        let is_blank = line.trim().is_empty();
        if !is_blank {
            lines.push(Line::new(text, Span::new(start, start + line.len()), is_joined));
        }
        is_joined = !is_blank;
        start += line.len();
    }
    lines
}

/// Finds the lines of `text` that are exercises, in order.
pub fn find(text: &str) -> Vec<Span> {
    let lines = lines(text);
    let mut is_exercise = Vec::from_iter(lines.iter().map(|line| {
        line.has_answer_box()
            || line.has_options
            || (ANSWER_LINES.at(&line.words, 0).is_some() && line.words.len() <= MAX_TITLE_TOKENS)
    }));
    let mut list_end = 0;
    for (at, line) in lines.iter().enumerate() {
        let governed = if line.is_judging_prompt() {
            at..at + 1 + judged(&lines[at + 1..])
        } else if line.is_title() {
            at + 1..at + 1 + list_length(&lines[at + 1..])
        } else if line.marker == Marker::Letter(0)
            && at > 0
            && opens_options(&lines[at - 1], &lines[at..])
        {
            at - 1..at + options_length(&lines[at..])
        } else {
            at..at
        };
        is_exercise[governed].fill(true);
        if at >= list_end && matches!(line.marker, Marker::Number | Marker::Letter(_)) {
            list_end = at + list_length(&lines[at..]);
            if is_mostly_tasks(&lines[at..list_end]) {
                is_exercise[at..list_end].fill(true);
            }
        }
    }
    lines
        .iter()
        .zip(is_exercise)
        .filter(|(_, is_exercise)| *is_exercise)
        .map(|(line, _)| line.span)
        .collect()
}

/// Counts the lines that a prompt to judge governs: a list, or else single statements up to a
/// heading or a paragraph.
fn judged(after: &[Line]) -> usize {
    let further_prompts = after.iter().take_while(|line| !line.is_item() && line.is_task()).count();
    let rest = &after[further_prompts..];
    let is_statement = |(at, line): &(usize, &Line)| {
        let stops = line.words.iter().filter(|word| *word == ".").count();
        let heads_prose = line.is_heading
            && !line.is_judging_prompt()
            && rest.get(at + 1).is_some_and(|next| !next.is_heading);
        *at == 0 || (stops <= 1 && !heads_prose)
    };
    match list_length(rest) {
        0 => further_prompts + rest.iter().enumerate().take_while(is_statement).count(),
        length => further_prompts + length,
    }
}

/// Counts the `lines` that belong to the list that the first one opens. An item may run on for a
/// few lines.
fn list_length(lines: &[Line]) -> usize {
    const MAX_LINES_BETWEEN_ITEMS: usize = 3;
    let mut length = 0;
    for (at, line) in lines.iter().enumerate() {
        let is_wrapped = at == length && at > 0 && line.is_joined && !line.is_heading;
        if line.is_item() || is_wrapped {
            length = at + 1;
        } else if at == 0
            || at - length >= MAX_LINES_BETWEEN_ITEMS
            || (line.is_heading && line.words.len() > 1 && !line.is_task())
        {
            break;
        }
    }
    length
}

/// Counts the opening lines that are lettered in order from "a".
fn options_length(lines: &[Line]) -> usize {
    lines
        .iter()
        .enumerate()
        .take_while(
            |(at, line)| matches!(line.marker, Marker::Letter(it) if usize::from(it) == *at),
        )
        .count()
}

/// Tells whether lettered `lines` are the options of a question, or of a numbered stem that they
/// complete.
fn opens_options(stem: &Line, lines: &[Line]) -> bool {
    let count = options_length(lines);
    let is_unfinished =
        stem.marker == Marker::Number && stem.words.last().is_none_or(|word| word != ".");
    let has_key = lines.get(count).is_some_and(|line| ANSWER_LINES.at(&line.words, 0).is_some());
    count >= 2 && (stem.asks() || stem.is_task() || has_key || (is_unfinished && count >= 3))
}

fn is_mostly_tasks(list: &[Line]) -> bool {
    // An item's task may stand in the lines that follow its first.
    let items = Vec::from_iter(list.chunk_by(|_, next| next.marker != Marker::Number));
    let tasks = items.iter().filter(|item| item.iter().any(Line::is_task)).count();
    tasks > 0 && 2 * tasks >= items.len()
}
