//! How much a question adds to a quiz. Worth is in log-odds, as a fact's merit is.

use super::{
    facts::Fact,
    grounds::fidelity::admits_options,
    wording::{Candidate, wh_word},
};
use crate::{
    quiz::{Kind, Origin, WRONG_OPTIONS, versions::hash},
    text::{
        Span,
        tags::Pos,
        words::{PRONOUNS, is_word, stems},
    },
};

/// A question with this chance is taken at once, and one with the next if its section has no
/// better.
pub const GOOD: f32 = 0.75;
pub const FAIR: f32 = 0.6;
/// Below this a question is marked, and below the next it is never padding.
pub const SURE: f32 = 0.4;
pub const PASSABLE: f32 = 0.15;

const CHANCE_WEIGHT: f32 = 6.0;
const OPTIONS_WEIGHT: f32 = 3.0;
const MERIT_WEIGHT: f32 = 0.5;
const REASONING_BONUS: f32 = 0.6;
/// For each question that opens with the same word, and each that the parse wrote beyond those of
/// the networks.
const SAMENESS_COST: f32 = 0.1;
const TRANSFORMED_COST: f32 = 0.5;
const SAME_SENTENCE_COST: f32 = 1.5;
/// A claim that can be made false is worth this more, for each true claim beyond the false ones.
const FALSE_CLAIM_BONUS: f32 = 1.2;
const MENTION_COST: f32 = 0.3;
/// Sentences that share so much of their content state the same.
const SAME_FACT_SHARE: f32 = 0.75;

/// A fact with its wordings and wrong options.
pub struct Draft {
    pub fact: Fact,
    pub span: Span,
    /// Best first.
    pub wordings: Vec<Candidate>,
    /// The chance of each wrong option that there may be.
    options: Vec<f32>,
    /// Whether its sentence is true by the reading. Only an answer that was asked for can be in one
    /// that is not.
    pub is_stated: bool,
    /// Whether the reading contradicts some change of its sentence.
    pub has_false_claim: bool,
    /// Whether its sentence can be made false by a "not".
    pub can_be_denied: bool,
    /// Once it is chosen.
    pub kind: Kind,
    /// Once it is chosen, whether its claim is the false one.
    pub is_false: bool,
    /// The stems of its answer, and of its sentence.
    pub answer: Vec<String>,
    sentence: Vec<String>,
}

impl Draft {
    pub fn new(fact: Fact, span: Span, wordings: Vec<Candidate>, options: Vec<f32>) -> Self {
        let words = Vec::from_iter(fact.tree.words.iter().map(|word| word.text.clone()));
        let answer = stems(&words[fact.places.clone()]);
        let sentence = stems(&words);
        Self {
            fact,
            span,
            wordings,
            options,
            is_stated: true,
            has_false_claim: false,
            can_be_denied: false,
            kind: Kind::ShortAnswer,
            is_false: false,
            answer,
            sentence,
        }
    }

    /// That it can be used as a question of `kind`.
    pub fn chance(&self, kind: Kind) -> f32 {
        let asked = self.wordings.first().map_or(0.0, |wording| wording.chance);
        match kind {
            // The letters of an abbreviation would give its option away.
            Kind::MultipleChoice
                if self.wordings.first().is_some_and(|it| it.text.contains(" stand for")) =>
            {
                0.0
            }
            Kind::MultipleChoice
                if self.wordings.first().is_some_and(|it| !admits_options(&it.asked)) =>
            {
                0.0
            }
            Kind::MultipleChoice => asked * chance_of_all(&self.options).sqrt(),
            Kind::FillIn | Kind::TrueFalse if !self.is_stated => 0.0,
            Kind::FillIn => self.chance_as_statement(),
            // A sentence that gives a good question stands alone.
            Kind::TrueFalse => {
                self.chance_as_statement()
                    * (0.6 + 0.4 * asked)
                    * if self.is_hedged() { 0.5 } else { 1.0 }
            }
            _ => asked,
        }
    }

    /// The sentence must stand alone and be short, and the gap must take a term, a name or a
    /// number.
    fn chance_as_statement(&self) -> f32 {
        let tree = &self.fact.tree;
        let head = self.fact.head();
        let leans_back = |place: usize| {
            PRONOUNS.contains(&tree.text(place))
                || matches!(tree.text(place), "however" | "thus" | "but" | "such" | "then")
        };
        let is_named = tree.entity(head).is_some() || tree.pos(head).is_proper_noun();
        let length = tree.words.iter().filter(|word| is_word(&word.text)).count();
        // A wrong parse can take a whole clause, such as "clay holds water", for a term.
        let tags = Vec::from_iter(self.fact.places.clone().map(|place| tree.pos(place)));
        let shares = [
            (
                0.1,
                tags.windows(3).any(|run| {
                    matches!(run, [Pos::Nn | Pos::Nnp, Pos::Nns | Pos::Vbz, Pos::Nn | Pos::Nns])
                }),
            ),
            (
                0.4,
                tree.places().take(4).any(leans_back)
                    || tree.words.iter().any(|word| word.text == "\""),
            ),
            (0.65, !self.fact.is_term && !is_named),
            (0.3, self.answer.len() > 3 || self.sentence.len() < self.answer.len() + 2),
            (0.97f32.powi(length.saturating_sub(25) as i32), true),
        ];
        shares.into_iter().filter(|share| share.1).map(|share| share.0).product()
    }

    /// Whether its sentence guesses or gives examples, which tells a student that it is true.
    fn is_hedged(&self) -> bool {
        let hedges = "may might could some often sometimes such including example";
        self.fact.tree.words.iter().any(|word| hedges.split(' ').any(|hedge| hedge == word.text))
    }

    fn asked(&self, kind: Kind) -> Option<&Candidate> {
        self.wordings.first().filter(|_| kind.worded_as() == Kind::ShortAnswer)
    }

    /// The content that a student sees.
    fn shown(&self, kind: Kind) -> Vec<String> {
        let mut quoted = self.sentence.clone();
        quoted.retain(|stem| kind == Kind::TrueFalse || !self.answer.contains(stem));
        self.asked(kind).map_or(quoted, |wording| stems(&wording.words))
    }

    /// What it costs to have both in one quiz; `None` if one repeats the other or gives its answer
    /// away.
    fn clash(&self, kind: Kind, other: &Self) -> Option<f32> {
        let shared = |one: &[String], other: &[String]| {
            one.iter().filter(|stem| other.contains(stem)).count()
        };
        let mine = self.shown(kind);
        let theirs = other.shown(other.kind);
        let opening = |draft: &Self, kind| {
            draft.asked(kind).and_then(|it| wh_word(&it.words).map(String::from))
        };
        let is_opened_alike = opening(self, kind) == opening(other, other.kind);
        let in_common = shared(&mine, &theirs);
        let is_same_fact = shared(&self.sentence, &other.sentence) as f32
            >= SAME_FACT_SHARE * self.sentence.len().max(other.sentence.len()) as f32;
        let mentions = shared(&other.answer, &mine) == other.answer.len()
            || shared(&self.answer, &theirs) == self.answer.len();
        let repeats = in_common == mine.len().max(theirs.len()) && is_opened_alike
            || self.answer == other.answer
            || self.span.overlaps(other.span);
        if repeats || mentions && (is_same_fact || 2 * in_common > mine.len().min(theirs.len())) {
            return None;
        }
        let costs = [
            (SAME_SENTENCE_COST, is_same_fact),
            (MENTION_COST, mentions),
            (SAMENESS_COST, is_opened_alike),
        ];
        Some(costs.into_iter().filter(|cost| cost.1).map(|cost| cost.0).sum())
    }

    /// `None` if it cannot join `chosen`.
    pub fn worth(&self, kind: Kind, chosen: &[Self]) -> Option<f32> {
        let clashes: f32 =
            chosen.iter().map(|other| self.clash(kind, other)).sum::<Option<f32>>()?;
        let is_transformed = |wording: &Candidate| wording.origin == Origin::Parse;
        let lead: i32 = chosen
            .iter()
            .filter_map(|it| it.asked(it.kind))
            .map(|it| if is_transformed(it) { 1 } else { -1 })
            .sum();
        let manner = self.asked(kind).map_or(0.0, |wording| {
            let asks_reason = matches!(wh_word(&wording.words), Some("why" | "how"))
                && self.fact.places.len() > 2;
            REASONING_BONUS * f32::from(asks_reason)
                - TRANSFORMED_COST * f32::from(is_transformed(wording)) * (lead + 1).max(0) as f32
        });
        let options = if kind == Kind::MultipleChoice {
            OPTIONS_WEIGHT * chance_of_all(&self.options)
        } else {
            0.0
        };
        let falsifiable =
            if self.has_false_claim { 1.0 } else { 0.3 * f32::from(self.can_be_denied) };
        let balance = FALSE_CLAIM_BONUS
            * f32::from(kind == Kind::TrueFalse)
            * falsifiable
            * (lead_of_true(chosen) + 1).max(0) as f32;
        Some(
            CHANCE_WEIGHT * self.chance(kind)
                + MERIT_WEIGHT * self.fact.merit
                + options
                + manner
                + balance
                - clashes,
        )
    }

    /// Whether it would be one more true claim among too many, so that a better fact should be
    /// waited for.
    pub fn adds_to_true(&self, chosen: &[Self]) -> bool {
        self.kind == Kind::TrueFalse
            && !self.has_false_claim
            && !self.can_be_denied
            && lead_of_true(chosen) >= 2
    }

    /// Whether its claim is to be a false one. Few sentences allow that, so the toss leans to the
    /// rarer key.
    pub fn toss(&self, chosen: &[Self]) -> bool {
        let toss = hash(self.sentence.iter().flat_map(|stem| stem.bytes())) % 4;
        let odds = lead_of_true(chosen) + if self.has_false_claim { 3 } else { 1 };
        (self.has_false_claim || self.can_be_denied) && (toss as i32) < odds
    }
}

/// How many more of the chosen claims are true than false.
fn lead_of_true(chosen: &[Draft]) -> i32 {
    chosen
        .iter()
        .filter(|draft| draft.kind == Kind::TrueFalse)
        .map(|draft| if draft.is_false { -1 } else { 1 })
        .sum()
}

/// That the first of some `options` are enough for multiple choice, and all good.
pub fn chance_of_all(options: &[f32]) -> f32 {
    options.get(..WRONG_OPTIONS).map_or(0.0, |shown| shown.iter().product())
}

/// Removes and returns the draft that adds most to `chosen`, as the first of `kinds` for which one
/// has the `least` chance.
pub fn take_best(
    drafts: &mut Vec<Draft>,
    chosen: &[Draft],
    kinds: &[Kind],
    least: f32,
) -> Option<Draft> {
    let (index, kind) = kinds.iter().find_map(|&kind| {
        let able = drafts.iter().enumerate().filter(|(_, draft)| draft.chance(kind) >= least);
        let worths = able.filter_map(|(index, draft)| Some((index, draft.worth(kind, chosen)?)));
        Some((worths.max_by(|left, right| left.1.total_cmp(&right.1))?.0, kind))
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
    use std::{ops::Range, rc::Rc};

    use super::*;
    use crate::author::syntax::testing::tree;

    const GUILD: &str = "Ilsa NNP 2 nsubj _; founded VBD 0 root _; guilds NNS 2 obj _; in IN 5 case _; 1604 CD 2 obl _";
    const MILL: &str = "Belmor NNP 2 nsubj _; opened VBD 0 root _; mills NNS 2 obj _; in IN 5 case _; 1604 CD 2 obl _";

    fn draft(first: usize, rows: &str, places: Range<usize>, question: &str, chance: f32) -> Draft {
        let fact = Fact { tree: Rc::new(tree(first, rows)), places, merit: 0.0, is_term: false };
        let span = Span::new(fact.tokens().start, fact.tokens().end);
        Draft::new(fact, span, vec![Candidate::of(question, chance)], Vec::new())
    }

    #[test]
    fn repeats_giveaways_and_doubtful_questions_are_never_taken() {
        let chosen = [draft(0, GUILD, 4..5, "when did ilsa found guilds ?", 0.9)];
        let mut drafts = vec![
            draft(5, MILL, 4..5, "when did belmor open mills ?", 0.9),
            draft(0, GUILD, 0..1, "who founded guilds in 1604 ?", 0.9),
            draft(10, GUILD, 2..3, "what did ilsa found ?", 0.9),
            draft(5, MILL, 0..1, "who opened mills ?", 0.5),
            draft(5, MILL, 2..3, "what did belmor open ?", 0.1),
        ];
        let taken =
            std::iter::from_fn(|| take_best(&mut drafts, &chosen, &[Kind::ShortAnswer], PASSABLE));
        assert_eq!(
            Vec::from_iter(taken.map(|draft| draft.wordings[0].text.clone())),
            ["who opened mills ?"]
        );
    }

    #[test]
    fn a_fact_without_options_or_a_good_question_becomes_a_fill_in() {
        let kinds = in_turn(&[Kind::ShortAnswer, Kind::FillIn, Kind::MultipleChoice], &[]);
        assert_eq!(kinds, [Kind::MultipleChoice, Kind::ShortAnswer, Kind::FillIn]);
        let kind = |chance| {
            take_best(&mut vec![draft(0, GUILD, 0..1, "who ?", chance)], &[], &kinds, GOOD)
                .unwrap()
                .kind
        };
        assert_eq!([kind(0.9), kind(0.1)], [Kind::ShortAnswer, Kind::FillIn]);
    }
}
