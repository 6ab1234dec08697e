//! Choosing the instruction set at run time.

use std::sync::LazyLock;

use pulp::Arch;

/// Returns the widest SIMD that this machine has. `ASKWRIGHT_SIMD=avx2` narrows it, to measure what
/// older machines run.
pub fn chosen() -> Arch {
    static CHOSEN: LazyLock<Arch> = LazyLock::new(|| {
        let is_narrowed =
            std::env::var("ASKWRIGHT_SIMD").is_ok_and(|name| name.eq_ignore_ascii_case("avx2"));
        avx2().filter(|_| is_narrowed).unwrap_or_default()
    });
    *CHOSEN
}

pub fn avx2() -> Option<Arch> {
    #[cfg(target_arch = "x86_64")]
    return pulp::x86::V3::try_new().map(Arch::V3);
    #[cfg(not(target_arch = "x86_64"))]
    None
}

/// Runs `$body` compiled for the [`chosen`] instructions. All that it calls must inline into it.
macro_rules! vectorised {
    ($body:expr) => {
        $crate::nn::cpu::simd::dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorised;

/// The bound makes the closure `FnOnce` itself. Any other kind is called through a shim that does
/// not inline, and so would run without the wide instructions.
#[inline(always)]
pub fn dispatch<R>(body: impl FnOnce() -> R) -> R {
    chosen().dispatch(body)
}
