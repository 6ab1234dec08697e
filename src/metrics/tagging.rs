//! This module scores a tagger against gold labels.

use super::Scores;
use crate::{
    corpus::conllu::Sentence,
    text::tags::{Dependency, Tag, entities},
};

#[derive(Default)]
struct Accuracy {
    right: usize,
    all: usize,
}

impl Accuracy {
    fn count(&mut self, is_right: bool) {
        self.right += usize::from(is_right);
        self.all += 1;
    }
}

/// `TaggingCounts` give the accuracy of parts of speech, attachment scores with punctuation
/// counted, and the F1 of whole entities.
#[derive(Default)]
pub struct TaggingCounts {
    pos: Accuracy,
    unlabelled: Accuracy,
    labelled: Accuracy,
    /// `entities` counts predicted and gold entities together. The share of them that have a
    /// partner is F1.
    entities: Accuracy,
}

impl TaggingCounts {
    pub fn add(&mut self, gold: &Sentence, tags: &[Tag], tree: &[Dependency]) {
        for ((word, tag), predicted) in gold.iter().zip(tags).zip(tree) {
            if let Some(pos) = word.pos {
                self.pos.count(pos == tag.pos);
            }
            if let Some(dependency) = word.dependency {
                self.unlabelled.count(dependency.head == predicted.head);
                self.labelled.count(dependency == *predicted);
            }
        }
        if let Some(gold) = gold.iter().map(|word| word.entity).collect::<Option<Vec<_>>>() {
            let gold = entities(gold);
            let predicted = entities(tags.iter().map(|tag| tag.entity));
            for entity in gold.iter().chain(&predicted) {
                self.entities.count(gold.contains(entity) && predicted.contains(entity));
            }
        }
    }

    /// Returns only the scores that the data had labels for.
    pub fn scores(&self) -> Scores {
        let accuracies = [
            ("pos", &self.pos),
            ("uas", &self.unlabelled),
            ("las", &self.labelled),
            ("entity_f1", &self.entities),
        ];
        let measured = accuracies.into_iter().filter(|(_, accuracy)| accuracy.all > 0);
        measured
            .map(|(name, accuracy)| {
                (name.into(), 100.0 * accuracy.right as f64 / accuracy.all as f64)
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::conllu::{parse, tests::table};

    #[test]
    fn scores_each_task() {
        let read = |rows| parse("file", &table(rows)).unwrap().remove(0);
        let gold = read(
            "Ada NNP 2 nsubj NER=B-PERSON; left VBD 0 root NER=O; in IN 4 case NER=O; May NNP 2 obl NER=B-DATE",
        );
        let predicted = read(
            "Ada NNP 2 obj NER=B-PERSON; left VBN 0 root NER=O; in IN 2 case NER=O; May NNP 2 obl NER=O",
        );
        let tags: Vec<_> = predicted
            .iter()
            .map(|word| Tag { pos: word.pos.unwrap(), entity: word.entity.unwrap() })
            .collect();
        let mut counts = TaggingCounts::default();
        counts.add(
            &gold,
            &tags,
            &predicted.iter().filter_map(|word| word.dependency).collect::<Vec<_>>(),
        );
        let scores = counts.scores();
        assert_eq!(
            [scores["pos"], scores["uas"], scores["las"], scores["entity_f1"].round()],
            [75.0, 75.0, 50.0, 67.0]
        );
    }
}
