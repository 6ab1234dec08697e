//! The fourth stage: selecting the drafts that add most to a quiz.
//!
//! A draft's value is the probability that it needs no editing, times how much a teacher wants it.
//! Those two are learned. The numbers here are the product's own taste: how a wanted question
//! compares with a fair one, and what variety is worth.

use std::{cmp::Reverse, rc::Rc};

use super::{draft::Draft, scoring::Score, wording::wh_word};
use crate::quiz::{Kind, versions::hash};

/// Trivia has the first of these values. A fair question adds the second, and a wanted one all three.
const TRIVIA_VALUE: f32 = 0.1;
const FAIR_VALUE: f32 = 0.3;
const WANTED_VALUE: f32 = 0.6;

/// A value is multiplied by these. The first three count once for each such question in the quiz.
const SAME_SENTENCE: f32 = 0.6;
const MENTIONS_ANSWER: f32 = 0.93;
const SAME_OPENING: f32 = 0.985;
const ASKS_REASON: f32 = 1.2;
/// No student recalls a long phrase word for word, so its gap could not be marked.
const LONG_GAP: f32 = 0.4;
const MAX_GAP_WORDS: usize = 3;
/// A fill-in or a claim quotes its whole sentence, and each word beyond so many tires the student.
const EXCESS_WORD: f32 = 0.98;
const MAX_QUOTED_WORDS: usize = 28;
/// A hedge tells a student that a claim is true.
const HEDGED_CLAIM: f32 = 0.7;
/// A claim that can be made false gains this share for each true claim beyond the false ones.
const FALSE_CLAIM_GAIN: f32 = 0.3;
/// A claim that only a "not" makes false gains this part of that.
const DENIAL_SHARE: f32 = 0.3;

const HEDGES: [&str; 9] =
    ["may", "might", "could", "some", "often", "sometimes", "such", "including", "example"];
/// Sentences that share so much of their content state the same.
const SAME_FACT_SHARE: f32 = 0.75;

/// A question that is less likely than this to be usable is marked.
pub const DOUBTFUL: f32 = 0.5;

/// What a draft must reach to be taken.
#[derive(Clone, Copy)]
pub struct Bar {
    pub usable: f32,
    pub value: f32,
}

impl Bar {
    /// No better question is waited for.
    pub const EXCELLENT: Self = Self { usable: 0.75, value: 0.6 };
    /// A section that has such a question need not yield its turn to another.
    pub const GOOD: Self = Self { usable: 0.65, value: 0.45 };
    /// No more of the reading is searched for a better one.
    pub const FAIR: Self = Self { usable: 0.55, value: 0.3 };
    pub const UNMARKED: Self = Self { usable: DOUBTFUL, value: 0.0 };
    /// A teacher would rather check a question on a key term than go without.
    pub const KEY_TERM: Self = Self { usable: 0.3, value: 0.0 };
    /// Nothing less is used to fill a quiz.
    pub const PASSABLE: Self = Self { usable: 0.15, value: 0.0 };
    pub const ANY: Self = Self { usable: f32::MIN_POSITIVE, value: 0.0 };

    pub fn admits(self, draft: &Draft, kind: Kind) -> bool {
        // Four things must be right at once in multiple choice, so as much cannot be asked of it.
        let ease = if kind == Kind::MultipleChoice { 0.8 } else { 1.0 };
        draft.usable(kind) >= ease * self.usable && draft.value(kind) >= ease * self.value
    }
}

impl Draft {
    /// What a teacher can expect of it as a question of `kind`, from 0 to 1.
    pub fn value(&self, kind: Kind) -> f32 {
        let is_long_gap = kind == Kind::FillIn && self.answer_stems.len() > MAX_GAP_WORDS;
        let is_quoted = matches!(kind, Kind::FillIn | Kind::TrueFalse);
        let excess = self.fact.tree.words.len().saturating_sub(MAX_QUOTED_WORDS);
        let brevity = if is_quoted { EXCESS_WORD.powi(excess as i32) } else { 1.0 };
        self.usable(kind) * self.worth(kind) * brevity * if is_long_gap { LONG_GAP } else { 1.0 }
    }

    /// Its value if it should turn out usable.
    pub fn worth(&self, kind: Kind) -> f32 {
        let fair = Score::Fair.probability(&self.features);
        TRIVIA_VALUE + FAIR_VALUE * fair + WANTED_VALUE * self.wanted(kind)
    }

    /// Its value beside the `chosen` ones, or `None` if it cannot join them.
    pub fn value_beside(&self, kind: Kind, chosen: &[Self]) -> Option<f32> {
        let variety: f32 = chosen.iter().map(|it| self.variety(kind, it)).product::<Option<_>>()?;
        let manner = match kind {
            Kind::TrueFalse => self.manner_of_claim(chosen),
            _ if self.asks_reason(kind) => ASKS_REASON,
            _ => 1.0,
        };
        Some(self.value(kind) * variety * manner)
    }

    fn opening(&self, kind: Kind) -> Option<&str> {
        wh_word(&self.wording_for(kind)?.words)
    }

    fn asks_reason(&self, kind: Kind) -> bool {
        matches!(self.opening(kind), Some("why" | "how")) && self.fact.places.len() > 2
    }

    fn manner_of_claim(&self, chosen: &[Self]) -> f32 {
        let is_hedged = self.fact.tree.words.iter().any(|it| HEDGES.contains(&it.text.as_str()));
        let falsifiable =
            if self.has_false_claim { 1.0 } else { DENIAL_SHARE * f32::from(self.can_be_denied) };
        let gain = FALSE_CLAIM_GAIN * falsifiable * (lead_of_true(chosen) + 1).max(0) as f32;
        (1.0 + gain) * if is_hedged { HEDGED_CLAIM } else { 1.0 }
    }

    /// The stems that a student sees.
    fn shown(&self, kind: Kind) -> Vec<String> {
        if let Some(wording) = self.wording_for(kind) {
            return wording.stems.clone();
        }
        let is_shown =
            |stem: &&String| kind == Kind::TrueFalse || !self.answer_stems.contains(stem);
        self.sentence_stems.iter().filter(is_shown).cloned().collect()
    }

    /// What is left of its value beside `other`. It is `None` if one repeats the other or gives its
    /// answer away.
    fn variety(&self, kind: Kind, other: &Self) -> Option<f32> {
        let shared =
            |one: &[String], other: &[String]| one.iter().filter(|it| other.contains(it)).count();
        let mine = self.shown(kind);
        let theirs = other.shown(other.kind);
        let in_common = shared(&mine, &theirs);
        let is_opened_alike = self.opening(kind) == other.opening(other.kind);
        let longer = self.sentence_stems.len().max(other.sentence_stems.len());
        let is_same_fact = shared(&self.sentence_stems, &other.sentence_stems) as f32
            >= SAME_FACT_SHARE * longer as f32;
        let mentions = shared(&other.answer_stems, &mine) == other.answer_stems.len()
            || shared(&self.answer_stems, &theirs) == self.answer_stems.len();
        let repeats = (in_common == mine.len().max(theirs.len()) && is_opened_alike)
            || self.answer_stems == other.answer_stems
            || self.span.overlaps(other.span);
        let is_alike = is_same_fact || 2 * in_common > mine.len().min(theirs.len());
        if repeats || (mentions && is_alike) {
            return None;
        }
        let factors = [
            (SAME_SENTENCE, is_same_fact),
            (MENTIONS_ANSWER, mentions),
            (SAME_OPENING, is_opened_alike),
        ];
        Some(
            factors.into_iter().filter_map(|(factor, applies)| applies.then_some(factor)).product(),
        )
    }

    /// Whether it would be one more true claim among too many, so that a better fact should be
    /// waited for.
    pub fn adds_to_true(&self, chosen: &[Self]) -> bool {
        let is_true = !self.has_false_claim && !self.can_be_denied;
        self.kind == Kind::TrueFalse && is_true && lead_of_true(chosen) >= 2
    }

    /// Whether its claim is to be a false one. Few sentences allow that, so the toss leans to the
    /// rarer key.
    pub fn toss(&self, chosen: &[Self]) -> bool {
        let toss = hash(self.sentence_stems.iter().flat_map(|stem| stem.bytes())) % 4;
        let odds = lead_of_true(chosen) + if self.has_false_claim { 3 } else { 1 };
        (self.has_false_claim || self.can_be_denied) && (toss as i32) < odds
    }
}

/// How many more of the chosen claims are true than false.
fn lead_of_true(chosen: &[Draft]) -> i32 {
    let claims = chosen.iter().filter(|draft| draft.kind == Kind::TrueFalse);
    claims.map(|draft| if draft.is_false { -1 } else { 1 }).sum()
}

/// Puts the untried `drafts` that promise most as `kind` first. Ties keep their order.
pub fn rank(drafts: &mut [Draft], kind: Kind, chosen: &[Draft]) {
    drafts.sort_by_cached_key(|draft| {
        let is_used = chosen.iter().any(|other| Rc::ptr_eq(&other.fact.tree, &draft.fact.tree));
        let is_repeat = chosen.iter().any(|other| other.answer_stems == draft.answer_stems);
        let variety = f32::from(!is_repeat) * if is_used { SAME_SENTENCE } else { 1.0 };
        let manner = if kind == Kind::TrueFalse { draft.manner_of_claim(chosen) } else { 1.0 };
        // The bits of floats that are not negative are in the floats' own order.
        Reverse((draft.value(kind) * variety * manner).to_bits())
    });
}

/// Removes and returns the draft that adds most to `chosen`, as the first of `kinds` for which one
/// reaches the `bar`. Each draft's value is multiplied by its `weight`, and 0 rules it out.
pub fn take_best(
    drafts: &mut Vec<Draft>,
    chosen: &[Draft],
    kinds: &[Kind],
    bar: Bar,
    weight: impl Fn(&Draft) -> f32,
) -> Option<Draft> {
    let (index, kind) = kinds.iter().find_map(|&kind| {
        let able =
            drafts.iter().enumerate().filter(|(_, it)| weight(it) > 0.0 && bar.admits(it, kind));
        let values = able
            .filter_map(|(index, it)| Some((index, weight(it) * it.value_beside(kind, chosen)?)));
        Some((values.max_by(|left, right| left.1.total_cmp(&right.1))?.0, kind))
    })?;
    Some(Draft { kind, ..drafts.remove(index) })
}

/// The `wanted` kinds, least used first. Wrong options are scarce, so multiple choice wins a tie.
pub fn in_turn(wanted: &[Kind], chosen: &[Draft]) -> Vec<Kind> {
    let mut kinds = wanted.to_vec();
    kinds.sort_by_key(|&kind| (uses(kind, chosen), kind != Kind::MultipleChoice));
    kinds
}

pub fn uses(kind: Kind, chosen: &[Draft]) -> usize {
    chosen.iter().filter(|draft| draft.kind == kind).count()
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::{
        author::{
            facts::{Fact, Proposal},
            scoring::{Feature, Features},
            syntax::testing::tree,
            wording::Candidate,
        },
        text::Span,
    };

    const GUILD: &str = "Ilsa NNP 2 nsubj _; founded VBD 0 root _; guilds NNS 2 obj _; in IN 5 case _; 1604 CD 2 obl _";
    const MILL: &str = "Belmor NNP 2 nsubj _; opened VBD 0 root _; mills NNS 2 obj _; in IN 5 case _; 1604 CD 2 obl _";

    fn draft(first: usize, rows: &str, places: Range<usize>, question: &str, usable: f32) -> Draft {
        let fact = Fact { tree: Rc::new(tree(first, rows)), places, is_term: false };
        let span = Span::new(fact.tokens().start, fact.tokens().end);
        let features = Features::default().with([
            (Feature::SentenceWanted, 0.0),
            (Feature::StandsAlone, 3.0),
            (Feature::SentenceFair, 2.0),
            (Feature::SentenceLength, 2.0),
        ]);
        let wordings = Some(vec![Candidate::of(question, usable)]);
        Draft { wordings, ..Draft::new(Proposal { fact, features }, span, true) }
    }

    fn taken(mut drafts: Vec<Draft>, chosen: &[Draft]) -> Vec<String> {
        let next = || take_best(&mut drafts, chosen, &[Kind::ShortAnswer], Bar::PASSABLE, |_| 1.0);
        std::iter::from_fn(next).map(|it| it.best_wording().unwrap().text.clone()).collect()
    }

    #[test]
    fn repeats_giveaways_and_hopeless_questions_are_never_taken() {
        let chosen = [draft(0, GUILD, 4..5, "when did ilsa found guilds ?", 0.9)];
        let drafts = vec![
            draft(5, MILL, 4..5, "when did belmor open mills ?", 0.9),
            draft(0, GUILD, 0..1, "who founded guilds in 1604 ?", 0.9),
            draft(10, GUILD, 2..3, "what did ilsa found ?", 0.9),
            draft(5, MILL, 0..1, "who opened mills ?", 0.5),
            draft(5, MILL, 2..3, "what did belmor open ?", 0.1),
        ];
        assert_eq!(taken(drafts, &chosen), ["who opened mills ?"]);
    }

    #[test]
    fn a_main_point_comes_before_trivia_that_is_better_worded() {
        let mut drafts =
            vec![draft(0, GUILD, 4..5, "when ?", 0.95), draft(5, MILL, 0..1, "who ?", 0.75)];
        for (draft, wanted) in drafts.iter_mut().zip([0.1, 0.8]) {
            draft.wordings.as_mut().unwrap()[0].wanted = Some(wanted);
        }
        assert_eq!(taken(drafts, &[]), ["who ?", "when ?"]);
    }

    #[test]
    fn a_fact_without_options_or_a_good_question_becomes_a_fill_in() {
        let kinds = in_turn(&[Kind::ShortAnswer, Kind::FillIn, Kind::MultipleChoice], &[]);
        assert_eq!(kinds, [Kind::MultipleChoice, Kind::ShortAnswer, Kind::FillIn]);
        let kind = |usable| {
            let mut drafts = vec![draft(0, GUILD, 0..1, "who ?", usable)];
            take_best(&mut drafts, &[], &kinds, Bar::UNMARKED, |_| 1.0).unwrap().kind
        };
        assert_eq!([kind(0.9), kind(0.1)], [Kind::ShortAnswer, Kind::FillIn]);
    }
}
