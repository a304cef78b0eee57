//! Asking for memory before it is read.
//!
//! In a view of tens of thousands of faces, what is known of them outgrows the processor's cache, and
//! each face would wait for its material, then for what that points to, and so on. So the loops over
//! faces ask for each link of the chain a few faces before the next.

/// With fewer faces in view, all is in the cache already, and asking only takes time.
pub(crate) const CROWD: usize = 8192;

/// Starts to bring `value` into the first-level cache.
#[inline(always)]
pub(crate) fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64).chain([size_of::<T>() - 1]) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let byte = std::ptr::from_ref(_value).cast::<i8>().wrapping_add(offset);
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 has SSE, and a prefetch reads nothing.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(byte);
        }
    }
}
