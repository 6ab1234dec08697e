//! Small changes to a trained hybrid, which leave its bundle alone.
//!
//! A weight W becomes W + up · downᵀ (Hu et al. 2021), from the changes `W:up` and `W:down`.
//! The change `W:shift` is added to its last rows.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};

use super::{
    Hybrid, HybridConfig,
    decoder::{READ_WORDS, WRITTEN_WORDS},
};
use crate::{
    error::{Error, Result},
    models::{Design, bundle::Bundle, storage, vocabulary::Vocabulary},
    nn::{
        linear::project,
        tensors::indices,
        weights::{Init, Initialiser, WeightSource, Weights},
    },
    teaching::adapter::Changes,
    text::words::fold,
};

const OUTPUT_BIAS: &str = "vocabulary_mode.output.bias";
/// Only where the output layer is not the word vectors.
const OUTPUT_WEIGHT: &str = "vocabulary_mode.output.weight";

/// A hybrid whose weights are at hand.
#[derive(Clone)]
pub struct Adaptable {
    pub design: Design<HybridConfig>,
    weights: Weights,
}

impl Adaptable {
    pub fn load(bundle: &Bundle, device: &Device) -> Result<Self> {
        bundle.unpack(device).map(|(design, weights)| Self { design, weights })
    }

    pub fn device(&self) -> Device {
        self.weights[WRITTEN_WORDS].device()
    }

    pub fn build(&self) -> Result<Hybrid> {
        self.design.build(&self.weights)
    }

    pub fn can_write(&self, word: &str) -> bool {
        self.design
            .vocabulary
            .get(&fold(word))
            .is_some_and(|id| id < self.weights[WRITTEN_WORDS].dims()[0])
    }

    pub fn adapted(self, changes: Option<&Changes>) -> Result<Self> {
        let Some(changes) = changes else { return Ok(self) };
        let matrices = storage::from_text(&changes.matrices, &self.device())?;
        self.writing(&changes.words).changed(&matrices)
    }

    /// With `words` at the end of the written vocabulary. Each keeps the vector by which it was
    /// read.
    pub fn writing(mut self, words: &[String]) -> Self {
        let added: Vec<&String> = words.iter().filter(|word| !self.can_write(word)).collect();
        if added.is_empty() {
            return self;
        }
        let old = self.design.vocabulary.clone();
        let device = self.device();
        let written = self.weights[WRITTEN_WORDS].dims()[0];
        let old_ids = added.iter().map(|word| old.id(&fold(word)));
        let old_ids: Vec<usize> = old_ids.collect();
        let only_read: Vec<usize> =
            (written..old.len()).filter(|id| !old_ids.contains(id)).collect();

        let tables =
            [WRITTEN_WORDS, READ_WORDS].into_iter().filter_map(|name| self.weights.remove(name));
        let vectors = Tensor::cat(tables.collect(), 0);
        for (name, ids) in [
            (WRITTEN_WORDS, (0..written).chain(old_ids).collect()),
            (READ_WORDS, only_read.clone()),
        ] {
            if !ids.is_empty() {
                self.weights.insert(name.into(), vectors.clone().select(0, indices(ids, &device)));
            }
        }
        // As outputs, they start as copies of the rarest written word.
        for (name, axis) in [(OUTPUT_BIAS, 1), (OUTPUT_WEIGHT, 0)] {
            let ids = (0..written + added.len()).map(|id| id.min(written - 1));
            self.weights
                .entry(name.into())
                .and_modify(|old| *old = old.clone().select(axis, indices(ids, &device)));
        }
        let spellings = old.spellings();
        let config = &mut self.design.config;
        config.written_words = written + added.len();
        let spellings = spellings[..written]
            .iter()
            .chain(added)
            .chain(only_read.iter().map(|&id| &spellings[id]));
        self.design.vocabulary = Arc::new(Vocabulary::new(spellings.cloned().collect()));
        self
    }

    /// Changes that change nothing yet: of `rank` for each matrix that `is_chosen`, and shifts of
    /// each chosen bias and of the last `words` written words.
    pub fn blank_changes(
        &self,
        is_chosen: impl Fn(&str) -> bool,
        rank: usize,
        words: usize,
        seed: u64,
    ) -> Result<Weights> {
        let mut changes = Initialiser::new(seed, &self.device());
        for (name, weight) in &self.weights {
            let mut add = |part: &str, shape, init| {
                changes.matrix(&format!("{name}:{part}"), shape, init).map(drop)
            };
            match weight.dims() {
                [_, width] if name == WRITTEN_WORDS && words > 0 => {
                    add("shift", [words, width], Init::Zeros)?
                }
                _ if !is_chosen(name) => {}
                shape @ [rows, _] if rows <= rank => add("shift", shape, Init::Zeros)?,
                [outputs, inputs] => {
                    add("up", [outputs, rank], Init::Zeros)?;
                    add("down", [inputs, rank], Init::Spread((inputs as f32).sqrt().recip()))?;
                }
            }
        }
        Ok(changes.weights)
    }

    /// Gradients flow back to `changes`, if those ask for them.
    pub fn changed(&self, changes: &Weights) -> Result<Self> {
        let is_training = changes.values().any(Tensor::is_autodiff);
        let alike = |weight: &Tensor<2>| {
            if is_training { weight.clone().autodiff() } else { weight.clone() }
        };
        let mut weights: Weights =
            self.weights.iter().map(|(name, weight)| (name.clone(), alike(weight))).collect();
        for (key, change) in changes {
            let misfit = || Error::Weights(format!("the change `{key}` does not fit the model"));
            let (name, part) = key.split_once(':').ok_or_else(misfit)?;
            let weight = weights.get_mut(name).ok_or_else(misfit)?;
            let [outputs, inputs] = weight.dims();
            let [rows, columns] = change.dims();
            let difference = match (part, changes.get(&format!("{name}:down"))) {
                ("down", _) if changes.contains_key(&format!("{name}:up")) => continue,
                ("up", Some(down)) if rows == outputs && down.dims() == [inputs, columns] => {
                    project(change.clone().unsqueeze(), down).squeeze_dim(0)
                }
                ("shift", _) if [rows, columns] == [outputs, inputs] => change.clone(),
                ("shift", _) if rows < outputs && columns == inputs => Tensor::cat(
                    vec![Tensor::zeros([outputs - rows, inputs], &change.device()), change.clone()],
                    0,
                ),
                _ => return Err(misfit()),
            };
            *weight = difference + weight.clone();
        }
        Ok(Self { design: self.design.clone(), weights })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        models::testing::{tiny_hybrid, words},
        nn::{
            device::cpu,
            tensors::floats,
            testing::{assert_close, random, values},
        },
    };

    #[test]
    fn an_added_word_can_be_written_and_every_word_keeps_its_vector() {
        let mut base = Adaptable::load(&tiny_hybrid(1), &cpu()).unwrap();
        let all = base.weights[WRITTEN_WORDS].clone();
        let known = base.design.vocabulary.clone();
        let written = known.len() - 3;
        base.design.config.written_words = written;
        base.weights.insert(WRITTEN_WORDS.into(), all.clone().narrow(0, 0, written));
        base.weights.insert(READ_WORDS.into(), all.clone().narrow(0, written, 3));
        base.weights.insert(OUTPUT_BIAS.into(), random([1, written], 1));

        let only_read = &known.spellings()[written + 1];
        let wider = base.writing(&words(&format!("what {only_read} Excerpt")));
        assert!(wider.can_write(only_read) && wider.can_write("excerpt"));
        assert_eq!(wider.build().unwrap().decoder().written(), written + 2);
        let vectors = Tensor::cat(
            vec![wider.weights[WRITTEN_WORDS].clone(), wider.weights[READ_WORDS].clone()],
            0,
        );
        for (id, word) in wider.design.vocabulary.spellings().iter().enumerate() {
            assert_eq!(
                values(vectors.clone().narrow(0, id, 1)),
                values(all.clone().narrow(0, known.id(&fold(word)), 1))
            );
        }
    }

    #[test]
    fn changes_are_added_where_they_fit_and_refused_elsewhere() {
        let mut base = Adaptable::load(&tiny_hybrid(1), &cpu()).unwrap();
        base.weights.insert("w".into(), floats(vec![1.0; 6], [2, 3], &cpu()));
        let changed = |changes: &[(&str, &[f32], usize)]| {
            let matrix = |&(name, values, rows): &(&str, &[f32], usize)| {
                (name.to_string(), floats(values.into(), [rows, values.len() / rows], &cpu()))
            };
            base.changed(&changes.iter().map(matrix).collect())
                .map(|model| values(model.weights["w"].clone()))
        };
        let up = ("w:up", &[1.0, 2.0][..], 2);
        let down = ("w:down", &[1.0, 0.0, -1.0][..], 3);
        let shift = ("w:shift", &[0.5; 3][..], 1);
        assert_close(&changed(&[up, down, shift]).unwrap(), &[2.0, 1.0, 0.0, 3.5, 1.5, -0.5], 1e-6);
        for misfit in
            [up, down, ("w:shift", &[0.5; 2], 1), ("v:shift", &[0.5; 3], 1), ("w", &[0.5; 3], 1)]
        {
            assert!(changed(&[misfit]).is_err(), "{misfit:?}");
        }
    }
}
