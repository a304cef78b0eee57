//! A software renderer for BSP levels: a level and a camera in, pixels out. It has no window, clock
//! or file.
//!
//! | module | its part of a frame |
//! | --- | --- |
//! | `cull` | the PVS, the frustum, and the walk that sorts faces front to back |
//! | `list` | clips and projects what is left, and files it under bands of 16 rows |
//! | `band` | on each thread: spans with no overdraw, then what needs a depth test |
//! | `surface` | texture × light, cached as finished pixels |
//! | `kernel` | copies texels to pixels, once for each instruction set |
//!
//! `cargo run --example frame` runs the whole way from a map to a picture. Its heart is this:
//!
//! ```
//! use glam::Vec3;
//! use render::{Camera, Frame, Renderer, Scene, Settings};
//!
//! /// Looks along +y from the origin.
//! fn snapshot(level: world::Level) -> Frame {
//!     let mut renderer = Renderer::new(level.into(), Settings::default());
//!     let mut frame = Frame::new(640, 480);
//!     let camera = Camera::new(Vec3::ZERO, 0.0, 90.0);
//!     renderer.render(&camera, &Scene::default(), &mut frame, 640, 480);
//!     frame
//! }
//! ```

mod band;
mod camera;
mod clip;
mod cull;
mod frame;
mod kernel;
mod list;
mod observer;
mod outline;
mod picture;
mod prefetch;
mod quantize;
mod renderer;
mod scene;
mod settings;
mod sky;
mod surface;

pub use camera::Camera;
pub use cull::Frustum;
pub use frame::Frame;
pub use kernel::{Simd, UnknownSimd};
pub use observer::{Observer, Projected};
pub use picture::Picture;
pub use renderer::Renderer;
pub use scene::{Billboard, Blend, BrushModel, Fog, Light, Line, Mesh, Particle, Scene, Shading};
pub use settings::{Settings, Stats};
pub use surface::{Replacement, SecondLook};
