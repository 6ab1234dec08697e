//! The paper's equations once more: one example at a time, in 64-bit loops over words, sharing no
//! code with the model.

use std::collections::BTreeMap;

use crate::{
    models::{
        Design,
        generator::Prompt,
        hybrid::{HybridConfig, Start, Variant},
    },
    nn::{testing::values, weights::Weights},
};

type Vector = Vec<f64>;

pub struct Oracle<'a> {
    pub design: &'a Design<HybridConfig>,
    pub matrices: BTreeMap<String, Vec<Vector>>,
}

fn softmax(scores: &[f64]) -> Vector {
    let total: f64 = scores.iter().map(|score| score.exp()).sum();
    scores.iter().map(|score| score.exp() / total).collect()
}

fn plus(left: &[f64], right: &[f64]) -> Vector {
    assert_eq!(left.len(), right.len());
    left.iter().zip(right).map(|(left, right)| left + right).collect()
}

fn tanh(vector: Vector) -> Vector {
    vector.into_iter().map(f64::tanh).collect()
}

impl<'a> Oracle<'a> {
    pub fn new(design: &'a Design<HybridConfig>, weights: &Weights) -> Self {
        let rows = |matrix: &burn::tensor::Tensor<2>| {
            values(matrix.clone())
                .chunks(matrix.dims()[1])
                .map(|row| row.iter().map(|&value| value.into()).collect())
                .collect()
        };
        Self {
            design,
            matrices: weights.iter().map(|(name, matrix)| (name.clone(), rows(matrix))).collect(),
        }
    }

    fn times(&self, name: &str, input: &[f64]) -> Vector {
        assert_eq!(self.matrices[name][0].len(), input.len(), "{name}");
        self.matrices[name]
            .iter()
            .map(|row| row.iter().zip(input).map(|(weight, value)| weight * value).sum())
            .collect()
    }

    fn layer(&self, name: &str, input: &[f64]) -> Vector {
        plus(
            &self.times(&format!("{name}.weight"), input),
            &self.matrices[&format!("{name}.bias")][0],
        )
    }

    fn maxout(&self, name: &str, input: &[f64]) -> Vector {
        let pieces = self.layer(name, input);
        (0..pieces.len() / 2)
            .map(|unit| pieces[unit].max(pieces[unit + pieces.len() / 2]))
            .collect()
    }

    /// Returns the new state.
    fn lstm(&self, name: &str, input: &[f64], carried: &[f64], cell: &mut [f64]) -> Vector {
        let gates = plus(
            &self.layer(&format!("{name}.input"), input),
            &self.times(&format!("{name}.recurrent"), carried),
        );
        let units = cell.len();
        let gate = |index: usize, unit: usize| 1.0 / (1.0 + (-gates[index * units + unit]).exp());
        let update = |(unit, cell): (usize, &mut f64)| {
            *cell = gate(1, unit) * *cell + gate(0, unit) * gates[3 * units + unit].tanh();
            gate(2, unit) * cell.tanh()
        };
        cell.iter_mut().enumerate().map(update).collect()
    }

    fn word_vector(&self, word: &str) -> Vector {
        let id = self
            .design
            .vocabulary
            .spellings()
            .iter()
            .position(|known| known.to_lowercase() == word)
            .unwrap_or(1);
        self.matrices["words.written"]
            .iter()
            .chain(self.matrices.get("words.read").into_iter().flatten())
            .nth(id)
            .unwrap()
            .clone()
    }

    /// Equation 1.
    fn encode(&self, prompt: &Prompt) -> Vec<Vector> {
        let config = &self.design.config;
        let input = |at: usize| {
            let word = &prompt.words[at];
            let tag = prompt.tags[at];
            let mut input = self.word_vector(&word.to_lowercase());
            if config.variant != Variant::PointerGenerator {
                let bio = if at == prompt.answer.start {
                    2
                } else {
                    usize::from(prompt.answer.contains(&at))
                };
                input.extend(&self.matrices["features.answer"][bio]);
                input.extend(&self.matrices["features.pos"][tag.pos.index()]);
                input.extend(
                    &self.matrices["features.entity"]
                        [tag.entity.entity().map_or(0, |entity| entity.index() + 1)],
                );
                if config.case_feature {
                    input.extend(
                        &self.matrices["features.case"][usize::from(*word != word.to_lowercase())],
                    );
                }
            }
            input
        };
        let mut states = vec![Vector::new(); prompt.words.len()];
        let places: Vec<usize> = (0..states.len()).collect();
        for (name, places) in [
            ("encoder.rightward", places.clone()),
            ("encoder.leftward", places.into_iter().rev().collect()),
        ] {
            let mut state = vec![0.0; config.hidden_size / 2];
            let mut cell = vec![0.0; config.hidden_size / 2];
            for at in places {
                state = self.lstm(name, &input(at), &state, &mut cell);
                states[at].extend(&state);
            }
        }
        states
    }

    /// Equations 3 to 5, or 12 and 13: the weights and the context.
    fn attend(
        &self,
        position_aware: bool,
        prompt: &Prompt,
        states: &[Vector],
        query: &[f64],
    ) -> (Vector, Vector) {
        let name = if position_aware { "position_attention" } else { "plain_attention" };
        let score = |at: usize| {
            let mut key = states[at].clone();
            if position_aware {
                let distance =
                    prompt.answer.clone().map(|inside| inside.abs_diff(at)).min().unwrap();
                key.extend(&self.matrices["distances"][distance.min(80)]);
            }
            let sum = plus(
                &self.layer(&format!("{name}.key"), &key),
                &self.times(&format!("{name}.query"), query),
            );
            self.times(&format!("{name}.score"), &tanh(sum))[0]
        };
        let weights = softmax(&(0..states.len()).map(score).collect::<Vector>());
        let context = (0..query.len())
            .map(|unit| {
                weights.iter().zip(states).map(|(weight, state)| weight * state[unit]).sum()
            })
            .collect();
        (weights, context)
    }

    /// The log-probability of each word of a lower-case question, and of its end.
    pub fn log_likelihood(&self, prompt: &Prompt, question: &[String]) -> Vector {
        let config = &self.design.config;
        let states = self.encode(prompt);
        let half = config.hidden_size / 2;
        let answer = &states[prompt.answer.start];
        let summary = match config.start {
            Start::Answer => answer.clone(),
            Start::FinalStates => [&states[states.len() - 1][..half], &states[0][half..]].concat(),
        };
        let copies_by_position = matches!(config.variant, Variant::PositionAware | Variant::Hybrid);
        let feeds_by_position = config.variant == Variant::PositionAware
            || (copies_by_position && config.feed_position_context);

        let mut state = tanh(self.layer("bridge", &summary));
        let mut cell = vec![0.0; 2 * half];
        let mut context = vec![0.0; 2 * half];
        let mut previous = "<s>";
        let mut results = Vector::new();
        for word in question.iter().map(String::as_str).chain(["</s>"]) {
            let input = self.word_vector(previous);
            state = self.lstm("decoder", &input, &[state, context].concat(), &mut cell);
            context = self.attend(feeds_by_position, prompt, &states, &state).1;
            let switch = softmax(&self.layer("switch", &[&context[..], &state, &input].concat()));

            let (copy, copy_context) = self.attend(copies_by_position, prompt, &states, &state);
            let hidden =
                self.maxout("vocabulary_mode.hidden", &[&state[..], &copy_context].concat());
            let vocabulary = softmax(&if config.tied_output {
                let scaled: Vector = hidden.iter().map(|value| value / 4.0).collect();
                plus(
                    &self.times("words.written", &scaled),
                    &self.matrices["vocabulary_mode.output.bias"][0],
                )
            } else {
                self.layer("vocabulary_mode.output", &hidden)
            });

            let copied: f64 = copy
                .iter()
                .zip(&prompt.words)
                .filter(|(_, other)| other.to_lowercase() == word)
                .map(|(weight, _)| weight)
                .sum();
            let id = self.design.vocabulary.spellings()[..vocabulary.len()]
                .iter()
                .position(|known| known.to_lowercase() == word);
            let unknown = if copied == 0.0 { vocabulary[1] } else { 0.0 };
            let mut probability =
                switch[0] * id.map_or(unknown, |id| vocabulary[id]) + switch[1] * copied;
            if let (Variant::AnswerFocused | Variant::Hybrid, Some(id @ 4..24)) =
                (config.variant, id)
            {
                let plain_context = self.attend(false, prompt, &states, &state).1;
                let hidden = self.maxout(
                    "question_mode.hidden",
                    &[&answer[..], &state, &plain_context].concat(),
                );
                probability +=
                    switch[2] * softmax(&self.layer("question_mode.output", &hidden))[id - 4];
            }
            results.push(probability.ln());
            previous = word;
        }
        results
    }
}
