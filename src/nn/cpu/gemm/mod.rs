//! Matrix multiplication with the right-hand side packed ahead of time.
//!
//! A recurrence multiplies a few rows by the same large weight at every step. The GEMM crates pack
//! that weight anew in each call, which then costs as much as the arithmetic.
//!
//! Two 16-bit integers fill the 32-bit word of one float, and x86 and wasm multiply such pairs
//! twice as fast. So both kinds of number share one layout of words, and one loop over tiles.
//!
//! A bundle's 8-bit weights are packed in that layout too, but at one byte a number. They become
//! words only in the cache, one panel at a time.

mod arithmetic;
mod matrix;
mod packed;
mod panel;
mod stage;
#[cfg(test)]
mod tests;
mod tiles;

pub use matrix::Matrix;
pub use packed::{Packed, Precision};
pub use tiles::add_product;

/// Returns `left · right`, row by row.
pub fn product(left: Matrix, right: &Packed) -> Vec<f32> {
    let mut total = vec![0.0; left.rows() * right.columns];
    add_product(&mut total, right.columns, left, right);
    total
}

/// Measures the operations a second in the best of some large products of floats, on this thread.
#[cfg(feature = "cli")]
pub fn sgemm_rate() -> f64 {
    const SIZE: usize = 1536;
    let values: Vec<f32> = (0..SIZE * SIZE).map(|at| (at as f32).sin()).collect();
    let matrix = Matrix::new(&values, SIZE);
    let rate = |_| {
        let began = std::time::Instant::now();
        std::hint::black_box(product(matrix, &Packed::new(matrix, Precision::Full)));
        2.0 * SIZE.pow(3) as f64 / began.elapsed().as_secs_f64()
    };
    (0..20).map(rate).fold(0.0, f64::max)
}
