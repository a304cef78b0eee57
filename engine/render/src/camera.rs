//! Where the eye is, and how it maps the level to pixels.

use glam::{Mat3A, Vec2, Vec3, Vec3A};
use world::Placement;

/// An eye in the level. Pixels are square, so the frame's shape sets the vertical field of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    /// Pitch, yaw and roll in degrees. Yaw 0 looks along +x, and positive pitch looks down.
    pub angles: Vec3,
    /// The angle from the left edge of the frame to the right, in degrees.
    pub fov: f32,
}

impl Camera {
    /// A level camera, 90° wide.
    pub fn new(position: Vec3, pitch: f32, yaw: f32) -> Self {
        Self { position, angles: Vec3::new(pitch, yaw, 0.0), fov: 90.0 }
    }
}

/// A camera and a frame's size, in the space of the world or of one brush model.
///
/// The centre of the top left pixel is (0, 0), and y runs down. In clip space z is the depth, and
/// what is in view has x and y between -z and z.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct View {
    pub eye: Vec3A,
    /// From an offset from the eye to clip space.
    pub to_clip: Mat3A,
    /// From a direction to the [`Gradient`] that gives its dot product with each pixel's ray.
    /// A ray is one unit of depth long.
    pub to_gradient: Mat3A,
    pub size: Vec2,
    /// The pixels that one unit covers at a depth of one.
    pub focal_length: f32,
    half: Vec3A,
    middle: Vec3A,
}

impl View {
    pub fn new(camera: &Camera, width: usize, height: usize) -> Self {
        let turn = Mat3A::from_quat(Placement::new(Vec3::ZERO, camera.angles).rotation);
        let (forward, right, down) = (turn.x_axis, -turn.y_axis, -turn.z_axis);
        let size = Vec2::new(width as f32, height as f32);
        let focal_length = 0.5 * size.x / (0.5 * camera.fov.clamp(1.0, 170.0)).to_radians().tan();
        let zoom = 2.0 * focal_length / size;
        let corner = (1.0 - size) * 0.5 / focal_length;
        let first_ray = forward + right * corner.x + down * corner.y;
        Self {
            eye: camera.position.into(),
            to_clip: Mat3A::from_cols(right * zoom.x, down * zoom.y, forward).transpose(),
            to_gradient: Mat3A::from_cols(right / focal_length, down / focal_length, first_ray)
                .transpose(),
            size,
            focal_length,
            half: (size * 0.5).extend(1.0).into(),
            middle: (size * 0.5 - 0.5).extend(0.0).into(),
        }
    }

    /// The same view, as a model that is placed so sees it.
    pub fn inside(&self, placement: &Placement) -> Self {
        let turn = Mat3A::from_quat(placement.rotation);
        Self {
            eye: placement.to_model(self.eye.into()).into(),
            to_clip: self.to_clip * turn,
            to_gradient: self.to_gradient * turn,
            ..*self
        }
    }

    #[inline]
    pub fn clip(&self, point: Vec3A) -> Vec3A {
        self.to_clip * (point - self.eye)
    }

    /// The pixel of a point in clip space, and 1 / depth.
    #[inline]
    pub fn project(&self, clip: Vec3A) -> Vec3A {
        /// Keeps the tip of the frustum from dividing by zero.
        const LEAST_DEPTH: f32 = 1e-4;
        clip.with_z(1.0) / clip.z.max(LEAST_DEPTH) * self.half + self.middle
    }

    #[inline]
    pub fn gradient(&self, direction: Vec3A) -> Gradient {
        self.to_gradient * direction
    }
}

/// A value that is linear over the frame: its dot product with (x, y, 1).
pub(crate) type Gradient = Vec3A;
