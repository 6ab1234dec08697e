//! The innermost step of a product, for each kind of number and each instruction set.

use pulp::{Arch, Simd};

pub const IS_WASM: bool = cfg!(target_arch = "wasm32");

/// Vectors across a tile. Wasm reports 32 registers, but most machines that run it have 16.
pub const fn vectors_across<S: Simd>() -> usize {
    if S::REGISTER_COUNT >= 32 && !IS_WASM { 4 } else { 2 }
}

/// Wasm has no fused multiply-add, so it needs registers for the products.
pub const TILE_HEIGHT: usize = if IS_WASM { 4 } else { 6 };

/// NEON multiplies 16-bit integers no faster than floats.
pub fn has_integer_pairs(arch: Arch) -> bool {
    cfg!(any(target_arch = "x86_64", target_arch = "wasm32")) && !matches!(arch, Arch::Scalar)
}

/// Vectors of words are typed as floats, whatever they hold.
pub trait Arithmetic<S: Simd>: Copy {
    fn multiply_add(self, simd: S, left: S::f32s, right: S::f32s, sum: S::f32s) -> S::f32s;

    fn to_floats(self, sum: S::f32s) -> S::f32s;
}

#[derive(Clone, Copy)]
pub struct Floats;

impl<S: Simd> Arithmetic<S> for Floats {
    #[inline(always)]
    fn multiply_add(self, simd: S, left: S::f32s, right: S::f32s, sum: S::f32s) -> S::f32s {
        if IS_WASM {
            simd.add_f32s(simd.mul_f32s(left, right), sum)
        } else {
            simd.mul_add_e_f32s(left, right, sum)
        }
    }

    #[inline(always)]
    fn to_floats(self, sum: S::f32s) -> S::f32s {
        sum
    }
}

/// Pairs of 16-bit integers, summed in 32 bits. It holds the proof that the machine has the
/// instructions.
#[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
#[derive(Clone, Copy)]
pub struct Pairs<S>(pub S);

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::{asm, x86_64::__m512i};

    use pulp::{
        cast, f32x8, f32x16,
        x86::{V3, V4},
    };

    use super::{Arithmetic, Pairs};

    impl Arithmetic<V3> for Pairs<V3> {
        #[inline(always)]
        fn multiply_add(self, V3 { avx2, .. }: V3, left: f32x8, right: f32x8, sum: f32x8) -> f32x8 {
            cast(avx2._mm256_add_epi32(cast(sum), avx2._mm256_madd_epi16(cast(left), cast(right))))
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x8) -> f32x8 {
            cast(self.0.avx._mm256_cvtepi32_ps(cast(sum)))
        }
    }

    impl Arithmetic<V4> for Pairs<V4> {
        #[inline(always)]
        fn multiply_add(
            self,
            V4 { avx512f, avx512bw, .. }: V4,
            left: f32x16,
            right: f32x16,
            sum: f32x16,
        ) -> f32x16 {
            cast(
                avx512f._mm512_add_epi32(
                    cast(sum),
                    avx512bw._mm512_madd_epi16(cast(left), cast(right)),
                ),
            )
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x16) -> f32x16 {
            cast(self.0.avx512f._mm512_cvtepi32_ps(cast(sum)))
        }
    }

    /// [`Pairs`] in one instruction.
    #[derive(Clone, Copy)]
    pub struct Vnni(Pairs<V4>);

    impl Vnni {
        pub fn detect(simd: V4) -> Option<Self> {
            is_x86_feature_detected!("avx512vnni").then_some(Self(Pairs(simd)))
        }
    }

    impl Arithmetic<V4> for Vnni {
        #[inline(always)]
        fn multiply_add(self, _: V4, left: f32x16, right: f32x16, sum: f32x16) -> f32x16 {
            // SAFETY: only `detect` makes a `Vnni`.
            cast(unsafe { add_pair_products(cast(sum), cast(left), cast(right)) })
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x16) -> f32x16 {
            self.0.to_floats(sum)
        }
    }

    /// In assembly, so that it inlines into code that is compiled for plain AVX-512. The machine
    /// must have VNNI.
    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn add_pair_products(mut sum: __m512i, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: the instruction touches only these registers.
        unsafe {
            asm!(
                "vpdpwssd {}, {}, {}", inout(zmm_reg) sum, in(zmm_reg) left, in(zmm_reg) right,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sum
    }
}

#[cfg(target_arch = "wasm32")]
mod wasm {
    use std::arch::wasm32::{f32x4_convert_i32x4, i32x4_add, i32x4_dot_i16x8};

    use pulp::{cast, f32x4, wasm::Simd128};

    use super::{Arithmetic, Pairs};

    impl Arithmetic<Simd128> for Pairs<Simd128> {
        #[inline(always)]
        fn multiply_add(self, _: Simd128, left: f32x4, right: f32x4, sum: f32x4) -> f32x4 {
            cast(i32x4_add(cast(sum), i32x4_dot_i16x8(cast(left), cast(right))))
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x4) -> f32x4 {
            cast(f32x4_convert_i32x4(cast(sum)))
        }
    }
}
