//! Using the processor: its cores and its caches.

use rayon::prelude::*;

/// Does `work` on every item: on rayon if `parallel`, and otherwise without touching the pool.
#[inline]
pub(crate) fn for_each<T: Send>(
    parallel: bool,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) + Send + Sync,
) {
    if parallel {
        items.into_iter().collect::<Vec<T>>().into_par_iter().for_each(work);
    } else {
        items.into_iter().for_each(work);
    }
}

/// Asks for `values[index]` to be brought into the cache. Any index is harmless.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(values: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(index).cast());
    }
}
