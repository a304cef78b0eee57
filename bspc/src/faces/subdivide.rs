//! Cuts faces down to the largest lightmap that the original engines can hold.

use glam::{DVec3, DVec4};
use world::{DPlane, LUXEL_SIZE, Split, Surface, Winding};

use crate::epsilon::{ON_PLANE, WELD};
use crate::faces::outline;

/// One direction of a texture, measured in luxels.
struct Ruler {
    axis: DVec4,
    /// How far a corner may yet stray when it is welded and rounded to `f32`.
    slack: f64,
}

impl Ruler {
    fn new(texels: DVec4) -> Self {
        let axis = texels / f64::from(LUXEL_SIZE);
        // Here luxels lie on the grid that corners snap to, so a face can fill its lightmap exactly.
        let scale = texels.truncate().abs();
        let exact = scale.max_element() == scale.element_sum()
            && [0.25, 0.5, 1.0, 2.0].contains(&scale.max_element())
            && (texels.w * 4.0).fract() == 0.0;
        let reach = axis.truncate().abs().element_sum();
        Self { axis, slack: if exact { -ON_PLANE * reach } else { (4.0 * WELD * reach).min(0.25) } }
    }

    /// The first and the last luxel that `winding` needs.
    fn extent(&self, winding: &Winding) -> (f64, f64) {
        let luxels = winding.iter().map(|point| self.axis.dot(point.extend(1.0)));
        let (least, most) =
            luxels.fold((f64::MAX, f64::MIN), |(lo, hi), at| (lo.min(at), hi.max(at)));
        ((least - self.slack).floor(), (most + self.slack).ceil())
    }

    fn fits(&self, winding: &Winding, most: f64) -> bool {
        let (first, last) = self.extent(winding);
        last - first <= most
    }

    fn knife(&self, luxel: f64) -> DPlane {
        let length = self.axis.truncate().length();
        DPlane::new(self.axis.truncate() / length, (luxel - self.axis.w) / length)
    }

    fn slice(&self, mut rest: Winding, most: f64, slices: &mut Vec<Winding>) {
        while !self.fits(&rest, most) {
            let end = self.extent(&rest).0 + most - if self.slack > 0.0 { 0.5 } else { 0.0 };
            let Split::Both { front, back } = rest.split(&self.knife(end), ON_PLANE) else { break };
            slices.push(back);
            rest = front;
        }
        slices.push(rest);
    }
}

/// About how many faces `winding` would be cut into.
pub fn count(winding: &Winding, surface: &Surface, most: f64) -> f64 {
    let extents = surface.axes.map(|axis| Ruler::new(axis.as_dvec4()).extent(winding));
    extents.iter().map(|(first, last)| ((last - first) / most).ceil().max(1.0)).product()
}

/// `winding` cut in two, across the longer way of its lightmap.
pub fn halve(winding: Winding, surface: &Surface) -> Vec<Winding> {
    let rulers = surface.axes.map(|axis| Ruler { slack: 0.0, ..Ruler::new(axis.as_dvec4()) });
    let [s, t] = rulers.each_ref().map(|ruler| ruler.extent(&winding));
    let (ruler, (first, last)) =
        if s.1 - s.0 >= t.1 - t.0 { (&rulers[0], s) } else { (&rulers[1], t) };
    // Between two luxels, where no rounding matters.
    match winding.split(&ruler.knife(((first + last) / 2.0).floor() + 0.5), ON_PLANE) {
        Split::Both { front, back } => vec![back, front],
        _ => vec![winding],
    }
}

/// Each piece has no more than `most` steps from luxel to luxel: 16, for 256 texels, as a rule.
pub fn to_fit_lightmaps(
    mut windings: Vec<Winding>,
    surface: &Surface,
    normal: DVec3,
    most: f64,
) -> Vec<Winding> {
    let rulers = surface.axes.map(|axis| Ruler::new(axis.as_dvec4()));
    let before = windings.len();
    for ruler in &rulers {
        let mut slices = Vec::with_capacity(windings.len());
        windings.into_iter().for_each(|winding| ruler.slice(winding, most, &mut slices));
        windings = slices;
    }
    if windings.len() == before {
        return windings;
    }
    // An offcut may now fit together with a neighbour.
    outline::merge_if(windings, normal, |joined| {
        rulers.iter().all(|ruler| ruler.fits(joined, most))
    })
}
