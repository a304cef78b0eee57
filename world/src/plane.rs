//! Planes: the points `p` with `normal · p = dist`. The normal points to the front.

use glam::{DVec3, Vec3};

use crate::{Bounds, DBounds};

macro_rules! plane {
    ($(#[$doc:meta])* $name:ident, $vector:ident, $scalar:ty, $bounds:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            pub normal: $vector,
            pub dist: $scalar,
        }

        impl $name {
            pub const fn new(normal: $vector, dist: $scalar) -> Self {
                Self { normal, dist }
            }

            /// How far in front `point` is; negative behind.
            #[inline]
            pub fn distance(&self, point: $vector) -> $scalar {
                self.normal.dot(point) - self.dist
            }

            /// The least and the greatest [`Self::distance`] of any point of `bounds`.
            #[inline]
            pub fn distances(&self, bounds: $bounds) -> ($scalar, $scalar) {
                let middle = self.distance(bounds.center());
                let reach = self.normal.abs().dot(bounds.size()) * 0.5;
                (middle - reach, middle + reach)
            }

            #[inline]
            pub fn flipped(&self) -> Self {
                Self { normal: -self.normal, dist: -self.dist }
            }

            /// The axis that the normal lies along, if it lies along one.
            #[inline]
            pub fn axis(&self) -> Option<usize> {
                (0..3).find(|&axis| self.normal[axis].abs() == 1.0)
            }
        }
    };
}

plane!(
    /// A plane in a finished level.
    Plane, Vec3, f32, Bounds
);
plane!(
    /// A plane in the compiler.
    DPlane, DVec3, f64, DBounds
);

impl DPlane {
    /// The plane from whose front `points` run clockwise, or `None` if they lie in a line.
    #[inline]
    pub fn through([a, b, c]: [DVec3; 3]) -> Option<Self> {
        /// The sine of the smallest angle that still tells a direction from rounding noise.
        const IN_LINE: f64 = 1e-10;
        let (u, v) = (a - b, c - b);
        let cross = u.cross(v);
        let length = cross.length();
        (length > IN_LINE * u.length() * v.length() && length.is_finite()).then(|| {
            let normal = cross / length;
            Self { normal, dist: normal.dot(b) }
        })
    }

    /// The same plane, facing along its nearest axis and not against it, as a node's plane must.
    #[inline]
    pub fn upright(&self) -> Self {
        let backwards = self.normal[self.normal.abs().max_position()] < 0.0;
        let Self { normal, dist } = if backwards { self.flipped() } else { *self };
        // Adding zero turns -0 into 0.
        Self { normal: normal + 0.0, dist: dist + 0.0 }
    }

    #[inline]
    pub fn as_f32(&self) -> Plane {
        Plane::new(self.normal.as_vec3(), self.dist as f32)
    }
}

impl Plane {
    #[inline]
    pub fn as_f64(&self) -> DPlane {
        DPlane::new(self.normal.as_dvec3(), f64::from(self.dist))
    }
}
