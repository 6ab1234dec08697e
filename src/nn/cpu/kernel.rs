//! Joins a kernel over plain slices to Burn's tensors and automatic differentiation.

use std::{fmt, ops::Deref};

use burn::{
    backend::{
        Autodiff, Flex,
        autodiff::{
            checkpoint::{base::Checkpointer, strategy::NoCheckpointing},
            grads::Gradients,
            ops::{Backward, Ops, OpsKind},
        },
        flex::FlexTensor,
        tensor::FloatTensor,
    },
    tensor::{Int, Shape, Tensor, TensorData},
};

/// A contiguous CPU tensor, seen as its numbers.
#[derive(Clone)]
pub struct Array(pub FlexTensor);

impl Array {
    pub fn of<const D: usize>(tensor: Tensor<D>) -> Self {
        Self::contiguous(
            tensor.without_autodiff().try_into_primitive::<Flex>().expect("a tensor on the CPU"),
        )
    }

    fn contiguous(tensor: FlexTensor) -> Self {
        let layout = tensor.layout();
        match (&layout.shape()[..], layout.strides()) {
            _ if layout.is_contiguous() => Self(tensor),
            // The view is some of each row's columns, which Burn would copy one number at a time.
            (&[rows, words, width], &[row_stride @ (0..), word_stride @ (0..), 1]) => {
                let all = tensor.storage::<f32>();
                let mut values = Vec::with_capacity(rows * words * width);
                for at in 0..rows * words {
                    let first =
                        at / words * row_stride as usize + at % words * word_stride as usize;
                    values.extend_from_slice(&all[layout.start_offset() + first..][..width]);
                }
                Self::new(values, [rows, words, width])
            }
            _ => Self(tensor.to_contiguous()),
        }
    }

    fn new(values: Vec<f32>, shape: impl Into<Shape>) -> Self {
        Self(FlexTensor::from_data(TensorData::new(values, shape)))
    }

    pub fn dims<const D: usize>(&self) -> [usize; D] {
        self.0.layout().shape().dims()
    }

    /// Gives the numbers to be changed. They are copied only if another tensor shares them.
    pub fn make_mut(&mut self) -> &mut [f32] {
        let (start, end) = self.0.layout().contiguous_offsets().expect("a contiguous tensor");
        &mut self.0.storage_mut()[start..end]
    }

    pub fn into_tensor<const D: usize>(self) -> Tensor<D> {
        Tensor::from_primitive::<Flex>(self.0)
    }
}

impl Deref for Array {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        self.0.as_slice().expect("contiguous 32-bit floats")
    }
}

/// Reads `ids` that are on the CPU, which never has to be waited for.
pub fn read_ids(ids: Tensor<2, Int>) -> Vec<usize> {
    ids.into_data().iter::<i32>().map(|id| id as usize).collect()
}

/// A tensor of any rank on its way into a kernel.
pub struct Input {
    array: Array,
    tracked: Option<FloatTensor<Autodiff<Flex>>>,
}

impl<const D: usize> From<Tensor<D>> for Input {
    fn from(tensor: Tensor<D>) -> Self {
        let tracked =
            tensor.is_autodiff().then(|| tensor.clone().try_into_primitive::<Autodiff<Flex>>());
        Self {
            tracked: tracked.map(|tensor| tensor.expect("a tensor on the CPU")),
            array: Array::of(tensor),
        }
    }
}

/// An operation of N inputs and one output.
pub trait Kernel<const N: usize>: Send + Sync + 'static {
    /// What the forward pass leaves for the backward one.
    type Saved: Send + Sync + 'static;

    fn forward(&self, inputs: &[Array; N]) -> (Vec<f32>, Self::Saved);

    /// Returns each input's gradient, given the output's.
    fn backward(
        &self,
        inputs: &[Array; N],
        output: &[f32],
        saved: &Self::Saved,
        gradient: &[f32],
    ) -> [Vec<f32>; N];
}

/// Runs `kernel`, and records its backward pass if any of `inputs` is tracked. The output has the
/// `shape`.
pub fn run<K: Kernel<N>, const N: usize, const D: usize>(
    kernel: K,
    inputs: [Input; N],
    shape: [usize; D],
) -> Tensor<D> {
    let arrays = inputs.each_ref().map(|input| input.array.clone());
    let (output, saved) = kernel.forward(&arrays);
    let output = Array::new(output, shape);
    if inputs.iter().all(|input| input.tracked.is_none()) {
        return output.into_tensor();
    }
    let parents = inputs.map(|input| {
        input.tracked.unwrap_or_else(|| FloatTensor::<Autodiff<Flex>>::new(input.array.0))
    });
    let pass = Pass { kernel, inputs: arrays, output: output.clone(), saved };
    let node = match pass
        .prepare::<NoCheckpointing>(parents.each_ref().map(|parent| parent.node()))
        .compute_bound()
        .stateful()
    {
        OpsKind::Tracked(step) => step.finish((), output.0),
        OpsKind::UnTracked(step) => step.finish(output.0),
    };
    Tensor::from_primitive::<Autodiff<Flex>>(node)
}

/// A forward pass that waits for its gradient.
struct Pass<K: Kernel<N>, const N: usize> {
    kernel: K,
    inputs: [Array; N],
    output: Array,
    saved: K::Saved,
}

impl<K: Kernel<N>, const N: usize> fmt::Debug for Pass<K, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(std::any::type_name::<K>())
    }
}

impl<K: Kernel<N>, const N: usize> Backward<Flex, N> for Pass<K, N> {
    type State = ();

    fn backward(self, step: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Array::contiguous(gradients.consume::<Flex>(&step.node));
        let results = self.kernel.backward(&self.inputs, &self.output, &self.saved, &gradient);
        for ((parent, input), values) in step.parents.into_iter().zip(&self.inputs).zip(results) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(
                    parent.id,
                    Array::new(values, input.0.layout().shape().clone()).0,
                );
            }
        }
    }
}
