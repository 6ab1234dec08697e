//! Small changes to a trained hybrid, which leave its bundle alone.
//!
//! A weight W becomes W + up · downᵀ (LoRA, Hu et al. 2021), from the changes `W:up` and `W:down`.
//! The change `W:shift` is added to its last rows.
//!
//! To write questions, an [`Adaptable`] keeps each W in 8 bits with its low-rank change beside it.
//! To learn the changes, a [`Trainable`] adds them to floats, through which gradients can flow.

use std::{collections::BTreeMap, sync::Arc};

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
        stored::{LowRank, StoredMatrix, StoredWeights},
        weights::{Init, Initialiser, WeightSource, Weights},
    },
    teaching::adapter::Changes,
    text::words::fold,
};

const OUTPUT_BIAS: &str = "vocabulary_mode.output.bias";
/// A model has this weight only if its output layer is not tied to the word vectors.
const OUTPUT_WEIGHT: &str = "vocabulary_mode.output.weight";

/// A hybrid that is not built yet, so that its stored weights can still be changed.
#[derive(Clone)]
pub struct Adaptable {
    pub design: Design<HybridConfig>,
    weights: StoredWeights,
}

impl Adaptable {
    pub fn load(bundle: &Bundle, device: &Device) -> Result<Self> {
        bundle.view(device).map(|(design, weights)| Self { design, weights })
    }

    pub fn build(&self) -> Result<Hybrid> {
        self.design.build(&self.weights)
    }

    /// Counts the words that the model can generate.
    fn written(&self) -> usize {
        self.weights.matrices[WRITTEN_WORDS].dims()[0]
    }

    pub fn can_write(&self, word: &str) -> bool {
        self.design.vocabulary.get(&fold(word)).is_some_and(|id| id < self.written())
    }

    /// Applies an adapter's `changes`, if there are any.
    pub fn adapted(self, changes: Option<&Changes>) -> Result<Self> {
        let Some(changes) = changes else { return Ok(self) };
        let matrices = storage::matrices_from_text(&changes.matrices)?;
        self.writing(&changes.words).changed(&matrices)
    }

    fn changed(mut self, changes: &BTreeMap<String, StoredMatrix>) -> Result<Self> {
        let matrices = &mut self.weights.matrices;
        for (name, change) in checked(changes, matrices, StoredMatrix::dims)? {
            let weight = matrices.remove(name).expect("a name that was checked");
            let changed = match change {
                Change::LowRank { up, down } => weight.with_low_rank(LowRank {
                    rank: up.dims()[1],
                    up: up.clone().into_floats(),
                    down: down.clone().into_floats(),
                }),
                Change::Shift(shift) => {
                    let shape = weight.dims();
                    let mut values = weight.into_floats();
                    let shift = shift.clone().into_floats();
                    for (value, shift) in values.iter_mut().rev().zip(shift.iter().rev()) {
                        *value += shift;
                    }
                    StoredMatrix::of_floats(values, shape)
                }
            };
            matrices.insert(name.into(), changed);
        }
        Ok(self)
    }

    /// Adds `words` at the end of the written vocabulary. Each keeps the vector by which it was
    /// read.
    pub fn writing(mut self, words: &[String]) -> Self {
        let added: Vec<&String> = words.iter().filter(|word| !self.can_write(word)).collect();
        if added.is_empty() {
            return self;
        }
        let old = self.design.vocabulary.clone();
        let written = self.written();
        let outputs = written + added.len();
        let added_ids = Vec::from_iter(added.iter().map(|word| old.id(&fold(word))));
        let read_ids = Vec::from_iter((written..old.len()).filter(|id| !added_ids.contains(id)));
        let written_ids = Vec::from_iter((0..written).chain(added_ids));

        let matrices = &mut self.weights.matrices;
        let names = [WRITTEN_WORDS, READ_WORDS];
        // A model that writes all its words has no second table, whatever else its file holds.
        let used = if written < old.len() { &names[..] } else { &names[..1] };
        let tables = Vec::from_iter(used.iter().filter_map(|name| matrices.remove(*name)));
        for (name, ids) in names.into_iter().zip([&written_ids, &read_ids]) {
            if !ids.is_empty() {
                matrices.insert(name.into(), StoredMatrix::gather(&tables, ids));
            }
        }
        // As outputs, the added words start as copies of the rarest written word.
        let copied = Vec::from_iter((0..outputs).map(|id| id.min(written - 1)));
        if let Some(bias) = matrices.get_mut(OUTPUT_BIAS) {
            let values = bias.clone().into_floats();
            let values = copied.iter().map(|&id| values[id]).collect();
            *bias = StoredMatrix::of_floats(values, [1, outputs]);
        }
        let is_tied = self.design.config.tied_output;
        if let Some(weight) = matrices.get_mut(OUTPUT_WEIGHT).filter(|_| !is_tied) {
            *weight = StoredMatrix::gather(std::slice::from_ref(weight), &copied);
        }

        let spellings = old.spellings();
        let only_read = read_ids.iter().map(|&id| &spellings[id]);
        let spellings = spellings[..written].iter().chain(added).chain(only_read);
        self.design.config.written_words = outputs;
        self.design.vocabulary = Arc::new(Vocabulary::new(spellings.cloned().collect()));
        self
    }

    /// Makes changes that change nothing yet: one of `rank` for each matrix that `is_chosen`, and
    /// shifts of each chosen bias and of the last `words` written words.
    pub fn blank_changes(
        &self,
        is_chosen: impl Fn(&str) -> bool,
        rank: usize,
        words: usize,
        seed: u64,
    ) -> Result<Weights> {
        let mut changes = Initialiser::new(seed, &self.weights.device);
        for (name, weight) in &self.weights.matrices {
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

    /// Expands the weights to floats, for training an adapter.
    pub fn into_trainable(self) -> Trainable {
        Trainable { design: self.design, weights: self.weights.into_tensors() }
    }
}

/// A hybrid as floats, which stay fixed while changes to them are learned.
pub struct Trainable {
    design: Design<HybridConfig>,
    weights: Weights,
}

impl Trainable {
    /// Builds the model with `changes` added. Gradients flow back to those that ask for them.
    pub fn build(&self, changes: &Weights) -> Result<Hybrid> {
        self.design.build(&self.changed(changes)?)
    }

    fn changed(&self, changes: &Weights) -> Result<Weights> {
        let mut weights = self.weights.clone();
        if changes.values().any(Tensor::is_autodiff) {
            weights.values_mut().for_each(|weight| *weight = weight.clone().autodiff());
        }
        for (name, change) in checked(changes, &self.weights, Tensor::dims)? {
            let weight = weights.get_mut(name).expect("a name that was checked");
            let [outputs, inputs] = weight.dims();
            let difference = match change {
                Change::LowRank { up, down } => {
                    project(up.clone().unsqueeze(), down).squeeze_dim(0)
                }
                Change::Shift(shift) if shift.dims()[0] == outputs => shift.clone(),
                Change::Shift(shift) => {
                    let above = Tensor::zeros([outputs - shift.dims()[0], inputs], &shift.device());
                    Tensor::cat(vec![above, shift.clone()], 0)
                }
            };
            *weight = difference + weight.clone();
        }
        Ok(weights)
    }
}

/// A change to a weight [outputs, inputs].
enum Change<'a, M> {
    /// `up` is [outputs, rank], and `down` is [inputs, rank].
    LowRank { up: &'a M, down: &'a M },
    /// The matrix [at most outputs, inputs] is added to the last rows.
    Shift(&'a M),
}

/// Pairs each of `changes` with the name of its weight, and refuses any that fits none of
/// `weights`.
fn checked<'a, M>(
    changes: &'a BTreeMap<String, M>,
    weights: &BTreeMap<String, M>,
    dims: impl Fn(&M) -> [usize; 2],
) -> Result<Vec<(&'a str, Change<'a, M>)>> {
    let mut fitting = Vec::new();
    for (key, matrix) in changes {
        let misfit = || Error::Weights(format!("the change `{key}` does not fit the model"));
        let (name, part) = key.split_once(':').ok_or_else(misfit)?;
        let [outputs, inputs] = dims(weights.get(name).ok_or_else(misfit)?);
        let [rows, columns] = dims(matrix);
        let change = match (part, changes.get(&format!("{name}:down"))) {
            ("down", _) if changes.contains_key(&format!("{name}:up")) => continue,
            ("up", Some(down)) if rows == outputs && dims(down) == [inputs, columns] => {
                Change::LowRank { up: matrix, down }
            }
            ("shift", _) if rows <= outputs && columns == inputs => Change::Shift(matrix),
            _ => return Err(misfit()),
        };
        fitting.push((name, change));
    }
    Ok(fitting)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        models::testing::{tiny_hybrid, words},
        nn::{
            device::cpu,
            testing::{assert_close, values},
        },
    };

    fn matrix(values: &[f32], rows: usize) -> StoredMatrix {
        StoredMatrix::of_floats(values.into(), [rows, values.len() / rows])
    }

    #[test]
    fn an_added_word_can_be_written_and_every_word_keeps_its_vector() {
        let mut base = Adaptable::load(&tiny_hybrid(1), &cpu()).unwrap();
        let known = base.design.vocabulary.clone();
        let written = known.len() - 3;
        let width = base.design.config.word_size;
        base.design.config.written_words = written;
        let matrices = &mut base.weights.matrices;
        let all = matrices[WRITTEN_WORDS].clone().into_floats();
        matrices.insert(WRITTEN_WORDS.into(), matrix(&all[..written * width], written));
        matrices.insert(READ_WORDS.into(), matrix(&all[written * width..], 3));
        matrices.insert(OUTPUT_BIAS.into(), matrix(&all[..written], 1));

        let only_read = &known.spellings()[written + 1];
        let wider = base.writing(&words(&format!("what {only_read} Excerpt")));
        assert!(wider.can_write(only_read) && wider.can_write("excerpt"));
        assert_eq!(wider.build().unwrap().decoder().written(), written + 2);
        let table = |name: &str| wider.weights.matrices[name].clone().into_floats();
        let vector = |word: &String| &all[known.id(&fold(word)) * width..][..width];
        let expected = Vec::from_iter(wider.design.vocabulary.spellings().iter().map(vector));
        assert_eq!([table(WRITTEN_WORDS), table(READ_WORDS)].concat(), expected.concat());
    }

    #[test]
    fn writing_and_training_add_the_same_changes_and_refuse_those_that_do_not_fit() {
        let mut base = Adaptable::load(&tiny_hybrid(1), &cpu()).unwrap();
        base.weights.matrices.insert("w".into(), matrix(&[1.0; 6], 2));
        let changed = |changes: &[(&str, &[f32], usize)]| {
            let entry = |&(name, values, rows): &(&str, &[f32], usize)| {
                (name.to_string(), matrix(values, rows))
            };
            let changes =
                StoredWeights { matrices: changes.iter().map(entry).collect(), device: cpu() };
            let stored = base.clone().changed(&changes.matrices);
            let trained = base.clone().into_trainable().changed(&changes.into_tensors());
            [
                stored.map(|model| model.weights.matrices["w"].clone().into_floats()),
                trained.map(|weights| values(weights["w"].clone())),
            ]
        };
        let up = ("w:up", &[1.0, 2.0][..], 2);
        let down = ("w:down", &[1.0, 0.0, -1.0][..], 3);
        let shift = ("w:shift", &[0.5; 3][..], 1);
        for found in changed(&[up, down, shift]) {
            assert_close(&found.unwrap(), &[2.0, 1.0, 0.0, 3.5, 1.5, -0.5], 1e-6);
        }
        for misfit in
            [up, down, ("w:shift", &[0.5; 2], 1), ("v:shift", &[0.5; 3], 1), ("w", &[0.5; 3], 1)]
        {
            assert!(changed(&[misfit]).iter().all(Result::is_err), "{misfit:?}");
        }
    }
}
