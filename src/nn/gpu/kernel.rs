//! Joins an operation over buffers to Burn's automatic differentiation.

use std::{
    array,
    fmt::Debug,
    sync::{Arc, Mutex},
};

use burn::{
    backend::{
        Autodiff, Cube,
        autodiff::{
            checkpoint::{base::Checkpointer, strategy::NoCheckpointing},
            grads::Gradients,
            ops::{Backward, Ops, OpsKind},
        },
        tensor::FloatTensor,
    },
    tensor::Tensor,
};

use super::buffer::Buffer;

type Node = FloatTensor<Autodiff<Cube>>;

/// A tensor of any rank on its way into a kernel.
pub struct Input {
    buffer: Buffer,
    tracked: Option<Node>,
}

impl<const D: usize> From<Tensor<D>> for Input {
    fn from(tensor: Tensor<D>) -> Self {
        let tracked =
            tensor.is_autodiff().then(|| tensor.clone().try_into_primitive::<Autodiff<Cube>>());
        Self {
            tracked: tracked.map(|tensor| tensor.expect("a tensor on the GPU")),
            buffer: Buffer::of(tensor),
        }
    }
}

/// An operation of N inputs and M outputs. It keeps what else its backward pass needs.
pub trait Kernel<const N: usize, const M: usize>: Debug + Send + Sync + 'static {
    fn forward(&mut self, inputs: &[Buffer; N]) -> [Buffer; M];

    /// Returns each input's gradient, given the outputs'.
    fn backward(
        &self,
        inputs: &[Buffer; N],
        outputs: &[Buffer; M],
        gradients: [Buffer; M],
    ) -> [Buffer; N];
}

/// Runs `kernel`, and records its backward pass if any of `inputs` is tracked.
pub fn run<const N: usize, const M: usize>(
    mut kernel: impl Kernel<N, M>,
    inputs: [Input; N],
) -> [Tensor<3>; M] {
    let buffers = inputs.each_ref().map(|input| input.buffer.clone());
    let outputs = kernel.forward(&buffers);
    if inputs.iter().all(|input| input.tracked.is_none()) {
        return outputs.map(Buffer::into_tensor);
    }
    // A node has one output. So the pass is a hub, and each output is a node that leaves its
    // gradient there.
    let parents = inputs.map(|input| input.tracked.unwrap_or(Node::new(input.buffer.0)));
    let arrived = Arc::default();
    let pass =
        Pass { kernel, inputs: buffers, outputs: outputs.clone(), arrived: Arc::clone(&arrived) };
    let hub = node(pass, parents.each_ref(), &outputs[0]);
    array::from_fn(|place| {
        let outlet = Outlet { place, arrived: Arc::clone(&arrived) };
        Tensor::from_primitive::<Autodiff<Cube>>(node(outlet, [&hub], &outputs[place]))
    })
}

fn node<const N: usize>(
    backward: impl Backward<Cube, N, State = ()>,
    parents: [&Node; N],
    value: &Buffer,
) -> Node {
    match backward
        .prepare::<NoCheckpointing>(parents.map(|parent| parent.node()))
        .compute_bound()
        .stateful()
    {
        OpsKind::Tracked(step) => step.finish((), value.0.clone()),
        OpsKind::UnTracked(step) => step.finish(value.0.clone()),
    }
}

/// The outputs' gradients, each with its output's place.
type Arrived = Arc<Mutex<Vec<(usize, Buffer)>>>;

/// The node of one output, which leaves its gradient for the hub.
#[derive(Debug)]
struct Outlet {
    place: usize,
    arrived: Arrived,
}

impl Backward<Cube, 1> for Outlet {
    type State = ();

    fn backward(self, step: Ops<(), 1>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Buffer::contiguous(gradients.consume::<Cube>(&step.node));
        let mut arrived = self.arrived.lock().expect("one thread goes backward");
        // Burn needs the hub to have a gradient, and would spend a dispatch on adding a second.
        if let ([Some(hub)], true) = (step.parents, arrived.is_empty()) {
            gradients.register::<Cube>(hub.id, gradient.0.clone());
        }
        arrived.push((self.place, gradient));
    }
}

/// The hub: a forward pass that waits for its outputs' gradients.
#[derive(Debug)]
struct Pass<K, const N: usize, const M: usize> {
    kernel: K,
    inputs: [Buffer; N],
    outputs: [Buffer; M],
    arrived: Arrived,
}

impl<K: Kernel<N, M>, const N: usize, const M: usize> Backward<Cube, N> for Pass<K, N, M> {
    type State = ();

    fn backward(self, step: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        gradients.consume::<Cube>(&step.node);
        let arrived = std::mem::take(&mut *self.arrived.lock().expect("one thread goes backward"));
        let grad_outputs =
            array::from_fn(|output| match arrived.iter().find(|(place, _)| *place == output) {
                Some((_, gradient)) => gradient.clone(),
                None => Buffer::of(self.outputs[output].clone().into_tensor::<3>().zeros_like()),
            });
        let grad_inputs = self.kernel.backward(&self.inputs, &self.outputs, grad_outputs);
        for (parent, gradient) in step.parents.into_iter().zip(grad_inputs) {
            if let Some(parent) = parent {
                gradients.register::<Cube>(parent.id, gradient.0);
            }
        }
    }
}
