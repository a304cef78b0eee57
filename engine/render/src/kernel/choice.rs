//! Picking a kernel at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use super::Kernel;

/// A kernel that this CPU can run. The default is the fastest; all draw the same picture.
///
/// It is parsed from `auto`, `scalar`, `baseline` (SSE2, NEON or wasm SIMD), `avx2` or `avx512`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Scalar,
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Work that is compiled once for each kernel.
pub(crate) trait Job {
    fn run<K: Kernel>(self, k: K);
}

impl Simd {
    /// The plain loop that the others are tested against.
    pub const SCALAR: Self = Self(Kind::Scalar);

    /// All that this CPU can run, slowest first.
    pub fn available() -> Vec<Self> {
        let kinds = [
            Some(Kind::Scalar),
            Some(Kind::Baseline),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(|_| Kind::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(|_| Kind::Avx512),
        ];
        kinds.into_iter().flatten().map(Self).collect()
    }

    pub(crate) fn run(self, job: impl Job) {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        match (self.0, level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Kind::Avx512, Some(avx512), ..) => job.run(avx512),
            (Kind::Avx2, _, Some(avx2), _) => job.run(avx2),
            (.., sse2) => job.run(sse2.expect("every x86-64 has SSE2")),
        }
        #[cfg(target_arch = "aarch64")]
        job.run(level.as_neon().expect("every aarch64 has NEON"));
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        job.run(level.as_wasm_simd128().expect("this build has wasm SIMD"));
        #[cfg(not(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "simd128"
        )))]
        job.run(fearless_simd::Fallback::new());
    }

    fn name(self) -> &'static str {
        match self.0 {
            Kind::Scalar => "scalar",
            Kind::Baseline => "baseline",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => "avx512",
        }
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::available().pop().unwrap_or(Self::SCALAR)
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Simd {
    type Err = UnknownSimd;

    fn from_str(name: &str) -> Result<Self, UnknownSimd> {
        match name {
            "auto" => Ok(Self::default()),
            _ => Self::available().into_iter().find(|simd| simd.name() == name).ok_or(UnknownSimd),
        }
    }
}

/// The name of a kernel that does not exist, or that this CPU cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownSimd;

impl fmt::Display for UnknownSimd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "this CPU can run: auto")?;
        Simd::available().iter().try_for_each(|simd| write!(f, ", {simd}"))
    }
}

impl std::error::Error for UnknownSimd {}
