//! Arithmetic that the compiler can vectorise, when it is inlined into `vectorised!`.

/// A reduction keeps this many independent sums, which fill a register.
const LANES: usize = 16;

/// Computes eˣ as 2ⁿ · eʳ with |r| ≤ ln(2)/2, and a Taylor series for eʳ. The relative error is
/// about 2e-7.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
    // Products of results this far from underflow stay normal numbers; subnormal ones are very
    // slow.
    let x = x.clamp(-40.0, 40.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let n = shifted - ROUND;
    let r = x - n * LN_2_HIGH - n * LN_2_LOW;
    let series = 1.0
        + r * (1.0
            + r * (0.5
                + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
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
    let (left, left_tail) = left.as_chunks::<LANES>();
    let (right, right_tail) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sum_lanes(sums)
        + left_tail.iter().zip(right_tail).map(|(left, right)| left * right).sum::<f32>()
}

#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    let (chunks, tail) = values.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            sums[lane] += chunk[lane];
        }
    }
    sum_lanes(sums) + tail.iter().sum::<f32>()
}

#[inline(always)]
fn sum_lanes(sums: [f32; LANES]) -> f32 {
    // The sums are opaque, or the compiler narrows the loop before them to suit these additions.
    let sums = std::hint::black_box(sums);
    let quarters: [f32; 4] =
        std::array::from_fn(|at| (sums[at] + sums[at + 4]) + (sums[at + 8] + sums[at + 12]));
    (quarters[0] + quarters[1]) + (quarters[2] + quarters[3])
}

#[inline(always)]
pub fn largest(values: &[f32]) -> f32 {
    // The floats are compared as integers that order as they do, since the compiler may reorder
    // only those. The map undoes itself.
    let flip = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut largest = i32::MIN;
    for value in values {
        largest = largest.max(flip(value.to_bits() as i32));
    }
    f32::from_bits(flip(largest) as u32)
}

/// Does `total += scale · values`.
#[inline(always)]
pub fn add_scaled(total: &mut [f32], scale: f32, values: &[f32]) {
    for (total, value) in total.iter_mut().zip(values) {
        *total += scale * value;
    }
}

/// Does `total += Σ weight · row`, over rows of `values` that lie `stride` apart. A part of `total`
/// stays in registers.
#[inline(always)]
pub fn add_weighted(total: &mut [f32], weights: &[f32], values: &[f32], stride: usize) {
    const PART: usize = if cfg!(target_arch = "wasm32") { 32 } else { 64 };
    let (parts, tail) = total.as_chunks_mut::<PART>();
    for (index, part) in parts.iter_mut().enumerate() {
        let mut sums = *part;
        for (row, &weight) in weights.iter().enumerate() {
            add_scaled(&mut sums, weight, &values[row * stride + index * PART..][..PART]);
        }
        *part = sums;
    }
    for (row, &weight) in weights.iter().enumerate() {
        add_scaled(tail, weight, &values[row * stride + parts.len() * PART..]);
    }
}

/// Turns scores into probabilities that add up to `total`, and returns the log of the sum of their
/// exponentials.
#[inline(always)]
pub fn softmax_in_place(scores: &mut [f32], total: f32) -> f32 {
    let largest = largest(scores);
    for score in scores.iter_mut() {
        *score = exp(*score - largest);
    }
    let sum = sum(scores);
    let share = total / sum;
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
