//! The parts of a sentence that it denies or only reports, and so does not assert.
//!
//! A generator that drops "not" or "believed that" writes a fluent question with a wrong key. A
//! scope runs from its operator to the end of its clause by the words alone, since the parser is
//! least reliable on just these sentences.

use std::ops::Range;

use super::cues::Cues;
use crate::text::words::{is_content_word, is_same_word};

pub static NEGATORS: Cues = Cues::new(
    "not | n't | cannot | never | no | neither | nor | none | nobody | nothing | nowhere",
);
/// These phrases open with a negator, but deny nothing.
static FALSE_NEGATORS: Cues = Cues::new(
    "not only | not just | not merely | not surprisingly | not least | no doubt | no matter
    | no wonder | no . | no , | no more than | no less than | no fewer than | not more than
    | not less than | no later than | no earlier than",
);
static DENIALS: Cues = Cues::new(
    "without | unlike | except | excluding | rather than | instead of | other than | apart from
    | far from | free of | rarely | seldom | hardly | scarcely | lack | lacks | lacked | lacking
    | fail to | fails to | failed to | failing to | failure to | refuse to | refuses to
    | refused to | refusing to | refusal to | unable to | unwilling to | declined to | forgot to
    | neglected to | ceased to | incapable of | impossible | unlikely | prevent | prevents
    | prevented | banned | forbade | forbids | forbidden | prohibits | prohibited
    | stopped short of | yet to | voted against | deny | denies | denied | doubt | doubts
    | doubted | dispute that | reject | rejects | rejected",
);
static REPORTS: Cues = Cues::new(
    "believe | believes | believed | think | thinks | thought | claimed | assume | assumes
    | assumed | supposed | imagined | suspect | suspected | alleged | accused | rumored | rumoured
    | dreamed | dreamt | pretended | pretends | feared | claim that | claims that | claim to
    | claims to | say that | says that | said that | said to | argue that | argues that
    | argued that | insist that | insists that | insisted that | maintain that | maintained that
    | contend that | contended that | held that | taught that | proposed that | predicted that
    | speculate that | speculated that | suggested that | hypothesized that | hypothesised that
    | expected that | hoped that | convinced that | belief that | idea that | notion that
    | myth that | rumor that | rumour that | assumption that | misconception that | declared that
    | charged that | asserted that | warned that | would be that | possibility that
    | possibility is that | guess is that | hypothesis is that | heard that | been told that
    | some say | people say | critics say | others say | tried to | tries to | attempted to
    | planned to | hoped to | wanted to | intended to | threatened to | promised to | sought to
    | wished to | offered to | expected to | would have | could have | might have | should have
    | as if | as though",
);
/// These cues cast doubt on their whole sentence.
pub static HEARSAY: Cues = Cues::new(
    "supposedly | allegedly | reputedly | purportedly | legend has | legend says | legend holds
    | to legend | to a legend | to one legend | to the legend | to myth | to the myth
    | to folklore | to rumor | to rumour | story goes | in this theory | in this view
    | to this theory | to this view | to this belief | in the legend | in the myth",
);
/// As in "Rivals, he declared, were a threat", these words report their whole sentence when commas
/// set them off.
static ASIDES: Cues = Cues::new(
    "declared | claimed | argued | insisted | charged | alleged | warned | believed | maintained
    | asserted",
);
static CONDITIONS: Cues = Cues::new("if | unless | whether");
pub static CLAUSE_BREAKS: Cues = Cues::new(
    "; | but | whereas | although | though | while | , yet | , and | , so | , which | — | --",
);
/// These verbs change too much in a question for their stems to match.
const SAME_VERBS: [[&str; 2]; 8] = [
    ["thought", "think"],
    ["said", "say"],
    ["taught", "teach"],
    ["held", "hold"],
    ["tried", "try"],
    ["tries", "try"],
    ["sought", "seek"],
    ["forbade", "forbid"],
];

/// An operator keeps the words that it governs from being asserted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    /// A negation is "not" or its like, any of which may stand for another.
    Negation,
    /// A denial is a word that denies by its meaning, such as "failed to" or "unlike".
    Denial,
    /// A report tells what someone believes, claims or only meant to do.
    Report,
    Condition,
}

/// A scope is one operator in a sentence, with its reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    pub operator: Operator,
    /// A question must keep the word in this place.
    pub cue: usize,
    /// The operator governs these places.
    pub places: Range<usize>,
}

impl Scope {
    pub fn is_denied(&self) -> bool {
        matches!(self.operator, Operator::Negation | Operator::Denial)
    }

    pub fn touches(&self, places: &Range<usize>) -> bool {
        self.places.start < places.end && places.start < self.places.end
    }

    fn is_kept_by(&self, words: &[&str], question: &[String]) -> bool {
        let has_cue = question.iter().any(|word| is_same_cue(word, words[self.cue]));
        match self.operator {
            // A "nor" without its "neither" denies nothing.
            Operator::Negation => {
                (0..question.len()).any(|at| is_negator(question, at) && question[at] != "nor")
            }
            Operator::Denial => {
                has_cue
                    || (denies(question)
                        && !scopes(words).iter().any(|it| it.operator == Operator::Negation))
            }
            Operator::Report => has_cue,
            Operator::Condition => {
                has_cue || (words[self.cue] == "if" && question.iter().any(|word| word == "when"))
            }
        }
    }

    /// Tells whether `question` asks about what this scope governs.
    fn is_used_by(&self, words: &[&str], key: &Range<usize>, question: &[String]) -> bool {
        let is_asked = |at: &usize| {
            !key.contains(at)
                && is_content_word(words[*at])
                && question.iter().any(|it| is_same_word(it, words[*at]))
        };
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            (0..words.len()).filter(is_asked).partition(|at| self.places.contains(at));
        let is_only_inside =
            |at: &usize| outside.iter().all(|other| !is_same_word(words[*other], words[*at]));
        self.touches(key)
            || inside.iter().any(is_only_inside)
            || (outside.is_empty() && self.is_denied())
    }
}

/// Tells whether a question's word keeps a cue, as "believe" keeps "belief".
fn is_same_cue(one: &str, other: &str) -> bool {
    const SHARED_LETTERS: usize = 4;
    let shared = one.bytes().zip(other.bytes()).take_while(|(left, right)| left == right).count();
    is_same_word(one, other) || shared >= SHARED_LETTERS || SAME_VERBS.contains(&[other, one])
}

/// Tells whether folded `words` have a negation.
pub fn denies(words: &[impl AsRef<str>]) -> bool {
    (0..words.len()).any(|at| is_negator(words, at))
}

fn is_negator(words: &[impl AsRef<str>], at: usize) -> bool {
    NEGATORS.has(words[at].as_ref()) && FALSE_NEGATORS.at(words, at).is_none()
}

/// Finds the scopes of a sentence's folded `words`.
pub fn scopes(words: &[impl AsRef<str>]) -> Vec<Scope> {
    let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
    let is_speech = words.contains(&"\"");
    let scope_at = |at: usize| {
        let governing =
            |operator, cue: Range<usize>, end| Scope { operator, cue: at, places: cue.end..end };
        if is_negator(&words, at) {
            return Some(governing(Operator::Negation, at..at + 1, phrase_end(&words, at + 1)));
        } else if let Some(cue) = DENIALS.at(&words, at) {
            let has_clause = words.get(cue.end) == Some(&"that");
            let end =
                if has_clause { clause_end(&words, cue.end) } else { phrase_end(&words, cue.end) };
            return Some(governing(Operator::Denial, cue, end));
        } else if let Some(cue) = HEARSAY.at(&words, at) {
            let cue = cue
                .clone()
                .find(|&at| is_content_word(words[at]) && words[at] != "one")
                .unwrap_or(at);
            return Some(Scope { operator: Operator::Report, cue, places: 0..words.len() });
        } else if is_reporting_aside(&words, at) {
            return Some(Scope { operator: Operator::Report, cue: at, places: 0..words.len() });
        } else if let Some(cue) = REPORTS.at(&words, at) {
            // In a story, `thought the fox` only names who speaks.
            let names_speaker = is_speech && at > 0 && words[at - 1] == "\"";
            let verb = if matches!(words[at], "some" | "people" | "critics" | "others" | "as") {
                at + 1
            } else {
                at
            };
            let end = clause_end(&words, cue.end);
            return (!names_speaker)
                .then(|| Scope { cue: verb, ..governing(Operator::Report, cue, end) });
        }
        let is_near_miss = matches!(words[at], "almost" | "nearly")
            && words.get(at + 1).is_some_and(|next| next.ends_with("ed"));
        let operator = if is_near_miss {
            Some(Operator::Report)
        } else {
            CONDITIONS.has(words[at]).then_some(Operator::Condition)
        };
        Some(governing(operator?, at..at + 1, phrase_end(&words, at + 1)))
    };
    (0..words.len()).filter_map(scope_at).collect()
}

fn is_reporting_aside(words: &[&str], verb: usize) -> bool {
    const MAX_SPEAKER_TOKENS: usize = 5;
    ASIDES.has(words[verb])
        && matches!(words.get(verb + 1), Some(&("," | ".")))
        && words[verb.saturating_sub(MAX_SPEAKER_TOKENS)..verb].contains(&",")
}

fn clause_end(words: &[&str], start: usize) -> usize {
    (start..words.len()).find(|&at| CLAUSE_BREAKS.at(words, at).is_some()).unwrap_or(words.len())
}

/// Finds the end of the phrase from `start`. A comma ends it, unless it opens an aside ("did not,
/// in fact, sign") or a list that "or" closes.
fn phrase_end(words: &[&str], start: usize) -> usize {
    let end = clause_end(words, start);
    let mut commas = (start..end).filter(|&at| matches!(words[at], "," | ")"));
    let first = if words.get(start) == Some(&",") { commas.nth(2) } else { commas.next() };
    first
        .filter(|&comma| !words[comma..end].iter().any(|word| matches!(*word, "or" | "nor")))
        .unwrap_or(end)
}

/// Tells whether `question` keeps each denial, report and condition that it draws on, and adds no
/// denial of its own. `key` counts the `words` of the sentence. All words are folded.
pub fn is_faithful(words: &[impl AsRef<str>], key: &Range<usize>, question: &[String]) -> bool {
    let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
    let mut used = scopes(&words);
    used.retain(|scope| !key.contains(&scope.cue) && scope.is_used_by(&words, key, question));
    used.iter().all(|scope| scope.is_kept_by(&words, question))
        && (!denies(question) || used.iter().any(Scope::is_denied))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words::folded_words;

    /// The key is between square brackets.
    fn is_kept(marked: &str, question: &str) -> bool {
        let [before, key, after] = <[&str; 3]>::try_from(Vec::from_iter(marked.split(['[', ']'])))
            .unwrap()
            .map(folded_words);
        let places = before.len()..before.len() + key.len();
        is_faithful(&[before, key, after].concat(), &places, &folded_words(question))
    }

    #[test]
    fn a_question_that_drops_a_denial_or_a_report_is_refused() {
        for (sentence, question) in [
            ("It is not true that [Columbus] discovered Australia.", "Who discovered Australia?"),
            ("Historians deny that [Nero] burned Rome.", "Who burned Rome?"),
            ("[The Senate] didn't ratify the treaty.", "Who ratified the treaty?"),
            ("The Senate did not, however, ratify [the treaty].", "What did the Senate ratify?"),
            ("Neither Spain nor Sweden fought in [the war].", "What did Spain fight in?"),
            (
                "Neither Spain nor Sweden fought in [the war].",
                "What did Spain nor Sweden fight in?",
            ),
            ("Tarn has no timber, stone, or [iron].", "What does Tarn have?"),
            ("Bell, not [Edison], built the telephone.", "Who built the telephone?"),
            ("Unlike [reptiles], birds have feathers.", "What has feathers?"),
            ("[Napoleon] failed to conquer Russia.", "Who conquered Russia?"),
            ("Sailors once believed that the Earth was [flat].", "What was the Earth?"),
            ("According to legend, [Romulus] founded Rome.", "Who founded Rome?"),
            ("[The weavers], Varn declared, were a threat.", "Who were a threat?"),
            ("Scott hoped to reach [the pole] first.", "What did Scott reach first?"),
            ("If [Spain] had won, the trade would have ended.", "Who had won?"),
            ("[Ada] sold the boat.", "Who never sold the boat?"),
            ("[Sponges] are organisms without organs.", "Which organisms have organs?"),
        ] {
            assert!(!is_kept(sentence, question), "{sentence} {question}");
        }
    }

    #[test]
    fn a_question_that_keeps_it_or_asks_beside_it_is_taken() {
        for (sentence, question) in [
            ("[The Senate] did not ratify the treaty.", "Who didn't ratify the treaty?"),
            (
                "Sailors once thought that the Earth was [flat].",
                "What did sailors think the Earth was?",
            ),
            (
                "Viruses, which do not have cells, multiply in [a host].",
                "Where do viruses multiply?",
            ),
            ("Unlike reptiles, birds have [feathers].", "What do birds have?"),
            ("Bees not only make honey, but also pollinate [crops].", "What do bees pollinate?"),
            ("Fish need gills [because they have no lungs].", "Why do fish need gills?"),
            ("If water freezes, it forms [ice].", "What does water form when it freezes?"),
        ] {
            assert!(is_kept(sentence, question), "{sentence} {question}");
        }
    }
}
