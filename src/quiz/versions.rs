//! This module derives versions of a quiz for neighbours in a classroom. Each depends on the
//! questions' ids alone, never on their texts, so an edit moves nothing. Printed keys rely on this
//! file: no result of it may ever change.

use super::{FALSE, Kind, Question, TRUE};

/// A `Choice` is an option as a student sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice<'a> {
    pub text: &'a str,
    pub is_right: bool,
}

/// Returns A, B, C and so on, for versions and options.
pub fn letter(index: usize) -> char {
    ('A'..='Z').cycle().nth(index).expect("an endless cycle")
}

/// Hashes by FNV-1a with MurmurHash3's finaliser.
pub fn hash(bytes: impl IntoIterator<Item = u8>) -> u32 {
    let hash = bytes
        .into_iter()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    let hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    hash ^ hash >> 16
}

fn rank(id: u32, salt: usize) -> u32 {
    hash([id, salt as u32].into_iter().flat_map(u32::to_le_bytes))
}

/// Returns the indices of `questions` in each of `count` versions. The first has the teacher's
/// order, and each other leaves as few questions as it can where an earlier one has them.
pub fn orders(questions: &[Question], count: usize) -> Vec<Vec<usize>> {
    const TRIES: usize = 64;
    let mut orders = vec![Vec::from_iter(0..questions.len())];
    for version in 1..count {
        let shuffled = |attempt: usize| {
            let mut order = orders[0].clone();
            order.sort_by_cached_key(|&index| rank(questions[index].id, version * TRIES + attempt));
            order
        };
        // The least of these wins: an order that is new, then one that leaves the fewest questions
        // where any earlier version has them, then where the last one does.
        let repetition = |order: &Vec<usize>| {
            let shared = |earlier: &Vec<usize>| {
                earlier.iter().zip(order).filter(|(one, other)| one == other).count()
            };
            (
                orders.contains(order),
                orders.iter().map(shared).sum::<usize>(),
                shared(&orders[version - 1]),
            )
        };
        orders.push((0..TRIES).map(shuffled).min_by_key(repetition).expect("at least one try"));
    }
    orders
}

impl Question {
    /// Returns what there is to choose from in a version, if anything. The right option has another
    /// letter in each.
    pub fn options(&self, version: usize) -> Vec<Choice<'_>> {
        match self.kind {
            Kind::TrueFalse => {
                [TRUE, FALSE].map(|text| Choice { text, is_right: text == self.answer }).into()
            }
            Kind::MultipleChoice => {
                let (before, after) =
                    self.distractors.split_at(self.answer_slot.min(self.distractors.len()));
                let texts = before.iter().chain([&self.answer]).chain(after).enumerate();
                let right = before.len();
                let mut slots: Vec<_> = texts
                    .filter(|(slot, text)| *slot == right || !text.trim().is_empty())
                    .collect();
                slots.sort_by_key(|&(slot, _)| rank(self.id, slot));
                let turns = version % slots.len();
                slots.rotate_left(turns);
                slots
                    .into_iter()
                    .map(|(slot, text)| Choice { text, is_right: slot == right })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns the answer as a version's key gives it.
    pub fn key(&self, version: usize) -> String {
        match self.options(version).iter().position(|option| option.is_right) {
            Some(place) if self.kind == Kind::MultipleChoice => {
                format!("{}. {}", letter(place), self.answer)
            }
            _ => self.answer.clone(),
        }
    }

    /// Returns the other answers that count, where an answer is typed or written.
    pub fn variants(&self) -> Vec<&str> {
        let applies = self.kind.is_typed();
        self.accepted
            .iter()
            .map(|variant| variant.trim())
            .filter(|variant| applies && !variant.is_empty())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{super::testing, *};

    fn choice(id: u32) -> Question {
        let distractors = ["b", "c", "d"].map(String::from).into();
        Question { id, answer: "a".into(), distractors, ..Question::new(Kind::MultipleChoice) }
    }

    #[test]
    fn versions_are_the_same_in_every_release() {
        assert_eq!(
            orders(&[1, 2, 3, 4, 5].map(choice), 3),
            [[0, 1, 2, 3, 4], [2, 0, 1, 4, 3], [3, 4, 0, 1, 2]]
        );
        assert_eq!(
            [0, 1, 2, 3].map(|version| choice(7).key(version)),
            ["B. a", "A. a", "D. a", "C. a"]
        );
    }

    #[test]
    fn versions_differ_even_with_few_questions() {
        let questions = testing::quiz().questions;
        let orders = super::orders(&questions, 4);
        assert!((1..4).all(|version| !orders[..version].contains(&orders[version])), "{orders:?}");
        assert_eq!(super::orders(&questions[..2], 4), [[0, 1], [1, 0], [0, 1], [1, 0]]);
        assert_eq!(super::orders(&[], 2), [[0; 0]; 2]);
    }

    #[test]
    fn editing_an_option_moves_nothing() {
        let before = choice(9);
        let mut after = choice(9);
        after.distractors[1] = "edited".into();
        for version in 0..4 {
            let texts = |question: &Question| {
                question.options(version).iter().map(|it| it.text).collect::<String>()
            };
            assert_eq!(
                (texts(&before).replace('c', "edited"), before.key(version)),
                (texts(&after), after.key(version))
            );
        }
    }

    #[test]
    fn making_another_option_right_moves_only_the_key() {
        let mut question = choice(9);
        let texts =
            |question: &Question| question.options(1).iter().map(|it| it.text).collect::<String>();
        let printed = texts(&question);
        for (index, answer) in [(1, "c"), (2, "d"), (0, "a")] {
            question.make_right(index);
            let key = format!("{}. {answer}", letter(printed.find(answer).unwrap()));
            assert_eq!((texts(&question), question.key(1)), (printed.clone(), key));
        }
    }

    #[test]
    fn the_right_option_favours_no_letter() {
        let mut counts = [0; 4];
        for id in 1..=1000 {
            counts[choice(id).options(0).iter().position(|option| option.is_right).unwrap()] += 1;
        }
        assert!(counts.iter().all(|count| (200..300).contains(count)), "{counts:?}");
    }
}
