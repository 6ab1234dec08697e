//! What to ask about: entities, noun phrases and causes, each with a rough merit.

use std::ops::Range;

use crate::text::{
    tags::{Dependency, Tag, entities},
    words::{PRONOUNS, fold, is_content_word, is_word},
};

const MAX_PHRASE_WORDS: usize = 8;
const MAX_CAUSE_WORDS: usize = 14;

/// A sentence's answers, as ranges of its words with their merits.
pub fn propose(words: &[&str], tags: &[Tag], tree: &[Dependency]) -> Vec<(Range<usize>, f32)> {
    Sentence { words: words.iter().map(|word| fold(word)).collect(), tags, tree }.answers()
}

struct Sentence<'a> {
    /// Folded.
    words: Vec<String>,
    tags: &'a [Tag],
    tree: &'a [Dependency],
}

impl Sentence<'_> {
    /// Best first, and none overlapping a better one. A heading, which has no verb, has none.
    fn answers(&self) -> Vec<(Range<usize>, f32)> {
        let is_clause =
            self.tags.iter().any(|tag| tag.pos.is_finite_verb()) || self.words.iter().any(|word| word == ".");
        if !is_clause {
            return Vec::new();
        }
        let phrases = (0..self.words.len()).filter_map(|word| self.noun_phrase(word).or_else(|| self.cause(word)));
        let mut all: Vec<_> =
            self.named_entities().chain(phrases).map(|(words, merit)| (self.trim(words), merit)).collect();
        all.retain(|(words, _)| self.is_answerable(words.clone()));
        all.sort_by(|left, right| right.1.total_cmp(&left.1));
        let mut kept: Vec<(Range<usize>, f32)> = Vec::new();
        for (words, merit) in all {
            if kept.iter().all(|(other, _)| other.end <= words.start || words.end <= other.start) {
                kept.push((words, merit));
            }
        }
        kept
    }

    fn relation(&self, word: usize) -> &'static str {
        self.tree[word].relation.name()
    }

    fn children(&self, head: usize) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(move |&word| word != head && self.tree[word].head == head)
    }

    fn subtree(&self, head: usize) -> Range<usize> {
        self.children(head).map(|child| self.subtree(child)).fold(head..head + 1, join)
    }

    fn has_child(&self, head: usize, relation: &str, words: &[&str]) -> bool {
        self.children(head).any(|child| {
            self.relation(child) == relation && (words.is_empty() || words.contains(&self.words[child].as_str()))
        })
    }

    fn named_entities(&self) -> impl Iterator<Item = (Range<usize>, f32)> {
        entities(self.tags.iter().map(|tag| tag.entity)).into_iter().filter_map(|(mut words, entity)| {
            let has_number = words.clone().any(|word| self.tags[word].pos.name() == "CD" && self.words[word] != "one");
            let merit = match entity.name() {
                "ORDINAL" => return None,
                "CARDINAL" | "DATE" | "TIME"
                    if !has_number && !words.clone().any(|word| self.tags[word].pos.is_proper_noun()) =>
                {
                    return None;
                }
                "DATE" | "MONEY" | "PERCENT" | "QUANTITY" => 0.3,
                "NORP" | "LANGUAGE" => 0.0,
                _ => 0.2,
            };
            if words.start > 0 && self.tags[words.start - 1].pos.name() == "$" {
                words.start -= 1;
            }
            // "Orvale" in "the Orvale co-op" is half of a name.
            let modifies = words.clone().any(|word| {
                !words.contains(&self.tree[word].head) && matches!(self.relation(word), "compound" | "amod" | "flat")
            });
            Some((words, if modifies { merit - 0.45 } else { merit }))
        })
    }

    fn noun_phrase(&self, head: usize) -> Option<(Range<usize>, f32)> {
        let is_term = matches!(self.words[self.tree[head].head].as_str(), "called" | "known" | "named" | "termed");
        let merit = match self.relation(head) {
            _ if !self.tags[head].pos.is_noun() => return None,
            "xcomp" | "obj" | "obl" if is_term => 0.3,
            "nsubj" if self.has_child(self.tree[head].head, "cop", &[]) => 0.05,
            // The model is surest when it only swaps the subject for "who", but a plain subject is seldom the point.
            "nsubj" | "nsubj:pass" if !self.tags[head].pos.is_proper_noun() => -0.2,
            "nsubj" | "nsubj:pass" | "obj" | "obl:agent" => 0.05,
            "obl" | "appos" | "xcomp" => -0.05,
            _ if self.has_child(head, "cop", &[]) => -0.05,
            "nmod" if !self.has_child(head, "case", &["of"]) => -0.15,
            _ => return None,
        };
        let is_part = |&child: &usize| match self.relation(child) {
            "det" | "amod" | "compound" | "nummod" | "nmod:poss" | "flat" => true,
            "nmod" => child > head && self.has_child(child, "case", &["of"]),
            "conj" => self.tags[child].pos.is_noun() && !self.has_child(child, "nsubj", &[]),
            _ => false,
        };
        let words = self.children(head).filter(is_part).map(|child| self.subtree(child)).fold(head..head + 1, join);
        (words.len() <= MAX_PHRASE_WORDS).then_some((words, merit))
    }

    fn cause(&self, head: usize) -> Option<(Range<usize>, f32)> {
        let words = self.trim(self.subtree(head));
        let is_cause = self.relation(head) == "advcl" && self.has_child(head, "mark", &["because"]);
        (is_cause && words.len() <= MAX_CAUSE_WORDS).then_some((words, 0.3))
    }

    fn trim(&self, mut words: Range<usize>) -> Range<usize> {
        let is_edge = |word: usize, symbol: &str| {
            (is_word(&self.words[word]) && self.words[word] != "'s")
                || self.words[word] == symbol
                || self.tags[word].pos.name() == "$"
        };
        while !words.is_empty() && !is_edge(words.start, "") {
            words.start += 1;
        }
        while !words.is_empty() && !is_edge(words.end - 1, "%") {
            words.end -= 1;
        }
        words
    }

    /// It says something of its own, and is not cut inside brackets.
    fn is_answerable(&self, words: Range<usize>) -> bool {
        let words = &self.words[words];
        let count = |mark: &str| words.iter().filter(|word| *word == mark).count();
        words.iter().any(|word| is_content_word(word))
            && !PRONOUNS.contains(&words[0].as_str())
            && words[0] != "no"
            && count("(") == count(")")
            && count("\"") % 2 == 0
    }
}

fn join(left: Range<usize>, right: Range<usize>) -> Range<usize> {
    left.start.min(right.start)..left.end.max(right.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        corpus::conllu::{Word, parse, tests::table},
        text::tags::EntityTag,
    };

    fn answers(rows: &str) -> Vec<String> {
        let words = parse("file", &table(rows)).unwrap().remove(0);
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        let tag = |word: &Word| Tag { pos: word.pos.unwrap(), entity: word.entity.unwrap_or(EntityTag::Outside) };
        let (tags, tree): (Vec<_>, Vec<_>) = words.iter().map(|word| (tag(word), word.dependency.unwrap())).unzip();
        propose(&texts, &tags, &tree).into_iter().map(|(words, _)| texts[words].join(" ").to_lowercase()).collect()
    }

    #[test]
    fn proposes_whole_phrases_and_prices_with_their_sign() {
        let rows = "The DT 3 det _; Orvale NNP 3 compound NER=B-GPE; Mill NNP 4 nsubj _; paid VBD 0 root _; $ $ 4 obj _; \
                    9 CD 5 nummod NER=B-MONEY; for IN 8 case _; bags NNS 4 obl _; of IN 10 case _; rye NN 8 nmod _";
        assert_eq!(answers(rows), ["$ 9", "the orvale mill", "bags of rye"]);
    }

    #[test]
    fn proposes_causes_but_neither_pronouns_nor_headings() {
        let rows = "Its PRP$ 2 nmod:poss _; dam NN 3 nsubj _; broke VBD 0 root _; because IN 6 mark _; rain NN 6 nsubj _; fell VBD 3 advcl _";
        assert_eq!(answers(rows), ["because rain fell"]);
        assert!(answers("Tarn NNP 0 root NER=B-GPE; and CC 3 cc _; Belmor NNP 1 conj NER=B-GPE").is_empty());
    }
}
