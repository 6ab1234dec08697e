//! Sentences that a reading states only to refute them.
//!
//! Such a sentence often looks like any fact. What marks it is a label before it ("Myth:"), a
//! sentence that announces a false idea, or one that rejects it afterwards ("That claim is false").

use std::ops::Range;

use super::{
    Sentence,
    bounds::is_number,
    cues::Cues,
    scope::{HEARSAY, Operator, denies, scopes},
};
use crate::text::words::{AUXILIARIES, PRONOUNS, is_content_word, is_word};

static FALSE_LABELS: Cues = Cues::new(
    "myth | myths | misconception | misconceptions | false | fiction | fallacy | wrong | incorrect
    | error | mistake | rumor | rumour | claim | lie | old belief | old idea | false belief
    | false claim | urban legend | superstition",
);
static TRUE_LABELS: Cues =
    Cues::new("fact | facts | truth | the truth | reality | correct | true | correction");
/// A heading or a lead-in with one of these words stands over a list of false statements.
static LIST_TITLES: Cues = Cues::new(
    "misconception | misconceptions | common myths | popular myths | myths about | myths and facts
    | myth or fact | fact or fiction | fallacies | common mistakes | common errors | false beliefs
    | false claims | false statements | get wrong | gets wrong | got wrong | myth busting
    | mythbusting | lies about | untruths | tall tales | old wives | wrong ideas | are false
    | are all false | are untrue | are wrong | are myths | are not true | is true :",
);
/// These cues call something false.
static FALSITY: Cues = Cues::new(
    "false | untrue | wrong | mistaken | incorrect | erroneous | baseless | unfounded | nonsense
    | a myth | are myths | just a myth | only a myth | common myth | popular myth | urban legend
    | misconception | fallacy | a hoax | a lie | lied | was lying | a fabrication | fabricated
    | pure fiction | made it up | disproved | disproven | disproves | debunked | refuted | refutes
    | discredited | busted | challenged this | put an end to such | made up the
    | invented the story | invented the tale | overturned this | rejected this | abandoned this
    | was overturned | was abandoned | not true | n't true | not correct | n't correct | not right
    | n't right | not accurate | inaccurate | not so . | not so ! | n't so . | not the case
    | n't the case | never happened | not happen | n't happen | no evidence | no truth | no basis
    | no proof | not hold up | from the truth | not quite true | n't quite true
    | not actually true | n't actually true | not really true | n't really true | not really .
    | not at all . | not quite . | nope | otherwise .",
);
/// These nouns name something that can be false.
static IDEAS: Cues = Cues::new(
    "claim | claims | idea | ideas | belief | beliefs | notion | model | theory | theories | view
    | story | stories | statement | statements | assumption | hypothesis | explanation | legend
    | myth | rumor | rumour | tale | picture | saying | advice | account | conclusion | prediction
    | teaching | doctrine | figure | report | guess | fact",
);
/// To call something one of these words is to call it false.
static FALSEHOODS: Cues = Cues::new(
    "propaganda | hoax | hoaxes | old wives | tall tale | tall tales | superstition
    | superstitions | rumor | rumour | rumors | rumours | misconceptions | fallacies
    | fabrications | falsehood | falsehoods | misinformation | fake news | such notions",
);
static CROSSES: Cues = Cues::new("✗ | ✘ | ❌ | ☒ | ✕ | ✖");
/// Before a colon, these words say that what follows is only someone's belief.
static BELIEVERS: Cues = Cues::new(
    "students say | students think | students often | people say | people think | people believe
    | people often | some say | many think | many believe | you might think | you may think
    | you think | they say | they claim",
);
/// These words can point back at an earlier sentence.
static POINTERS: Cues = Cues::new(
    "this | that | it | these | those | such | they | he | she | both | none | neither | all",
);
/// Before one of [`IDEAS`], these adjectives say that it is false.
static OLD_IDEAS: Cues = Cues::new(
    "mistaken | false | wrong | incorrect | erroneous | discredited | outdated | obsolete | flawed
    | debunked | disproved",
);
/// These cues say that a false idea follows.
static ANNOUNCEMENTS: Cues = Cues::new(
    "misconception | misconceptions | common myth | popular myth | persistent myth | old myth
    | a myth : | this myth | urban legend | old wives | common mistake | got it wrong
    | used to believe | used to think | once believed | once thought",
);
/// These cues refute the clause that follows them in their own sentence.
static REFUTING_FRAMES: Cues = Cues::new(
    "not true that | n't true that | untrue that | false that | myth that | misconception that
    | misconception is that | myth is that | myth says | myth holds | myth claims
    | no evidence that | no proof that | not the case that | wrongly | mistakenly | falsely
    | erroneously | incorrectly | mistaken belief | false belief | false claim | mistake to think
    | wrong to think | wrong to say | mistake to say",
);
/// These cues bring in the truth after a false idea.
static CORRECTIONS: Cues = Cues::new(
    "in fact | in reality | in truth | actually | really | the truth | now know | know now
    | know today | today we | turned out | turns out | later showed | later proved | has shown
    | have shown | has since | have since",
);
static TURNS: Cues = Cues::new("but | however | yet | instead | today | now | later | modern");
/// After one of these words, a sentence may take itself back.
static AFTERTHOUGHTS: Cues =
    Cues::new("but this is | but that is | but this was | but that was | which is | which was");
static DISCLAIMERS: Cues = Cues::new("or so | at least that | at least , that");
static BELIEFS: Cues =
    Cues::new("believe | believed | think | thought | claim | claimed | assumed | taught | heard");
/// These cues point back at more than one sentence.
static WIDE_POINTERS: Cues = Cues::new(
    "these | those | such | both | all of | none | neither | story | tale | account | legend",
);
static TRUTH: Cues =
    Cues::new("true | correct | accurate | is right | was right | are right | happened");
static EMPHASES: Cues = Cues::new("in fact | actually | really");
/// A false idea is told in at most this many sentences.
const MAX_TOLD: usize = 4;
const MAX_LABEL_TOKENS: usize = 5;
/// "Not so!" and "Wrong again" need no word that points back.
const MAX_VERDICT_WORDS: usize = 3;
/// A "this" stands at most this many tokens from the "false" that is said of it.
const MAX_POINTER_DISTANCE: usize = 5;

/// Tells of each sentence whether the reading says that it is false, or tells it only as part of a
/// legend.
pub fn refuted(sentences: &[Sentence]) -> Vec<bool> {
    let mut refuted =
        Vec::from_iter(sentences.iter().map(|sentence| refutes_itself(&sentence.words)));
    for (at, sentence) in sentences.iter().enumerate() {
        let words = &sentence.words;
        let is_labelled = has_label(words, &FALSE_LABELS);
        refuted[at] |= is_labelled;
        if is_labelled || announces(words) {
            refuted[at + 1..][..told_after(sentences, at)].fill(true);
        }
        if HEARSAY.occur_in(words) {
            let told = &sentences[at + 1..][..told_after(sentences, at)];
            let retold = told.iter().take_while(|next| has_subject_of(&next.words, words)).count();
            refuted[at + 1..][..retold].fill(true);
        }
        if sentence.is_title() && LIST_TITLES.occur_in(words) {
            listed(sentences, at).for_each(|item| refuted[item] = true);
        }
        refuted[rejected_from(sentences, at)..at].fill(true);
    }
    refuted
}

/// Tells whether a sentence opens with a label such as "Myth:" or "Myth 2 –", or is such a label
/// alone.
fn has_label(words: &[String], labels: &Cues) -> bool {
    let is_lead_in = |word: &&String| {
        !word.starts_with(char::is_alphabetic)
            || matches!(word.as_str(), "common" | "popular" | "the")
    };
    let start = words.iter().take_while(is_lead_in).count();
    let Some(label) = labels.at(words, start) else { return false };
    let is_number =
        |word: &&String| is_number(word) || matches!(word.as_str(), "#" | "no." | "number");
    let numbers = words[label.end..].iter().take_while(is_number).count();
    match words.get(label.end + numbers).map(String::as_str) {
        None | Some(":" | "-" | "–" | "—") => true,
        Some("." | ")") => numbers > 0,
        _ => false,
    }
}

fn reports(words: &[String]) -> bool {
    scopes(words).iter().any(|scope| scope.operator == Operator::Report)
}

/// Tells whether a sentence refutes its own clause: "It is a myth that bats are blind", "The idea
/// that bats are blind is false", "Bats are blind (false)".
fn refutes_itself(words: &[String]) -> bool {
    let end = words.iter().rposition(|word| is_word(word)).map_or(0, |last| last + 1);
    let verdict = FALSE_LABELS.ending_at(words, end).filter(|verdict| verdict.start > 1);
    let has_verdict = verdict
        .is_some_and(|it| matches!(words[it.start - 1].as_str(), "(" | "—" | "–" | "-" | ":"));
    let is_taken_back =
        AFTERTHOUGHTS.find(words).is_some_and(|cue| FALSITY.at(words, cue.end).is_some())
            || DISCLAIMERS
                .find(words)
                .is_some_and(|cue| cue.start > 0 && !is_word(&words[cue.start - 1]));
    let label = words.iter().position(|word| word == ":").map_or(&[][..], |colon| &words[..colon]);
    let is_marked = words.iter().any(|word| {
        word.chars().next().is_some_and(|first| CROSSES.has(first.encode_utf8(&mut [0; 4])))
    });
    REFUTING_FRAMES.occur_in(words)
        || BELIEVERS.occur_in(label)
        || is_marked
        || has_verdict
        || is_taken_back
        || (FALSITY.occur_in(words) && reports(words))
}

/// Tells whether a sentence says that a false idea follows: "Ptolemy taught a mistaken model."
fn announces(words: &[String]) -> bool {
    let names_false_idea = (0..words.len()).any(|at| {
        OLD_IDEAS.has(&words[at]) && words[at + 1..].iter().take(2).any(|it| IDEAS.has(it))
    });
    let is_settled = || {
        CORRECTIONS.occur_in(words) || words.iter().any(|word| word == "but") || is_rejection(words)
    };
    (names_false_idea || ANNOUNCEMENTS.occur_in(words) || FALSEHOODS.occur_in(words))
        && !is_settled()
}

/// Tells whether a sentence goes on about someone in an `earlier` one, as the rest of a legend
/// does.
fn has_subject_of(words: &[String], earlier: &[String]) -> bool {
    let subject =
        words.iter().find(|word| is_content_word(word) || PRONOUNS.contains(&word.as_str()));
    subject.is_some_and(|word| PRONOUNS.contains(&word.as_str()) || earlier.contains(word))
}

/// Tells whether a sentence turns from a false idea to the truth.
fn corrects(words: &[String]) -> bool {
    let turns = TURNS.at(words, 0).is_some() || words.iter().any(|word| word == "however");
    has_label(words, &TRUE_LABELS) || CORRECTIONS.occur_in(words) || turns || is_rejection(words)
}

/// Counts the sentences after `opening` that go on with its false idea, in its paragraph or in the
/// one that it heads.
fn told_after(sentences: &[Sentence], opening: usize) -> usize {
    let heads_next =
        sentences[opening].is_title() || sentences[opening].words.len() <= MAX_LABEL_TOKENS;
    let goes_on = |(count, sentence): &(usize, &Sentence)| {
        (!sentence.opens_line || (*count == 0 && heads_next)) && !corrects(&sentence.words)
    };
    sentences[opening + 1..].iter().take(MAX_TOLD).enumerate().take_while(goes_on).count()
}

/// Yields the first sentence of each line under a title, up to the next title.
fn listed(sentences: &[Sentence], title: usize) -> impl Iterator<Item = usize> {
    let words = |at: usize| &sentences[at].words;
    let is_marker = move |at: usize| {
        words(at).iter().all(|word| word.len() == 1 || !word.starts_with(char::is_alphabetic))
    };
    let is_labelled =
        move |at: usize| has_label(words(at), &FALSE_LABELS) || has_label(words(at), &TRUE_LABELS);
    let is_under = move |&at: &usize| {
        !sentences[at].is_title() || is_marker(at) || is_labelled(at) || is_marker(at - 1)
    };
    let opens = move |&at: &usize| sentences[at].opens_line || is_marker(at - 1);
    let is_answer = move |at: usize| {
        corrects(words(at))
            || (sentences[at - 1].is_title() && has_label(words(at - 1), &TRUE_LABELS))
    };
    (title + 1..sentences.len())
        .take_while(is_under)
        .filter(opens)
        .filter(move |&at| !is_answer(at))
}

/// Tells whether a sentence calls something earlier false: "That claim is false", "They were
/// wrong", "Not so!"
fn is_rejection(words: &[String]) -> bool {
    static DEMONSTRATIVES: Cues = Cues::new("this | these | those | such");
    let is_pointed_at = |falsehood: Range<usize>| {
        DEMONSTRATIVES.occur_in(
            &words[falsehood.start.saturating_sub(MAX_POINTER_DISTANCE)
                ..words.len().min(falsehood.end + MAX_POINTER_DISTANCE)],
        )
    };
    if FALSEHOODS.find(words).is_some_and(is_pointed_at) {
        return true;
    }
    let Some(falsity) = FALSITY.find(words) else {
        let denies_all =
            words.first().is_some_and(|first| matches!(first.as_str(), "none" | "neither"));
        return DISCLAIMERS.at(words, 0).is_some() || (denies_all && TRUTH.occur_in(words));
    };
    let is_stopped = words.last().is_some_and(|last| matches!(last.as_str(), "." | "!"));
    if has_label(words, &FALSE_LABELS) || words.last().is_some_and(|last| last == "?") {
        return false;
    } else if words.iter().filter(|word| is_word(word)).count() <= MAX_VERDICT_WORDS {
        return is_stopped;
    }
    let points_back = |at: usize| {
        let names_idea = words[at + 1..].iter().take(2).any(|word| IDEAS.has(word));
        let distance = if at < falsity.start {
            falsity.start - at
        } else {
            (at + 1).saturating_sub(falsity.end)
        };
        // In "studies show that", the word points nowhere.
        let is_conjunction = words[at] == "that"
            && at > 1
            && !names_idea
            && !words
                .get(at + 1)
                .is_some_and(|next| AUXILIARIES.contains(&next.as_str()) || !is_word(next));
        let is_pronoun = POINTERS.has(&words[at]) && !is_conjunction;
        let is_near = distance <= MAX_POINTER_DISTANCE;
        (is_pronoun && (names_idea || is_near)) || (words[at] == "the" && names_idea)
    };
    // "It is not true that bats are blind" is about its own clause, and "a false step" about its
    // own noun.
    let rest = &words[falsity.end..];
    let has_own_clause = rest.first().is_some_and(|word| word == "that" || word == "to")
        && !rest[1..].iter().take(3).any(|word| POINTERS.has(word));
    let has_own_noun = OLD_IDEAS.has(&words[falsity.start])
        && rest.first().is_some_and(|word| is_content_word(word) && !IDEAS.has(word));
    (0..words.len()).any(points_back) && !has_own_clause && !has_own_noun
}

/// Returns the first of the sentences that the one at `at` rejects or corrects, or `at` if there is
/// none.
fn rejected_from(sentences: &[Sentence], at: usize) -> usize {
    let words = &sentences[at].words;
    let rejects = is_rejection(words);
    // "In fact" more often strengthens what came before.
    let is_correction = CORRECTIONS.occur_in(words) && (denies(words) || !EMPHASES.occur_in(words));
    if at == 0 || (!rejects && !is_correction) {
        return at;
    }
    let reach = at.saturating_sub(MAX_TOLD);
    let start = (reach..at).rfind(|&earlier| sentences[earlier].opens_line).unwrap_or(reach);
    let is_belief = |&earlier: &usize| {
        BELIEFS.occur_in(&sentences[earlier].words)
            && !sentences[earlier].words.iter().any(|it| it == "\"")
    };
    match (start..at).find(is_belief) {
        // The report itself is true, since they did believe it.
        Some(belief) => belief + 1,
        None if rejects && WIDE_POINTERS.occur_in(words) => start,
        // A sentence that opens with "he" goes on from the one before it.
        None if rejects => (start..at)
            .rfind(|&it| !PRONOUNS.contains(&sentences[it].words[0].as_str()))
            .unwrap_or(start),
        None => at,
    }
}
