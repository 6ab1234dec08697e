//! How a tile reads a panel: one line of vectors for each word of depth.
//!
//! A panel of 8-bit integers must be widened before it is multiplied. Widening in every tile would
//! take an arithmetic port from the products, and a pass of its own would wait for memory. So the
//! first tile widens each line as it multiplies it, and leaves the words for the other tiles.

use std::{hint::black_box, marker::PhantomData, ops::Range};

use pulp::Simd;

use super::arithmetic::{Arithmetic, IS_WASM};

/// Moves pointers on. In wasm, loads get free offsets only from pointers whose strides the compiler
/// cannot see, so there each new address passes through an opaque mask.
#[derive(Clone, Copy)]
pub struct Stepper {
    all_bits: usize,
}

impl Stepper {
    #[inline(always)]
    pub fn new() -> Self {
        Self { all_bits: if IS_WASM { black_box(usize::MAX) } else { usize::MAX } }
    }

    #[inline(always)]
    pub fn advance<T>(self, pointer: *const T, count: usize) -> *const T {
        pointer.wrapping_add(count).map_addr(|address| address & self.all_bits)
    }
}

/// A panel that is read once, from its first line to its last.
pub trait Panel<S: Simd, const VECTORS: usize> {
    /// Counts the lines that are left.
    fn depth(&self) -> usize;

    fn next_line(&mut self, simd: S, stepper: Stepper) -> Option<[S::f32s; VECTORS]>;
}

/// A panel of words, which are multiplied as they are.
pub struct Words<'a, S: Simd, const VECTORS: usize> {
    lines: Range<*const [S::f32s; VECTORS]>,
    borrowed: PhantomData<&'a [f32]>,
}

impl<'a, S: Simd, const VECTORS: usize> Words<'a, S, VECTORS> {
    #[inline(always)]
    pub fn new(words: &'a [f32]) -> Self {
        let (lines, _) = S::as_simd_f32s(words).0.as_chunks();
        Self { lines: lines.as_ptr_range(), borrowed: PhantomData }
    }
}

impl<S: Simd, const VECTORS: usize> Panel<S, VECTORS> for Words<'_, S, VECTORS> {
    #[inline(always)]
    fn depth(&self) -> usize {
        (self.lines.end.addr() - self.lines.start.addr()) / size_of::<[S::f32s; VECTORS]>()
    }

    #[inline(always)]
    fn next_line(&mut self, _: S, stepper: Stepper) -> Option<[S::f32s; VECTORS]> {
        if self.lines.start >= self.lines.end {
            return None;
        }
        // SAFETY: the pointer is within the lines that `new` borrowed.
        let line = unsafe { *self.lines.start };
        self.lines.start = stepper.advance(self.lines.start, 1);
        Some(line)
    }
}

/// A panel of 8-bit integers, which leaves a panel of [`Words`] behind as it is read.
pub struct Widening<'a, S: Simd, A, const VECTORS: usize> {
    arithmetic: A,
    integers: &'a [i8],
    widened: std::slice::IterMut<'a, [S::f32s; VECTORS]>,
}

impl<'a, S: Simd, A, const VECTORS: usize> Widening<'a, S, A, VECTORS> {
    /// `widened` must be the size of the panel as words.
    #[inline(always)]
    pub fn new(arithmetic: A, integers: &'a [i8], widened: &'a mut [f32]) -> Self {
        let (lines, _) = S::as_mut_simd_f32s(widened).0.as_chunks_mut();
        Self { arithmetic, integers, widened: lines.iter_mut() }
    }
}

impl<S: Simd, A: Arithmetic<S>, const VECTORS: usize> Panel<S, VECTORS>
    for Widening<'_, S, A, VECTORS>
{
    #[inline(always)]
    fn depth(&self) -> usize {
        self.widened.len()
    }

    #[inline(always)]
    fn next_line(&mut self, simd: S, _: Stepper) -> Option<[S::f32s; VECTORS]> {
        let widened = self.widened.next()?;
        let per_vector = A::PER_WORD * S::F32_LANES;
        let (integers, rest) = self.integers.split_at(VECTORS * per_vector);
        self.integers = rest;
        let mut line = [simd.splat_f32s(0.0); VECTORS];
        for (at, vector) in line.iter_mut().enumerate() {
            *vector = self.arithmetic.widen(simd, &integers[at * per_vector..][..per_vector]);
        }
        *widened = line;
        Some(line)
    }
}
