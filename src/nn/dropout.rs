use burn::tensor::Tensor;
use fastrand::Rng;

use super::tensors::floats;

/// Dropout with its own generator, so that a seed fixes the masks on any device and in any thread.
pub struct Dropout(Option<Rng>);

impl Dropout {
    pub fn seeded(seed: u64) -> Self {
        Self(Some(Rng::with_seed(seed)))
    }

    pub fn off() -> Self {
        Self(None)
    }

    pub fn apply<const D: usize>(&mut self, input: Tensor<D>, rate: f32) -> Tensor<D> {
        let Some(random) = self.0.as_mut().filter(|_| rate > 0.0) else { return input };
        let mut draws = vec![0u16; input.shape().num_elements()];
        random.fill(bytemuck::cast_slice_mut(&mut draws));
        let (threshold, kept) = ((rate * 65536.0) as u16, 1.0 / (1.0 - rate));
        let mask = draws.into_iter().map(|draw| if draw < threshold { 0.0 } else { kept }).collect();
        let mask = floats(mask, input.dims(), &input.device());
        input * mask
    }

    /// Whether to drop one thing, such as a whole word.
    pub fn drops(&mut self, rate: f32) -> bool {
        self.0.as_mut().is_some_and(|random| random.f32() < rate)
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;
    use crate::nn::testing::values;

    #[test]
    fn drops_its_share_and_keeps_the_mean() {
        let ones = Tensor::<1>::ones([20_000], &Device::flex());
        let dropped = values(Dropout::seeded(1).apply(ones.clone(), 0.25));
        assert!((4800..5200).contains(&dropped.iter().filter(|&&value| value == 0.0).count()));
        assert!((dropped.iter().sum::<f32>() / 20_000.0 - 1.0).abs() < 0.02);
        assert_eq!(values(Dropout::off().apply(ones.clone(), 0.25)), values(ones));
    }
}
