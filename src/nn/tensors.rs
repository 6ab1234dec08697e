//! Making, rearranging and reading tensors.

use std::task::{Context, Poll, Waker};

use burn::tensor::{Device, Int, Tensor, TensorData};

use super::{gpu, lookup::Table};
use crate::error::{Error, Result};

/// This is added to a score to rule it out. It is finite because WGSL has no infinities.
pub const MASKED_LOGIT: f32 = -1e9;

pub fn floats<const D: usize>(values: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

pub fn indices(values: impl IntoIterator<Item = usize>, device: &Device) -> Tensor<1, Int> {
    let values: Vec<i32> = values.into_iter().map(|value| value as i32).collect();
    let length = values.len();
    Tensor::from_data(TensorData::new(values, [length]), device)
}

/// Makes one [B, longest] tensor of rows of unlike lengths, with zeros after the shorter ones.
pub fn padded<R: AsRef<[usize]>>(
    rows: impl IntoIterator<Item = R>,
    device: &Device,
) -> Tensor<2, Int> {
    let rows: Vec<R> = rows.into_iter().collect();
    let longest = rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0);
    let values = rows
        .iter()
        .flat_map(|row| row.as_ref().iter().copied().chain(std::iter::repeat(0)).take(longest));
    indices(values, device).reshape([rows.len(), longest])
}

/// How many words each row has, on the host and on the device. Sending them to a GPU at each step
/// would cut its work into small pieces.
pub struct Lengths {
    pub list: Vec<usize>,
    pub on_device: Tensor<1, Int>,
}

impl Lengths {
    pub fn new(list: Vec<usize>, device: &Device) -> Self {
        Self { on_device: indices(list.iter().copied(), device), list }
    }
}

/// Makes a mask [B, width] that is 1 at each row's words and 0 at its padding.
pub fn padding_mask(lengths: &[usize], width: usize, device: &Device) -> Tensor<2> {
    let values =
        lengths.iter().flat_map(|&length| (0..width).map(move |place| f32::from(place < length)));
    floats(values.collect(), [lengths.len(), width], device)
}

/// Makes a bias [B, 1, width] that rules out each row's padding when it is added to scores.
pub fn padding_bias(lengths: &[usize], width: usize, device: &Device) -> Tensor<3> {
    ((padding_mask(lengths, width, device) - 1.0) * -MASKED_LOGIT).unsqueeze_dim(1)
}

/// Gathers the rows [B, S, H] of `table` [V, H] for `ids` [B, S].
pub fn embed(table: &(impl Clone + Into<Table>), ids: Tensor<2, Int>) -> Tensor<3> {
    table.clone().into().gather(ids)
}

/// Sets `parts` [B, T, *] side by side.
pub fn join(parts: Vec<Tensor<3>>) -> Tensor<3> {
    if !parts.iter().all(gpu::holds_untracked) {
        return Tensor::cat(parts, 2);
    }
    parts.into_iter().reduce(|left, right| gpu::join([left, right], None)).expect("a part")
}

/// Takes the given `rows` of `values` [B, S, H].
pub fn select_rows(values: Tensor<3>, rows: Tensor<1, Int>) -> Tensor<3> {
    let [_, words, width] = values.dims();
    // The CPU copies a matrix's rows whole.
    values.flatten::<2>(1, 2).select(0, rows).reshape([-1, words as i32, width as i32])
}

/// Gathers [B, longest, H] from `states` [B, S, H], at B lists of `places`.
pub fn states_at<R: AsRef<[usize]>>(
    states: Tensor<3>,
    places: impl IntoIterator<Item = R>,
) -> Tensor<3> {
    let [rows, words, width] = states.dims();
    let device = states.device();
    let in_all = |(row, places): (usize, R)| {
        Vec::from_iter(places.as_ref().iter().map(|place| row * words + place))
    };
    embed(
        &states.reshape([rows * words, width]),
        padded(places.into_iter().enumerate().map(in_all), &device),
    )
}

/// Waits for a tensor's values. This is where a lost GPU shows.
pub async fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>> {
    let data = tensor.into_data_async().await.map_err(|fault| Error::Gpu(fault.to_string()))?;
    data.try_into_vec().map_err(|fault| Error::Gpu(fault.to_string()))
}

/// Does what [`read`] does, but queues the copy at once, so that it does not wait for work that is
/// queued later.
pub fn begin_read(tensor: Tensor<1>) -> impl Future<Output = Result<Vec<f32>>> {
    let mut reading = Box::pin(read(tensor));
    let first_try = reading.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    async move {
        match first_try {
            Poll::Ready(values) => values,
            Poll::Pending => reading.await,
        }
    }
}
