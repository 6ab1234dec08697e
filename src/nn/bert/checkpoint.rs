//! A pretrained BERT, from the files that the transformers library saves.

use burn::tensor::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use super::{BertConfig, PREFIX};
use crate::{
    error::{Error, Result},
    nn::{tensors::floats, weights::Weights},
};

/// The sizes in `config.json`.
#[derive(Deserialize)]
struct TransformersConfig {
    vocab_size: usize,
    max_position_embeddings: usize,
    hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    layer_norm_eps: Option<f32>,
}

/// Reads the text of `config.json`. `file` names it in errors.
pub fn config(file: &str, json: &str, cased: bool, dropout: f32) -> Result<BertConfig> {
    let all: serde_json::Value =
        serde_json::from_str(json).map_err(|fault| Error::file(file, fault))?;
    for (key, known) in
        [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")]
    {
        if !all[key].is_null() && all[key] != known {
            return Err(Error::file(
                file,
                format!("its `{key}` is {}, but only \"{known}\" can be loaded", all[key]),
            ));
        }
    }
    let stated = TransformersConfig::deserialize(all).map_err(|fault| Error::file(file, fault))?;
    let config = BertConfig {
        pieces: stated.vocab_size,
        positions: stated.max_position_embeddings,
        width: stated.hidden_size,
        layers: stated.num_hidden_layers,
        heads: stated.num_attention_heads,
        inner_width: stated.intermediate_size,
        epsilon: stated.layer_norm_eps.unwrap_or(BertConfig::TINY.epsilon),
        cased,
        dropout,
    };
    config.check().map(|()| config).map_err(|fault| Error::file(file, fault))
}

/// Replaces each of BERT's `weights` by the one in the `bytes` of `model.safetensors`.
pub fn fill(weights: &mut Weights, file: &str, bytes: &[u8]) -> Result<()> {
    let stored = SafeTensors::deserialize(bytes)
        .map_err(|fault| Error::file(file, format!("damaged weights ({fault})")))?;
    for (name, weight) in weights.iter_mut().filter(|(name, _)| name.starts_with(PREFIX)) {
        let fault = |fault: &str| Error::file(file, format!("the weight `{name}` {fault}"));
        // A bare encoder is saved without the prefix, and Google's own have TensorFlow's names for
        // LayerNorm.
        let older = name
            .replace("LayerNorm.weight", "LayerNorm.gamma")
            .replace("LayerNorm.bias", "LayerNorm.beta");
        let mut names = [name, &older].into_iter().flat_map(|name| [name, &name[PREFIX.len()..]]);
        let view =
            names.find_map(|name| stored.tensor(name).ok()).ok_or_else(|| fault("is missing"))?;
        let shape = weight.dims();
        if view.shape() != shape && [&[1], view.shape()].concat() != shape {
            return Err(fault(&format!(
                "has the shape {:?}, but config.json needs {shape:?}",
                view.shape()
            )));
        }
        let halves = view.data().as_chunks().0.iter().copied();
        let values: Vec<f32> = match view.dtype() {
            Dtype::F32 => bytemuck::pod_collect_to_vec(view.data()),
            Dtype::F16 => halves.map(|half| f16::from_le_bytes(half).into()).collect(),
            Dtype::BF16 => halves.map(|half| bf16::from_le_bytes(half).into()).collect(),
            other => {
                return Err(fault(&format!(
                    "is stored as {other}, not as floats of 16 or 32 bits"
                )));
            }
        };
        *weight = floats(values, shape, &weight.device());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        bert::{Bert, Sequence, WordPieces},
        device::cpu,
        dropout::Dropout,
        testing::{assert_close, values},
        weights::Initialiser,
    };

    // From `scripts/data/tiny_bert.py`.
    const CONFIG: &str = include_str!("../../../tests/fixtures/bert/config.json");
    const PIECES: &str = include_str!("../../../tests/fixtures/bert/vocab.txt");
    const WEIGHTS: &[u8] = include_bytes!("../../../tests/fixtures/bert/model.safetensors");
    const EXPECTED: &str = include_str!("../../../tests/fixtures/bert/expected.json");

    fn load(json: &str, bytes: &[u8]) -> Result<Bert> {
        let config = config("config.json", json, false, 0.1)?;
        let mut blank = Initialiser::new(0, &cpu());
        Bert::new(&config, &mut blank)?;
        fill(&mut blank.weights, "model.safetensors", bytes)?;
        Bert::new(&config, &mut &blank.weights)
    }

    #[test]
    fn a_padded_batch_has_the_pieces_and_states_that_transformers_gives() {
        #[derive(Deserialize)]
        struct Row {
            texts: [String; 2],
            ids: Vec<usize>,
            states: Vec<f32>,
        }
        let rows: Vec<Row> = serde_json::from_str(EXPECTED).unwrap();
        let pieces = WordPieces::new(PIECES.lines().map(String::from).collect());
        let sequence = |Row { texts: [first, second], .. }: &Row| {
            Sequence::new(&pieces, &pieces.tokenize(first, false), &pieces.tokenize(second, false))
        };
        let sequences: Vec<_> = rows.iter().map(sequence).collect();
        let bert = load(CONFIG, WEIGHTS).unwrap();
        let states = values(bert.forward(&Vec::from_iter(&sequences), None, &mut Dropout::off()));
        for ((row, sequence), states) in
            rows.iter().zip(&sequences).zip(states.chunks(states.len() / rows.len()))
        {
            assert_eq!(sequence.ids, row.ids);
            assert_close(&states[..row.states.len()], &row.states, 1e-4);
        }
    }

    #[test]
    fn a_checkpoint_that_does_not_fit_says_why() {
        for (old, new, cause) in [
            (r#""bert""#, r#""roberta""#, "`model_type` is \"roberta\""),
            (
                r#"hidden_layers": 2"#,
                r#"hidden_layers": 3"#,
                "layer.2.attention.output.LayerNorm.bias` is missing",
            ),
            (r#"intermediate_size": 12"#, r#"intermediate_size": 16"#, "needs [1, 16]"),
            (r#"attention_heads": 2"#, r#"attention_heads": 3"#, "a multiple of its `heads`"),
        ] {
            let error = load(&CONFIG.replace(old, new), WEIGHTS).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert!(load(CONFIG, &WEIGHTS[..5000]).err().unwrap().to_string().contains("damaged"));
    }
}
