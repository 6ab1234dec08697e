//! What a reading does with each of its sentences: whether it asserts it at all.
//!
//! A worksheet or a page of myths is full of false sentences that look like facts, and a question
//! from one would teach the falsehood. Each sentence gets the first status that applies, from the
//! one that rules most out to the one that rules nothing out.

use super::{
    Sentence, exercises, myths,
    scope::{Operator, scopes},
};
use crate::text::Reading;

/// A status is the stance that the reading takes to one sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Asserted,
    /// The sentence denies something, which a question must then deny too.
    Denied,
    /// The sentence tells what someone believes, claims or intends, which a question must then say
    /// too.
    Reported,
    /// The reading says that the sentence is false, or tells it only as part of a legend.
    Refuted,
    /// The sentence is set for the student to judge, answer or complete.
    Exercise,
    /// The sentence tells the student to do or suppose something.
    Instruction,
}

impl Status {
    /// Tells whether the sentence, quoted whole, is true by the reading.
    pub fn is_true(self) -> bool {
        matches!(self, Self::Asserted | Self::Denied | Self::Reported)
    }
}

pub fn statuses(reading: &Reading, sentences: &[Sentence]) -> Vec<Status> {
    let exercises = exercises::find(reading.text());
    let status = |(sentence, is_refuted): (&Sentence, bool)| {
        let span = reading.span(sentence.tokens.clone());
        let next_exercise = exercises.get(exercises.partition_point(|line| line.end <= span.start));
        let scopes = scopes(&sentence.words);
        if next_exercise.is_some_and(|line| line.overlaps(span)) {
            Status::Exercise
        } else if is_refuted {
            Status::Refuted
        } else if exercises::is_instruction(&sentence.words) {
            Status::Instruction
        } else if scopes.iter().any(|scope| scope.operator == Operator::Report) {
            Status::Reported
        } else if scopes.iter().any(|scope| scope.is_denied()) {
            Status::Denied
        } else {
            Status::Asserted
        }
    };
    sentences.iter().zip(myths::refuted(sentences)).map(status).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::Grounds, *};

    /// Each case marks with `«…»` the sentences that have `status`. No other statement may have it.
    #[track_caller]
    fn assert_marked(status: Status, cases: &[&str]) {
        let mut faults = Vec::new();
        for case in cases {
            let reading = Reading::new(case.replace(['«', '»'], ""));
            let grounds = Grounds::new(&reading);
            let marked = Vec::from_iter(case.split(['«', '»']).skip(1).step_by(2));
            let statements = reading.sentences().iter().filter(|tokens| {
                tokens.len() > 4 && reading.phrase((*tokens).clone()).ends_with('.')
            });
            let statements = Vec::from_iter(statements);
            assert!(!statements.is_empty(), "{case:?} has no statement");
            for tokens in statements {
                let sentence = reading.phrase(tokens.clone());
                let is_marked = marked.iter().any(|part| part.contains(sentence));
                if (grounds.status(tokens.start) == status) != is_marked {
                    faults.push(format!(
                        "{sentence:?} is {:?} in {case:?}",
                        grounds.status(tokens.start)
                    ));
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }

    #[test]
    fn what_a_reading_refutes_is_known_by_its_label_its_opening_or_its_sequel() {
        assert_marked(
            Status::Refuted,
            &[
                "«Myth: Humans use only 10 percent of their brains.» Fact: The whole brain is \
                 active.",
                "«MYTH #2 – Bats are blind at night.»\n\nBats see well in dim light.",
                "Myth 1\n\n«Goldfish forget within three seconds.»\n\nFact\n\nGoldfish remember \
                 for many months.",
                "«The Great Wall is visible from the Moon.» That claim is false. The wall is far \
                 too narrow.",
                "«Lightning never strikes the same place twice.» Wrong! Tall towers are struck \
                 every year.",
                "«Vikings wore horned helmets in battle.» Historians have found no evidence for \
                 this.",
                "«Sugar makes children hyperactive at parties.» Studies show that this isn't true.",
                "Ptolemy taught a mistaken model. «The Sun orbits the Earth once a day.» \
                 Copernicus later proved this model wrong.",
                "Doctors once believed in miasma. «Bad air causes cholera in cities.» We now know \
                 that germs cause it.",
                "«It is a myth that camels store water in their humps.» The humps are made of fat.",
                "«The idea that bulls hate red is false.» Bulls charge at any movement.",
                "Common misconceptions\n\n• «Heavy objects fall faster than light ones.»\n• «The \
                 Moon makes its own light.»\n\nGravity\n\nGravity pulls on every object.",
                "«Cracking your knuckles causes arthritis.» Or so many people think.",
                "According to legend, a wolf raised Romulus. «Romulus later vanished into a \
                 cloud.» Diggers have found huts.",
                "«Bad air carried the disease to each house.» John Snow overturned this idea in \
                 1854.",
                "You may have heard of taste zones. «Sweetness is felt only at the tip.» «Salt is \
                 felt at the sides.» None of this is true.",
                "Things films get wrong\n\n«Explosions are loud in space.»\n\n«Quicksand swallows \
                 people whole.»",
                "«Swallowed gum stays for seven years.» «Toads give people warts.» Old wives' \
                 tales like these live on.",
                "A paper ran a famous hoax. «Herds of bison grazed on the Moon.»",
                "«What students often say: Plants eat the soil.»\n\nWhat scientists say: Plants \
                 make their own food.",
                "«✗ A tan protects your skin.»\n\n✓ Ultraviolet rays pass through cloud.",
                "Greek myths\n\nZeus ruled the gods from Olympus. A false step would anger him.",
                "The Nile is the longest river. In fact, it crosses eleven countries.",
                "Copernicus put the Sun at the centre. Kepler then found the true orbits.",
            ],
        );
    }

    #[test]
    fn exercises_are_known_by_their_prompt_their_options_or_their_neighbours() {
        assert_marked(
            Status::Exercise,
            &[
                "True or false?\n\n1. «The human heart has six chambers.»",
                "«Mark each statement T or F.»\n\n«The Sun is a small planet.»\n\n«Mars has two \
                 small moons.»\n\nThe planets\n\nJupiter is the largest planet.",
                "1. Why do we have seasons?\n\n«A) Summer happens when the Earth is closest to \
                 the Sun.»\n\n«B) The axis of the Earth is tilted.»",
                "What makes the tides?\n«A. The wind pushes the sea.»\n«B. The Moon pulls the \
                 sea.»\n\nThe Moon orbits the Earth.",
                "3. «A train covers 60 km in an hour.» How far does it go in two?\n\n4. «A farmer \
                 has nine sheep and two cows.» «Find the total.»",
                "«Spiders have six legs and two wings.» T / F",
                "«Correct the mistake in each sentence.»\n\n• «Paris is the capital of Spain.»",
                "Question 3 of 10\n\nThe war began because\n\n• «Britain invaded the state of \
                 Virginia.»\n• «Southern states left the Union.»",
                "Thumbs up if it's right:\n\n• «Clouds are made of smoke.»",
                "The water cycle has three steps.\n\n1. The Sun warms the sea.\n\n2. The vapour \
                 cools into clouds.",
                "Soil has two parts:\n\na) Humus comes from dead plants.\n\nb) Sand comes from \
                 worn rock.",
                "In logic, every statement is either true or false.\n\nGeorge Boole founded this \
                 algebra.",
            ],
        );
    }

    #[test]
    fn an_instruction_is_told_from_a_noun_that_looks_like_its_verb() {
        assert_marked(
            Status::Instruction,
            &[
                "«Name the three states of matter.» «Suppose the Moon is made of cheese.» «Now \
                 draw a plant cell.»",
                "List prices rose in 1974. Work at the mill was hard. Design and testing take \
                 years.",
            ],
        );
    }

    #[test]
    fn a_denial_and_a_report_are_true_as_they_stand() {
        let text = "Whales are not fish at all. Sailors believed that whales were fish. Whales \
            are warm-blooded mammals.";
        assert_marked(
            Status::Denied,
            &[&text.replace("Whales are not fish at all.", "«Whales are not fish at all.»")],
        );
        assert_marked(
            Status::Reported,
            &[&text.replace("Sailors", "«Sailors").replace("were fish.", "were fish.»")],
        );
    }
}
