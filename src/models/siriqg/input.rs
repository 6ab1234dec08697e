//! From words to pieces, and from a tree to what each piece may attend to.

use std::iter::successors;

use super::SiriConfig;
use crate::{
    models::{Design, generator::Prompt, hybrid::SourceIds},
    nn::bert::{Sequence, SpecialToken},
    text::words::straightened,
};

const MAX_ANSWER_PIECES: usize = 25;
/// A sequence has a `[CLS]` and two `[SEP]`s.
const SPECIAL_TOKENS: usize = 3;

pub struct Input {
    pub source: SourceIds,
    /// The sequence is `[CLS] sentence [SEP] answer [SEP]`.
    pub sequence: Sequence,
    /// Where each word's pieces begin in `sequence`, and then where the last word's end.
    pub offsets: Vec<usize>,
    /// Each word's head. A root is its own.
    heads: Vec<usize>,
}

impl Input {
    pub fn new(design: &Design<SiriConfig>, prompt: &Prompt) -> Self {
        assert_eq!(prompt.heads.len(), prompt.words.len(), "a prompt that was parsed");
        let known = &design.vocabulary.pieces;
        let encoder = &design.config.encoder;
        let tokenize = |word: &String| {
            let ids = known.tokenize(&straightened(word), encoder.cased);
            if ids.is_empty() { vec![known.special(SpecialToken::Unk)] } else { ids }
        };
        let mut words: Vec<Vec<usize>> = prompt.words.iter().map(tokenize).collect();
        // Every word needs a state, so the longest ones make room.
        while words.iter().map(Vec::len).sum::<usize>() + MAX_ANSWER_PIECES + SPECIAL_TOKENS
            > encoder.positions
        {
            words.iter_mut().max_by_key(|word| word.len()).and_then(Vec::pop);
        }
        let mut answer = words[prompt.answer.clone()].concat();
        answer.truncate(MAX_ANSWER_PIECES);
        let mut offsets = vec![1];
        words.iter().for_each(|word| offsets.push(offsets[offsets.len() - 1] + word.len()));
        let sequence = Sequence::new(known, &words.concat(), &answer);
        Self { source: design.source(prompt), sequence, offsets, heads: prompt.heads.clone() }
    }

    /// Gives 1 for each piece of the answer in the sentence, and 0 for every other piece.
    pub fn answer_marks(&self) -> Vec<usize> {
        let answer = self.offsets[self.source.answer.start]..self.offsets[self.source.answer.end];
        (0..self.sequence.ids.len()).map(|place| answer.contains(&place).into()).collect()
    }

    /// Makes equation 2's D, [pieces, pieces]. A word's pieces see that word and its ancestors, the
    /// answer's copy sees itself whole, and a special token sees only itself.
    pub fn syntax_mask(&self) -> Vec<bool> {
        let length = self.sequence.ids.len();
        let pieces_of = |word: usize| self.offsets[word]..self.offsets[word + 1];
        let mut mask: Vec<bool> =
            (0..length * length).map(|pair| pair / length == pair % length).collect();
        for word in 0..self.heads.len() {
            for seen in successors(Some(word), |&child| {
                Some(self.heads[child]).filter(|&head| head != child)
            }) {
                pieces_of(word)
                    .for_each(|piece| mask[piece * length..][pieces_of(seen)].fill(true));
            }
        }
        let copy = self.sequence.second..length - 1;
        copy.clone().for_each(|piece| mask[piece * length..][copy.clone()].fill(true));
        mask
    }
}
