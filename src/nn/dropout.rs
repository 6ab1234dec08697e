//! Dropout (Srivastava et al. 2014) that gives the same masks on every device.

use burn::tensor::Tensor;
use fastrand::Rng;

use super::{cpu, gpu};

/// Dropout with its own generator, so that a seed fixes the masks on any device and in any thread.
pub struct Dropout(Option<Rng>);

impl Dropout {
    pub fn seeded(seed: u64) -> Self {
        Self(Some(Rng::with_seed(seed)))
    }

    pub fn off() -> Self {
        Self(None)
    }

    pub fn is_off(&self) -> bool {
        self.0.is_none()
    }

    pub fn apply(&mut self, input: Tensor<3>, rate: f32) -> Tensor<3> {
        let Some(random) = self.0.as_mut().filter(|_| rate > 0.0) else { return input };
        let mask = DropoutMask::new(random.i32(..), rate);
        if cpu::holds(&input) { cpu::dropout(input, mask) } else { gpu::dropout(input, mask) }
    }

    /// Decides whether to drop one thing, such as a whole word.
    pub fn drops(&mut self, rate: f32) -> bool {
        self.0.as_mut().is_some_and(|random| random.f32() < rate)
    }
}

/// A hash of each number's place decides whether it is dropped, so a mask is never stored or sent
/// to a device.
#[derive(Clone, Copy, Debug)]
pub struct DropoutMask {
    pub seed: i32,
    /// A number is kept if its hash is at least this.
    pub threshold: i32,
    /// Kept numbers are multiplied by this, which keeps the mean.
    pub gain: f32,
}

impl DropoutMask {
    pub const MULTIPLIERS: [i32; 3] = [0x2c1b_3c6d, 0x297a_2d39, 0x7feb_352d];
    pub const SHIFT: i32 = 15;

    fn new(seed: i32, rate: f32) -> Self {
        Self {
            seed,
            threshold: ((2.0 * rate - 1.0) * i32::MAX as f32) as i32,
            gain: 1.0 / (1.0 - rate),
        }
    }

    #[inline(always)]
    pub fn factor(self, place: usize) -> f32 {
        let [first, rest @ ..] = Self::MULTIPLIERS;
        let mut hash = (place as i32 ^ self.seed).wrapping_mul(first);
        for multiplier in rest {
            hash = (hash ^ (hash >> Self::SHIFT)).wrapping_mul(multiplier);
        }
        if hash >= self.threshold { self.gain } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::{DType, Device, Int};

    use super::*;
    use crate::nn::testing::{assert_twins, values};

    impl DropoutMask {
        fn plain_apply(self, input: Tensor<3>) -> Tensor<3> {
            let [first, rest @ ..] = Self::MULTIPLIERS;
            let places = Tensor::<1, Int>::arange(
                0..input.shape().num_elements() as i64,
                (&input.device(), DType::I32),
            );
            let mut hash = places.bitwise_xor_scalar(self.seed) * first;
            for multiplier in rest {
                hash = hash.clone().bitwise_xor(hash.bitwise_right_shift_scalar(Self::SHIFT))
                    * multiplier;
            }
            (hash.greater_equal_elem(self.threshold).float() * self.gain).reshape(input.dims())
                * input
        }
    }

    #[test]
    fn drops_its_share_independently_and_keeps_the_mean() {
        let ones = Tensor::<3>::ones([1, 1, 20_000], &Device::flex());
        let mut dropout = Dropout::seeded(1);
        let [first, second] = [(); 2].map(|()| values(dropout.apply(ones.clone(), 0.25)));
        assert!((4800..5200).contains(&first.iter().filter(|&&value| value == 0.0).count()));
        assert!((first.iter().sum::<f32>() / 20_000.0 - 1.0).abs() < 0.02);
        for other in [&second[..], &first[1..], &first[512..]] {
            let both = first.iter().zip(other).filter(|&(&one, &other)| one + other == 0.0).count();
            assert!((1100..1400).contains(&both), "{both}");
        }
        assert_eq!(values(Dropout::off().apply(ones.clone(), 0.25)), values(ones));
    }

    #[test]
    fn the_fused_mask_equals_the_plain_one() {
        let mask = DropoutMask::new(-77, 0.4);
        assert_twins(
            &[[3, 5, 41]],
            |x| cpu::dropout(x[0].clone(), mask),
            |x| mask.plain_apply(x[0].clone()),
        );
    }
}
