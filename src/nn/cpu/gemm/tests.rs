use fastrand::Rng;
use pulp::Arch;

use super::*;
use crate::nn::cpu::simd;

/// On both sides of every tile and block.
const SHAPES: [[usize; 3]; 6] =
    [[1, 1, 1], [2, 7, 5], [3, 513, 65], [11, 1100, 17], [197, 31, 200], [6, 256, 64]];

fn archs() -> impl Iterator<Item = Arch> {
    [Arch::Scalar, Arch::new()].into_iter().chain(simd::avx2())
}

/// Rows of very unlike sizes, so that a wrong scale shows.
fn numbers([rows, columns]: [usize; 2], random: &mut Rng) -> Vec<f32> {
    (0..rows * columns)
        .map(|at| (2.0 * random.f32() - 1.0) * 10f32.powi((at / columns % 5) as i32 - 3))
        .collect()
}

/// Every 8-bit integer, -128 included, with row scales of very unlike sizes.
fn int8_weight([rows, columns]: [usize; 2], random: &mut Rng) -> (Vec<i8>, Vec<f32>) {
    ((0..rows * columns).map(|_| random.i8(..)).collect(), numbers([rows, 1], random))
}

/// Each instruction set with floats, which is how NEON multiplies, and with pairs if it has them.
fn int8_forms() -> impl Iterator<Item = (Arch, bool)> {
    archs().flat_map(|arch| [(arch, false), (arch, arithmetic::has_integer_pairs(arch))])
}

fn transpose(values: &[f32], columns: usize) -> Vec<f32> {
    (0..columns).flat_map(|column| values[column..].iter().step_by(columns).copied()).collect()
}

/// Holds `found` to `left` [rows, depth] times the transpose of `weight`, relative to the lengths
/// of their rows.
#[track_caller]
fn assert_product(found: &[f32], left: &[f32], weight: &[f32], depth: usize, tolerance: f64) {
    let dot = |left: &[f32], right: &[f32]| {
        left.iter().zip(right).map(|(&l, &r)| l as f64 * r as f64).sum::<f64>()
    };
    let pairs: Vec<_> = left
        .chunks(depth)
        .flat_map(|row| weight.chunks(depth).map(move |unit| (row, unit)))
        .collect();
    assert_eq!(found.len(), pairs.len());
    for (&found, (row, unit)) in found.iter().zip(pairs) {
        let error = (f64::from(found) - dot(row, unit)).abs();
        assert!(
            error <= tolerance * (dot(row, row) * dot(unit, unit)).sqrt(),
            "{found} ≠ {}",
            dot(row, unit)
        );
    }
}

#[test]
fn every_instruction_set_precision_and_layout_gives_the_product() {
    let mut random = Rng::with_seed(1);
    for [rows, depth, columns] in SHAPES {
        let left = numbers([rows, depth], &mut random);
        let weight = numbers([columns, depth], &mut random);

        let cases = [(&weight, Precision::Full, 1e-6), (&weight, Precision::Mixed, 4e-4)];
        for (arch, (weight, precision, tolerance)) in
            archs().flat_map(|arch| cases.map(|case| (arch, case)))
        {
            let by_depth = transpose(&left, depth);
            let right = transpose(weight, depth);
            for right in [Matrix::new(weight, depth).transposed(), Matrix::new(&right, columns)] {
                let right = Packed::for_arch(arch, right, precision);
                for view in [Matrix::new(&left, depth), Matrix::new(&by_depth, rows).transposed()] {
                    assert_product(&product(view, &right), &left, weight, depth, tolerance);
                }
            }
        }
    }
}

#[test]
fn an_8_bit_weight_gives_the_product_on_every_instruction_set() {
    let mut random = Rng::with_seed(2);
    for [rows, depth, columns] in SHAPES {
        let left = numbers([rows, depth], &mut random);
        let (integers, scales) = int8_weight([columns, depth], &mut random);
        let value = |(at, &integer): (usize, &i8)| f32::from(integer) * scales[at / depth];
        let weight = Vec::from_iter(integers.iter().enumerate().map(value));
        for (arch, has_pairs) in int8_forms() {
            let right = Packed::of_int8_for_arch(arch, has_pairs, &integers, &scales);
            let found = product(Matrix::new(&left, depth), &right);
            assert_product(&found, &left, &weight, depth, if has_pairs { 2e-5 } else { 1e-6 });
        }
    }
}

#[test]
fn an_8_bit_weight_takes_one_byte_a_number_and_its_largest_sums_do_not_overflow() {
    const DEPTH: usize = 1024;
    let integers = vec![i8::MIN; 64 * DEPTH];
    let mut left = vec![-1.0; 2 * DEPTH];
    left[DEPTH + 5] = f32::NAN;
    for (arch, has_pairs) in int8_forms() {
        let right = Packed::of_int8_for_arch(arch, has_pairs, &integers, &[0.5; 64]);
        assert!(matches!(&right.panels, packed::Panels::Bytes(bytes) if bytes.len() == 64 * DEPTH));
        let found = product(Matrix::new(&left, DEPTH), &right);
        assert!((found[0] - 65_536.0).abs() < 0.1 && found[64].is_nan(), "{found:?}");
    }
}

#[test]
fn the_largest_sums_do_not_overflow_and_nan_is_passed_on() {
    let mut left = vec![-3.0; 3 * 1024];
    let weight = vec![2.0; 1024];
    left[1024..2048].fill(0.0);
    left[3000] = f32::NAN;
    for (arch, precision) in
        archs().flat_map(|arch| [(arch, Precision::Full), (arch, Precision::Mixed)])
    {
        let right = Packed::for_arch(arch, Matrix::new(&weight, 1024).transposed(), precision);
        let found = product(Matrix::new(&left, 1024), &right);
        assert!(
            (found[0] + 6144.0).abs() < 0.01 && found[1] == 0.0 && found[2].is_nan(),
            "{found:?}"
        );
    }
}

/// The dispatch takes VNNI where there is any.
#[cfg(target_arch = "x86_64")]
#[test]
fn avx_512_gives_the_same_integers_without_vnni() {
    let Arch::V4(simd) = Arch::new() else { return };
    let values = numbers([70, 90], &mut Rng::with_seed(3));
    let left = Matrix::new(&values, 90);
    let right = Packed::for_arch(Arch::V4(simd), left.transposed(), Precision::Mixed);
    let mut total = vec![0.0; 4900];
    tiles::Product { total: &mut total, stride: 70, left, right: &right }
        .run(simd, arithmetic::Pairs(simd));
    assert_eq!(total, product(left, &right));

    let (integers, scales) = int8_weight([70, 90], &mut Rng::with_seed(4));
    let right = Packed::of_int8_for_arch(Arch::V4(simd), true, &integers, &scales);
    total.fill(0.0);
    tiles::Product { total: &mut total, stride: 70, left, right: &right }
        .run(simd, arithmetic::Pairs(simd));
    assert_eq!(total, product(left, &right));
}
