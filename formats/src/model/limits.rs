//! The most that one model may hold. Each is checked before the memory for it is taken.

use crate::Diagnostic;

pub(super) struct Limit(usize, &'static str);

pub(super) const TRIANGLES: Limit = Limit(1_000_000, "triangles");
pub(super) const VERTICES: Limit = Limit(4_000_000, "vertices in all its frames");
pub(super) const JOINTS: Limit = Limit(16_384, "joints or nodes");
pub(super) const POSES: Limit = Limit(4_000_000, "joints in all its frames");
pub(super) const TEXELS: Limit = Limit(128_000_000, "pixels in its textures");
pub(super) const BUFFERS: Limit = Limit(1 << 30, "bytes of data");

impl Limit {
    pub fn check(&self, count: usize) -> Result<usize, Diagnostic> {
        let &Self(most, what) = self;
        if count <= most {
            return Ok(count);
        }
        let message = format!("it has {count} {what} or more, and the limit is {most}");
        Err(Diagnostic::error("model-too-large", message))
    }
}
