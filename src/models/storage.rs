//! Weights as safetensors, in 8 or 32 bits.
//!
//! An 8-bit matrix has a 32-bit scale for each row, which is stored as `NAME.scale`.

use std::collections::{BTreeMap, HashMap};

use base64::{Engine, prelude::BASE64_STANDARD};
use burn::tensor::Device;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

use crate::{
    error::{Error, Result},
    nn::{
        stored::{Int8Matrix, SharedBytes, StoredMatrix, StoredWeights},
        tensors::read,
        weights::Weights,
    },
};

/// Smaller matrices, biases among them, cost little to keep exact.
const MIN_QUANTISED: usize = 4096;
const SCALE_SUFFIX: &str = ".scale";

/// One matrix as the bytes that a file will hold.
pub struct Encoded {
    name: String,
    shape: [usize; 2],
    bytes: Vec<u8>,
    /// Only an 8-bit matrix has scales.
    scales: Option<Vec<u8>>,
}

impl Encoded {
    pub fn size(&self) -> usize {
        self.bytes.len() + self.scales.as_ref().map_or(0, Vec::len)
    }
}

/// How a file holds its large matrices. Small ones are always floats.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    F32,
    Int8,
}

/// Reads `weights` from their device, ready for [`encode`].
pub async fn store(weights: &Weights, encoding: Encoding) -> Result<Vec<Encoded>> {
    let mut encoded = Vec::new();
    for (name, matrix) in weights {
        let shape @ [rows, columns] = matrix.dims();
        let values = read(matrix.clone()).await?;
        let is_large = rows > 1 && values.len() >= MIN_QUANTISED;
        let (bytes, scales) = if encoding == Encoding::Int8 && is_large {
            let matrix = Int8Matrix::quantise(&values, columns);
            let scales = bytemuck::cast_slice(matrix.scales()).to_vec();
            (bytemuck::cast_slice(matrix.integers()).to_vec(), Some(scales))
        } else {
            (bytemuck::cast_slice(&values).to_vec(), None)
        };
        encoded.push(Encoded { name: name.clone(), shape, bytes, scales });
    }
    Ok(encoded)
}

/// Makes a safetensors file of `matrices`.
pub fn encode(matrices: &[Encoded], metadata: Option<HashMap<String, String>>) -> Vec<u8> {
    let view = |dtype, shape: &[usize], bytes| {
        TensorView::new(dtype, shape.into(), bytes).expect("sizes that agree")
    };
    let mut views = Vec::new();
    for Encoded { name, shape, bytes, scales } in matrices {
        let dtype = if scales.is_some() { Dtype::I8 } else { Dtype::F32 };
        views.push((name.clone(), view(dtype, shape, bytes)));
        if let Some(scales) = scales {
            views.push((format!("{name}{SCALE_SUFFIX}"), view(Dtype::F32, &shape[..1], scales)));
        }
    }
    safetensors::serialize(views, metadata).expect("a header of a few kilobytes")
}

/// Lists the matrices of a safetensors file. The 8-bit ones are views of `bytes`, not copies.
/// `file` names it in errors.
pub fn view(file: &str, bytes: &SharedBytes) -> Result<BTreeMap<String, StoredMatrix>> {
    parse(file, bytes, |part| bytes.share(part))
}

/// Reads the matrices of a safetensors file as 32-bit tensors. `file` names it in errors.
pub fn decode(file: &str, bytes: &[u8], device: &Device) -> Result<Weights> {
    let matrices = parse(file, bytes, |part| SharedBytes::new(part.to_vec()))?;
    Ok(StoredWeights { matrices, device: device.clone() }.into_tensors())
}

/// Checks and lists a file's matrices. `keep` is given the part of `bytes` that an 8-bit one needs.
fn parse(
    file: &str,
    bytes: &[u8],
    keep: impl Fn(&[u8]) -> SharedBytes,
) -> Result<BTreeMap<String, StoredMatrix>> {
    const NOT_FINITE: &str = "holds a number that is not finite";
    let tensors = SafeTensors::deserialize(bytes)
        .map_err(|fault| Error::file(file, format!("damaged weights ({fault})")))?;
    let mut matrices = BTreeMap::new();
    for (name, view) in tensors.iter().filter(|(name, _)| !name.ends_with(SCALE_SUFFIX)) {
        let fault = |fault| Error::file(file, format!("the weight `{name}` {fault}"));
        let &[rows @ (1..), columns @ (1..)] = view.shape() else {
            return Err(fault("is not a matrix"));
        };
        let scales = tensors.tensor(&format!("{name}{SCALE_SUFFIX}")).ok();
        let scales =
            scales.filter(|scales| scales.dtype() == Dtype::F32 && scales.shape() == [rows]);
        let matrix = match (view.dtype(), scales) {
            (Dtype::F32, _) => {
                let values: Vec<f32> = bytemuck::pod_collect_to_vec(view.data());
                if !values.iter().all(|value| value.is_finite()) {
                    return Err(fault(NOT_FINITE));
                }
                StoredMatrix::of_floats(values, [rows, columns])
            }
            (Dtype::I8, Some(scales)) => {
                let scales: Vec<f32> = bytemuck::pod_collect_to_vec(scales.data());
                if !scales.iter().all(|scale| (scale * f32::from(i8::MIN)).is_finite()) {
                    return Err(fault(NOT_FINITE));
                }
                Int8Matrix::new(keep(view.data()), scales).into()
            }
            _ => {
                return Err(fault(
                    "is neither 32-bit floats nor 8-bit integers with a scale for each row",
                ));
            }
        };
        matrices.insert(name.into(), matrix);
    }
    Ok(matrices)
}

/// Writes exact matrices in a form that JSON can hold.
pub async fn to_text(weights: &Weights) -> Result<String> {
    Ok(BASE64_STANDARD.encode(encode(&store(weights, Encoding::F32).await?, None)))
}

/// Reads what [`to_text`] wrote, into the host's memory.
pub fn matrices_from_text(text: &str) -> Result<BTreeMap<String, StoredMatrix>> {
    const NAME: &str = "matrices";
    let bytes = BASE64_STANDARD.decode(text).map_err(|fault| Error::file(NAME, fault))?;
    view(NAME, &SharedBytes::new(bytes))
}

/// Reads what [`to_text`] wrote, as tensors on `device`.
pub fn from_text(text: &str, device: &Device) -> Result<Weights> {
    Ok(StoredWeights { matrices: matrices_from_text(text)?, device: device.clone() }.into_tensors())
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

    #[test]
    fn a_scale_that_would_make_a_weight_infinite_is_refused() {
        for (scale, is_sound) in [(1.0, true), (f32::NAN, false), (f32::MAX / 2.0, false)] {
            let scales = Some(scale.to_le_bytes().into());
            let matrix = Encoded { name: "w".into(), shape: [1, 2], bytes: vec![1, 127], scales };
            let file = SharedBytes::new(encode(&[matrix], None));
            assert_eq!(view("file", &file).is_ok(), is_sound, "{scale}");
        }
    }
}
