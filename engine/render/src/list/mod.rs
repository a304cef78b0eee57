//! What a frame has to draw, already in the frame's coordinates and filed by band.
//!
//! The lists are filled on one thread and then only read. They keep their room from frame to frame.

mod bins;
mod polygons;

pub(crate) use bins::{Bins, tiles};
pub(crate) use polygons::{Paint, Polygon, PolygonLister, Polygons};
