//! Weights as safetensors, in 8 or 32 bits.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use burn::tensor::Device;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

use crate::{
    error::{Error, Result},
    nn::{
        tensors::{floats, read},
        weights::Weights,
    },
};

/// Smaller matrices, biases among them, cost little to keep exact.
const MIN_QUANTISED: usize = 4096;

/// One matrix as it is stored. An 8-bit one has a scale for each row, stored as `NAME.scale`.
pub struct Stored {
    name: String,
    shape: [usize; 2],
    bytes: Vec<u8>,
    scales: Option<Vec<u8>>,
}

impl Stored {
    pub fn size(&self) -> usize {
        self.bytes.len() + self.scales.as_ref().map_or(0, Vec::len)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    F32,
    Int8,
}

pub async fn store(weights: &Weights, encoding: Encoding) -> Result<Vec<Stored>> {
    let mut stored = Vec::new();
    for (name, matrix) in weights {
        let shape = matrix.dims();
        let values = read(matrix.clone()).await?;
        let (bytes, scales) =
            if encoding == Encoding::Int8 && shape[0] > 1 && values.len() >= MIN_QUANTISED {
                let largest = |row: &[f32]| {
                    row.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()))
                };
                let scales: Vec<f32> =
                    values.chunks(shape[1]).map(|row| largest(row) / 127.0).collect();
                let rows = values.chunks(shape[1]).zip(&scales);
                let bytes = rows.flat_map(|(row, scale)| {
                    row.iter().map(move |value| (value / scale).round() as i8 as u8)
                });
                (bytes.collect(), Some(bytemuck::cast_slice(&scales).to_vec()))
            } else {
                (bytemuck::cast_slice(&values).to_vec(), None)
            };
        stored.push(Stored { name: name.clone(), shape, bytes, scales });
    }
    Ok(stored)
}

pub fn encode(matrices: &[Stored], metadata: Option<HashMap<String, String>>) -> Vec<u8> {
    let view = |dtype, shape: &[usize], bytes| {
        TensorView::new(dtype, shape.into(), bytes).expect("sizes that agree")
    };
    let mut views = Vec::new();
    for Stored { name, shape, bytes, scales } in matrices {
        views.push((
            name.clone(),
            view(if scales.is_some() { Dtype::I8 } else { Dtype::F32 }, shape, bytes),
        ));
        views.extend(
            scales
                .as_ref()
                .map(|scales| (format!("{name}.scale"), view(Dtype::F32, &shape[..1], scales))),
        );
    }
    safetensors::serialize(views, metadata).expect("a header of a few kilobytes")
}

/// The matrices of a safetensors file, as 32-bit tensors. `file` names it in errors.
pub fn decode(file: &str, bytes: &[u8], device: &Device) -> Result<Weights> {
    let tensors = SafeTensors::deserialize(bytes)
        .map_err(|fault| Error::file(file, format!("damaged weights ({fault})")))?;
    let mut weights = Weights::new();
    for (name, view) in tensors.iter().filter(|(name, _)| !name.ends_with(".scale")) {
        let fault = |fault| Error::file(file, format!("the weight `{name}` {fault}"));
        let shape = view.shape();
        let scales = tensors.tensor(&format!("{name}.scale")).ok();
        let &[rows @ (1..), columns @ (1..)] = shape else { return Err(fault("is not a matrix")) };
        let values: Vec<f32> = match (view.dtype(), scales) {
            (Dtype::F32, _) => bytemuck::pod_collect_to_vec(view.data()),
            (Dtype::I8, Some(scales))
                if scales.dtype() == Dtype::F32 && scales.shape() == [rows] =>
            {
                let mut values = Vec::with_capacity(rows * columns);
                for (row, scale) in view
                    .data()
                    .chunks(columns)
                    .zip(bytemuck::pod_collect_to_vec::<_, f32>(scales.data()))
                {
                    values.extend(row.iter().map(|&byte| f32::from(byte as i8) * scale));
                }
                values
            }
            _ => {
                return Err(fault(
                    "is neither 32-bit floats nor 8-bit integers with a scale for each row",
                ));
            }
        };
        if !values.iter().all(|value| value.is_finite()) {
            return Err(fault("holds a number that is not finite"));
        }
        weights.insert(name.into(), floats(values, [rows, columns], device));
    }
    Ok(weights)
}

/// Exact matrices in a form that JSON can hold.
pub async fn to_text(weights: &Weights) -> Result<String> {
    Ok(BASE64_STANDARD.encode(encode(&store(weights, Encoding::F32).await?, None)))
}

pub fn from_text(text: &str, device: &Device) -> Result<Weights> {
    const NAME: &str = "matrices";
    decode(NAME, &BASE64_STANDARD.decode(text).map_err(|fault| Error::file(NAME, fault))?, device)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        device::cpu,
        testing::{assert_close, random, values},
    };

    #[test]
    fn eight_bits_lose_at_most_half_a_step_and_thirty_two_nothing() {
        let weights = Weights::from([
            ("large".into(), random([70, 64], 1)),
            ("zeros".into(), random([70, 64], 1) * 0.0),
            ("bias".into(), random([1, 64], 2)),
        ]);
        for (encoding, tolerance, most_bytes) in
            [(Encoding::F32, 0.0, 37_000), (Encoding::Int8, 0.0035, 10_500)]
        {
            let bytes = encode(&pollster::block_on(store(&weights, encoding)).unwrap(), None);
            assert!(bytes.len() < most_bytes, "{}", bytes.len());
            let restored = decode("file", &bytes, &cpu()).unwrap();
            assert_close(
                &values(restored["large"].clone()),
                &values(weights["large"].clone()),
                tolerance,
            );
            for exact in ["bias", "zeros"] {
                assert_eq!(values(restored[exact].clone()), values(weights[exact].clone()));
            }
        }
    }
}
