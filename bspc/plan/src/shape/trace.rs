//! Following the sides of pixels around each piece of a mask and each hole in it.

use glam::IVec2;

use super::Ring;
use crate::raster::Mask;

/// Each outline as the middles of the pixel sides along it, one pixel or less apart.
pub(crate) fn trace(mask: &Mask) -> Vec<Ring> {
    // Whether the top side of a pixel has been walked along. Every outline has such a side.
    let mut walked = Mask::new(mask.size);
    let mut rings = Vec::new();
    for start in mask.set_pixels() {
        if walked[start] || mask.get(start - IVec2::Y) {
            continue;
        }
        let (mut pixel, mut heading) = (start, IVec2::X);
        let mut ring = Ring::new();
        loop {
            let outward = -heading.perp();
            walked[pixel] |= heading == IVec2::X;
            ring.push(pixel.as_dvec2() + 0.5 + outward.as_dvec2() / 2.0);
            (pixel, heading) = if mask.get(pixel + heading + outward) {
                (pixel + heading + outward, outward)
            } else if mask.get(pixel + heading) {
                (pixel + heading, heading)
            } else {
                (pixel, -outward)
            };
            if (pixel, heading) == (start, IVec2::X) {
                break;
            }
        }
        rings.push(ring);
    }
    rings
}
