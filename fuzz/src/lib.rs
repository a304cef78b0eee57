//! Joins a target of `tests/damage` to libFuzzer.

use damage::{Case, spoil};

/// Makes the fuzzer of the target with this name.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::use_one_thread(), |bytes: &[u8]| {
            _ = damage::targets::$name::run(&damage::Case::from_bytes(bytes));
        });
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], len: usize, most: usize, seed: u32| {
            $crate::mutate(bytes, len, most, seed)
        });
    };
}

/// Coverage is then the same each time that an input runs.
pub fn use_one_thread() {
    _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
}

/// Half the time it is libFuzzer's own damage, and half the time ours, which knows of numbers.
pub fn mutate(bytes: &mut [u8], len: usize, most: usize, seed: u32) -> usize {
    if seed.is_multiple_of(2) {
        return libfuzzer_sys::fuzzer_mutate(bytes, len, most);
    }
    let mut case = Case::from_bytes(&bytes[..len]);
    spoil(&mut case, &mut fastrand::Rng::with_seed(seed.into()));
    let spoilt = case.to_bytes();
    let len = spoilt.len().min(most);
    bytes[..len].copy_from_slice(&spoilt[..len]);
    len
}
