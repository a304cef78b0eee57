//! Axis-aligned boxes, in both precisions.

use glam::{DVec3, Vec3};

use crate::DPlane;

macro_rules! bounds {
    ($(#[$doc:meta])* $name:ident, $vector:ident, $scalar:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            pub min: $vector,
            pub max: $vector,
        }

        impl $name {
            /// Holds nothing: its union with any box is that box.
            pub const EMPTY: Self = Self { min: $vector::INFINITY, max: $vector::NEG_INFINITY };

            pub const fn new(min: $vector, max: $vector) -> Self {
                Self { min, max }
            }

            /// The smallest box that holds all of `points`.
            #[inline]
            pub fn around(points: impl IntoIterator<Item = $vector>) -> Self {
                points.into_iter().fold(Self::EMPTY, |all, p| all.union(Self::new(p, p)))
            }

            #[inline]
            pub fn is_empty(self) -> bool {
                self.min.cmpgt(self.max).any()
            }

            #[inline]
            pub fn union(self, other: Self) -> Self {
                Self { min: self.min.min(other.min), max: self.max.max(other.max) }
            }

            #[inline]
            pub fn grown(self, by: $scalar) -> Self {
                Self { min: self.min - by, max: self.max + by }
            }

            #[inline]
            pub fn moved(self, by: $vector) -> Self {
                Self { min: self.min + by, max: self.max + by }
            }

            #[inline]
            pub fn center(self) -> $vector {
                (self.min + self.max) * 0.5
            }

            #[inline]
            pub fn size(self) -> $vector {
                self.max - self.min
            }

            #[inline]
            pub fn contains(self, point: $vector) -> bool {
                point.cmpge(self.min).all() && point.cmple(self.max).all()
            }

            /// Whether the boxes overlap or touch.
            #[inline]
            pub fn touches(self, other: Self) -> bool {
                self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
            }
        }
    };
}

bounds!(
    /// A box in a finished level.
    Bounds, Vec3, f32
);
bounds!(
    /// A box in the compiler.
    DBounds, DVec3, f64
);

impl Bounds {
    pub fn as_f64(self) -> DBounds {
        DBounds::new(self.min.as_dvec3(), self.max.as_dvec3())
    }
}

impl DBounds {
    /// Its sides, facing out: -x, +x, -y, +y, -z, +z.
    #[inline]
    pub fn planes(self) -> [DPlane; 6] {
        std::array::from_fn(|side| match (side / 2, side % 2) {
            (axis, 0) => DPlane::new(-DVec3::AXES[axis], -self.min[axis]),
            (axis, _) => DPlane::new(DVec3::AXES[axis], self.max[axis]),
        })
    }
    #[inline]
    pub fn as_f32(self) -> Bounds {
        Bounds::new(self.min.as_vec3(), self.max.as_vec3())
    }
}
