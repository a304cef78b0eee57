//! The ways of showing the 3D view. Each is worked out from the renderer's own polygons.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use ui::mix;
use ui::words::grouped;
use world::{Face, Id, Level};

use super::observed::{ObservedFrame, Run};
use super::style::{AIR, GROUND, HEAT, MIPS, Tint, leaf_color};
use super::tree::{Part, Tree};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Textures,
    Wireframe,
    Leaves,
    Portals,
    Lightmaps,
    Mips,
    Overdraw,
}

impl Look {
    pub(super) const ALL: [(Self, &str, &str); 7] = [
        (Self::Textures, "Textures", "The level as it is played. V goes to the next view."),
        (Self::Wireframe, "Wireframe", "The edges of every face that the renderer draws."),
        (Self::Leaves, "Leaves", "Each leaf of the tree in a colour of its own."),
        (Self::Portals, "Portals", "The openings between leaves."),
        (Self::Lightmaps, "Lightmaps", "The stored light alone, with no textures."),
        (Self::Mips, "Mip levels", "Which size of its texture each face is drawn with."),
        (Self::Overdraw, "Overdraw", "How many faces lie behind one another at each pixel."),
    ];

    pub(super) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }

    pub(super) fn caption(self, observed: &ObservedFrame) -> String {
        let fixed = match self {
            Self::Textures => {
                "Click a wall, a leaf or a node in any of the three views, and it lights up in the \
                 other two. Drag to look round, fly with W, A, S and D, or drag your marker in the \
                 plan."
            }
            Self::Wireframe => {
                let hidden = observed.polygons.iter().filter(|it| it.is_solid && it.shown == 0);
                return format!(
                    "These are the edges of the {} faces that fall on the picture. The faint ones \
                     are behind nearer walls, and {} faces do not show at all.",
                    grouped(observed.stats.faces_drawn),
                    grouped(hidden.count())
                );
            }
            Self::Leaves => {
                "Each wall has the colour and the number of the leaf in front of it. Every leaf is \
                 convex, so nothing in it can hide anything else in it."
            }
            Self::Portals => {
                "A portal is an opening from one leaf into the next. Those of your own leaf are \
                 filled in, and those of the leaves that you may see are outlined."
            }
            Self::Lightmaps => {
                "This is the light alone, which the compiler stored as one sample for every 16 \
                 texels. The renderer multiplies each texture by it once, and keeps the result."
            }
            Self::Mips => {
                "A far wall is drawn with a smaller copy of its texture, so that it does not \
                 shimmer. Each mip level is half as wide as the one before."
            }
            Self::Overdraw => {
                let each = observed.pixels_covered() as f32 / observed.pixels_shown().max(1) as f32;
                return format!(
                    "The lighter a pixel, the more faces lie behind one another there: {each:.2} \
                     on average. Painting back to front would draw them all, but this renderer \
                     draws only the nearest."
                );
            }
        };
        fixed.to_owned()
    }

    /// What its colours mean.
    pub(super) fn legend(self) -> Vec<(u32, &'static str)> {
        match self {
            Self::Mips => {
                MIPS.into_iter().zip(["0: full", "1: half", "2: quarter", "3: eighth"]).collect()
            }
            Self::Overdraw => {
                HEAT[1..].iter().copied().zip(["1 layer", "2", "3", "4", "5", "6+"]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Changes the picture of `observed`. Only leaves need its `pieces`.
    pub(super) fn apply(
        self,
        observed: &mut ObservedFrame,
        level: &Level,
        tree: &Tree,
        pieces: &[(Run, Id<Part>)],
    ) {
        let width = observed.width();
        let shaded = |color: u32, face: Id<Face>| {
            let towards =
                level.face_plane(&level.faces[face]).normal.dot(Vec3::new(0.3, 0.55, 0.78));
            mix(0, color, (218.0 + 37.0 * towards) as u8)
        };
        if self == Self::Overdraw {
            let layers = observed.layers();
            return observed.picture.iter_mut().zip(layers).for_each(|(pixel, n)| *pixel = heat(n));
        }
        let ObservedFrame { picture, polygons, runs, .. } = observed;
        let polygon = |run: &Run| &polygons[run.polygon as usize];
        match self {
            Self::Wireframe => {
                picture.fill(GROUND);
                for run in &*runs {
                    picture[run.pixels(width)].fill(shaded(0x30_36_44, polygon(run).face));
                }
            }
            Self::Leaves => {
                for (run, part) in pieces {
                    let color = shaded(color_of(tree, *part), polygon(run).face);
                    picture[run.pixels(width)].fill(color);
                }
                draw_borders(picture, width);
            }
            Self::Mips => {
                brighten(picture);
                for run in &*runs {
                    let Some(mip) = polygon(run).mip else { continue };
                    let color = MIPS[usize::from(mip).min(MIPS.len() - 1)];
                    Tint::plain(color).lay(0, 0, &mut picture[run.pixels(width)], 160);
                }
            }
            _ => brighten(picture),
        }
    }
}

pub(super) fn heat(layers: u16) -> u32 {
    HEAT[usize::from(layers).min(HEAT.len() - 1)]
}

/// The colour of a leaf, or of a cell that is still to be split.
pub(super) fn color_of(tree: &Tree, part: Id<Part>) -> u32 {
    match tree.is_solid(part) {
        true => AIR,
        false => leaf_color(tree.parts[part].number.unwrap_or(part.index())),
    }
}

/// Lifts the shadows, which a projector would lose.
pub(super) fn brighten(picture: &mut [u32]) {
    for pixel in picture {
        let lift = |shift: u32| {
            let light = *pixel >> shift & 0xFF;
            let dark = 255 - light;
            (light + ((light * dark * dark * 3) >> 17)) << shift
        };
        *pixel = lift(0) | lift(8) | lift(16);
    }
}

/// Darkens each pixel that differs from the one to its right or the one below.
fn draw_borders(picture: &mut [u32], width: usize) {
    for at in 0..picture.len().saturating_sub(width) {
        let pixel = picture[at];
        if pixel != picture[at + width] || pixel != picture[at + 1] {
            picture[at] = pixel >> 2 & 0x3F_3F_3F;
        }
    }
}

/// For each leaf that shows in more than `least` pixels, one of them near their middle.
pub(super) fn label_places(pieces: &[(Run, Id<Part>)], least: usize) -> Vec<(Id<Part>, IVec2)> {
    let middle =
        |run: &Run| IVec2::new((run.columns.start + run.columns.end) as i32 / 2, run.row as i32);
    let mut areas = FxHashMap::<(Id<Part>, u32), Vec<&Run>>::default();
    pieces.iter().for_each(|(run, part)| areas.entry((*part, run.polygon)).or_default().push(run));
    let area = |runs: &[&Run]| runs.iter().map(|run| run.columns.len()).sum::<usize>();
    let mut places: Vec<_> = (areas.iter().map(|(&(part, _), runs)| (part, area(runs), runs)))
        .filter(|&(_, area, _)| area > least)
        .map(|(part, area, runs)| {
            let mut above = 0;
            let halfway = runs.iter().find(|run| {
                above += run.columns.len();
                2 * above >= area
            });
            (part, area, middle(halfway.unwrap_or(&runs[0])))
        })
        .collect();
    places.sort_unstable_by_key(|&(part, area, at)| (part, std::cmp::Reverse(area), at.to_array()));
    places.dedup_by_key(|place| place.0);
    places.into_iter().map(|(part, _, at)| (part, at)).collect()
}
