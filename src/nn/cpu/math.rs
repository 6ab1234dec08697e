//! Arithmetic that the compiler can vectorise. All of it must inline into [`vectorised`].

/// Runs `$body` compiled for the widest SIMD that this machine has.
macro_rules! vectorised {
    ($body:expr) => {
        $crate::nn::cpu::math::dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use vectorised;

/// The bound makes the closure `FnOnce` itself. Any other kind is called through a shim that does not inline,
/// and so would run without the wide instructions.
#[inline(always)]
pub fn dispatch<R>(body: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(body)
}

/// Independent sums, so that a reduction fills a register.
const LANES: usize = 16;

/// eˣ = 2ⁿ · eʳ with |r| ≤ ln(2)/2, and a Taylor series for eʳ. The relative error is about 2e-7.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
    // Products of results this far from underflow stay normal numbers; subnormal ones are very slow.
    let x = x.clamp(-40.0, 40.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let n = shifted - ROUND;
    let r = x - n * LN_2_HIGH - n * LN_2_LOW;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    1.0 - 2.0 / (1.0 + exp(2.0 * x))
}

#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_tail), (right, right_tail)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum::<f32>() + left_tail.iter().zip(right_tail).map(|(left, right)| left * right).sum::<f32>()
}

#[inline(always)]
fn reduce(values: &[f32], start: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, tail) = values.as_chunks::<LANES>();
    let mut results = [start; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            results[lane] = combine(results[lane], chunk[lane]);
        }
    }
    results.iter().chain(tail).fold(start, |result, &value| combine(result, value))
}

/// `total += scale · values`
#[inline(always)]
pub fn add_scaled(total: &mut [f32], scale: f32, values: &[f32]) {
    for (total, value) in total.iter_mut().zip(values) {
        *total += scale * value;
    }
}

/// Turns scores into probabilities, and returns the log of the sum of their exponentials.
#[inline(always)]
pub fn softmax_in_place(scores: &mut [f32]) -> f32 {
    let largest = reduce(scores, f32::MIN, |left, right| if right > left { right } else { left });
    for score in scores.iter_mut() {
        *score = exp(*score - largest);
    }
    let sum = reduce(scores, 0.0, |left, right| left + right);
    let share = sum.recip();
    for score in scores {
        *score *= share;
    }
    largest + sum.ln()
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_matches_the_library_and_passes_nan_on() {
        for x in (-4000..=4000).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 5e-7, "{x}");
        }
        assert!(super::exp(f32::NAN).is_nan());
    }
}
