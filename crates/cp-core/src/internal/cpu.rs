//! Using the processor's cores and vectors, with results that depend on neither.

use rayon::prelude::*;

/// The results of `job` for `0..count`, found in parallel; or else the first fault in that order.
pub fn in_parallel<T: Send, E: Send>(
    count: usize,
    job: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let results: Vec<_> = (0..count).into_par_iter().map(&job).collect();
    results.into_iter().collect()
}

/// Runs a closure compiled for the widest vectors that this processor has.
///
/// Only code inlined into it is recompiled, so mark what it calls `#[inline(always)]`. Rust never
/// fuses or reorders floating-point operations, so every processor gives the same bits.
#[doc(hidden)]
#[macro_export]
macro_rules! vectorised {
    ($($kernel:tt)*) => { $crate::internal::dispatch(#[inline(always)] $($kernel)*) };
}

/// The body of [`vectorised!`]. Its bound makes the closure an `FnOnce`: any other kind is called
/// through a shim, which is not inlined and so is compiled without the vectors.
#[inline(always)]
pub fn dispatch<T>(kernel: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(kernel)
}
