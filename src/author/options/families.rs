//! Wrong options from lists of terms that a syllabus sets side by side.
//!
//! A reading seldom names three more things of the key's own kind, and word vectors offer synonyms,
//! which are right. A list of siblings, such as proton, neutron and electron, gives options that
//! are both plausible and wrong. Where the whole answer is in no list, a term or a modifier within
//! it is exchanged.

use std::{cmp::Reverse, collections::HashMap, ops::Range, sync::LazyLock};

use crate::{
    author::{facts::Fact, kinds::join},
    text::{
        Reading,
        words::{capitalised, fold, is_capitalised, is_content_word},
    },
};

const MAX_TERM_WORDS: usize = 6;

static TERMS: LazyLock<Families> = LazyLock::new(|| Families::new(include_str!("terms.txt")));
static MODIFIERS: LazyLock<Families> =
    LazyLock::new(|| Families::new(include_str!("modifiers.txt")));

/// Families are looked up by the folded singular or plural of any member. A term with several
/// senses is in several.
struct Families(HashMap<String, Vec<Membership>>);

#[derive(Clone, Copy)]
struct Membership {
    /// The family is one line of its list.
    family: &'static str,
    is_plural: bool,
}

impl Families {
    /// Reads lines that have their members between bars. One with an odd plural is
    /// `singular/plural`.
    fn new(lines: &'static str) -> Self {
        let mut families = HashMap::<_, Vec<_>>::new();
        for is_plural in [false, true] {
            for line in lines.lines() {
                for member in members(line, is_plural) {
                    let membership = Membership { family: line, is_plural };
                    families.entry(member.to_lowercase()).or_default().push(membership);
                }
            }
        }
        Self(families)
    }

    /// Lists the others of the family of `phrase`, in its number. A name matches only a name. Of
    /// several families, the one with most members that the reading names has the right sense.
    fn relatives(
        &self,
        phrase: &str,
        opens_sentence: bool,
        is_named: &dyn Fn(&str) -> bool,
    ) -> Option<Vec<String>> {
        let key = phrase.split_whitespace().map(fold).collect::<Vec<_>>().join(" ");
        let families = self.0.get(&key)?.iter().filter_map(|&Membership { family, is_plural }| {
            let (own, others): (Vec<_>, Vec<_>) =
                members(family, is_plural).partition(|it| it.to_lowercase() == key);
            match (is_capitalised(&own[0]), is_capitalised(phrase)) {
                (false, true) if opens_sentence => {
                    Some(others.iter().map(|other| capitalised(other)).collect())
                }
                (listed, written) => (listed == written).then_some(others),
            }
        });
        families.min_by_key(|others: &Vec<String>| {
            Reverse(others.iter().filter(|it| is_named(it)).count())
        })
    }
}

fn members(line: &str, is_plural: bool) -> impl Iterator<Item = String> {
    line.split(" | ").map(move |member| match (member.split_once('/'), is_plural) {
        (Some((singular, plural)), _) => if is_plural { plural } else { singular }.into(),
        (None, false) => member.into(),
        (None, true) if ["s", "x", "ch", "sh"].iter().any(|end| member.ends_with(end)) => {
            format!("{member}es")
        }
        (None, true) => {
            match member.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
                Some(stem) => format!("{stem}ies"),
                None => format!("{member}s"),
            }
        }
    })
}

/// The part of an answer that a relative takes the place of.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    Term,
    Modifier,
}

impl Part {
    /// The table of options knows it by this name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Whole => "whole",
            Self::Term => "term",
            Self::Modifier => "modifier",
        }
    }
}

/// A swap is an answer with one of its parts exchanged.
pub struct Swap {
    pub text: String,
    pub part: Part,
    /// This member of the family took the part's place.
    pub relative: String,
    pub part_words: usize,
}

/// Lists the swaps for the longest part of `answer` that has a family.
pub fn swaps(reading: &Reading, answer: &Fact, is_named: &dyn Fn(&str) -> bool) -> Vec<Swap> {
    let tree = &answer.tree;
    let places = &answer.places;
    let is_content = |place: usize| places.contains(&place) && is_content_word(tree.text(place));
    let swapped = |run: Range<usize>| {
        let whole = reading.span(answer.tokens());
        let span = reading.span(tree.tokens(run.clone()));
        let follows_word = run.start > 0 && is_content(run.start - 1);
        let is_followed = is_content(run.end);
        // Part of a compound or of a name seldom has the sense that it has alone.
        let (part, families) = match (follows_word, is_followed) {
            (false, false) if places.clone().all(|at| run.contains(&at) || !is_content(at)) => {
                (Part::Whole, &TERMS)
            }
            (false, false) => (Part::Term, &TERMS),
            (_, true) if run.len() == 1 && !tree.pos(run.end).is_proper_noun() => {
                (Part::Modifier, &MODIFIERS)
            }
            _ => return None,
        };
        let text = reading.text();
        let before = &text[whole.start..span.start];
        let after = &text[span.end..whole.end];
        let relatives = families
            .relatives(span.of(text), run.start == 0, is_named)?
            .into_iter()
            .map(|relative| {
                let text =
                    if before.is_empty() { relative.clone() } else { join(before, &relative) }
                        + after;
                let text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
                Swap { text, part, relative, part_words: run.len() }
            });
        Some(relatives.collect())
    };
    let lengths = (1..=places.len().min(MAX_TERM_WORDS)).rev();
    let mut runs = lengths
        .flat_map(|length| (places.start..=places.end - length).map(move |at| at..at + length));
    runs.find_map(swapped).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::author::syntax::testing::tree;

    #[test]
    fn relatives_keep_the_number_and_a_name_matches_only_a_name() {
        let families = Families::new("nucleus/nuclei | body | patch\nTurkey | Greece");
        let relatives =
            |phrase, opens_sentence| families.relatives(phrase, opens_sentence, &|_| false);
        assert_eq!(relatives("nuclei", false).unwrap(), ["bodies", "patches"]);
        assert_eq!(relatives("Body", true).unwrap(), ["Nucleus", "Patch"]);
        assert_eq!([relatives("turkey", false), relatives("Patch", false)], [None, None]);
    }

    #[test]
    fn a_term_takes_the_family_that_the_reading_names_and_else_its_first() {
        let families = Families::new("nucleus | ribosome | vacuole\nnucleus | electron | shell");
        let relatives = |named| families.relatives("nucleus", false, &|it| it == named).unwrap();
        assert_eq!(relatives("electron"), ["electron", "shell"]);
        assert_eq!(relatives("loam"), ["ribosome", "vacuole"]);
    }

    #[test]
    fn one_part_is_exchanged_and_the_article_follows() {
        let swapped = |text: &str, rows: &str| {
            let tree = Rc::new(tree(0, rows));
            let fact = Fact { places: tree.places(), tree, is_term: false };
            Vec::from_iter(
                swaps(&Reading::new(text.into()), &fact, &|_| false)
                    .into_iter()
                    .map(|swap| swap.text),
            )
        };
        assert!(
            swapped("a proton", "a DT 2 det _; proton NN 0 root _").contains(&"an electron".into())
        );
        let coast =
            swapped("a northern qoast", "a DT 3 det _; northern JJ 3 amod _; qoast NN 0 root _");
        assert!(coast.contains(&"an eastern qoast".into()));
        assert!(
            swapped("a proton qump", "a DT 3 det _; proton NN 3 compound _; qump NN 0 root _")
                .is_empty()
        );
    }
}
