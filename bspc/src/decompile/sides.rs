//! Gives the sides of a solid the textures of the faces that lie on them.

use formats::map::{FaceFlags, MapBrush, MapFace, Projection};
use glam::{DVec3, DVec4};
use world::{Contents, DBounds, DPlane, Entity, Id, Level, Model, Surface, SurfaceFlags, Winding};

use super::solid::{NEAR, Solid, is_same, near};
use crate::csg::box_index::BoxIndex;

/// A solid is cut no more often than this for its textures.
const MAX_CUTS: usize = 1024;

/// The faces of one model.
pub struct Faces<'a> {
    level: &'a Level,
    all: Vec<(DPlane, Winding, Id<Surface>)>,
    index: BoxIndex,
    /// For a side that nothing is known of.
    usual: String,
}

/// The part of a face that lies on a side.
struct Patch {
    surface: Id<Surface>,
    winding: Winding,
}

/// The planes that stand on a polygon's edges, facing out.
fn rim(polygon: &Winding, normal: DVec3) -> impl Iterator<Item = DPlane> {
    polygon.edges().filter(|(from, to)| from.distance(*to) > NEAR).filter_map(move |(from, to)| {
        let out = normal.cross(to - from).try_normalize()?;
        let out = if out.abs().max_element() > 1.0 - 1e-9 { out.round() } else { out };
        Some(DPlane::new(out, out.dot(from)))
    })
}

impl<'a> Faces<'a> {
    pub fn new(level: &'a Level, model: &Model, keys: &Entity) -> Self {
        let face = |face: &world::Face| {
            let winding: Winding = level.face_points(face).map(|point| point.as_dvec3()).collect();
            (winding.len() >= 3).then(|| (level.face_plane(face).as_f64(), winding, face.surface))
        };
        let all: Vec<_> = level.faces[model.faces].iter().filter_map(face).collect();
        let plain = all.iter().map(|it| &level.surfaces[it.2]).find(|it| it.flags.is_empty());
        let usual = match plain {
            Some(surface) => &level.textures[surface.texture].name,
            None if !keys.classname().starts_with("trigger_") => "skip",
            None if level.game.target().own_palettes => "aaatrigger",
            None => "trigger",
        };
        Self {
            level,
            index: BoxIndex::new(all.iter().map(|it| it.1.bounds())),
            all,
            usual: usual.to_owned(),
        }
    }

    /// The largest first.
    fn on_side(&self, solid: &Solid, (plane, side): &(DPlane, Winding)) -> Vec<Patch> {
        let faces = near(&self.index, side.bounds()).into_iter().map(|face| &self.all[face]);
        let fits = |surface: Id<Surface>| {
            let is_liquid = self.level.surfaces[surface].flags.contains(SurfaceFlags::WARP);
            is_liquid || !solid.contents.intersects(Contents::LIQUID)
        };
        let patches =
            faces.filter(|face| is_same(&face.0, plane) && fits(face.2)).filter_map(|face| {
                let mut winding = face.1.clone();
                let overlaps = rim(side, plane.normal).all(|edge| winding.keep_behind(&edge, NEAR));
                (overlaps && winding.width() > 5.0 * NEAR)
                    .then_some(Patch { surface: face.2, winding })
            });
        let mut patches: Vec<_> = patches.collect();
        patches.sort_by(|a, b| b.winding.area().total_cmp(&a.winding.area()));
        patches
    }

    /// A compiler may have moved a texture by a part of a texel.
    fn look_alike(&self, a: Id<Surface>, b: Id<Surface>) -> bool {
        let [a, b] = [a, b].map(|surface| &self.level.surfaces[surface]);
        let is_near = |axis: usize| {
            let apart = (a.axes[axis] - b.axes[axis]).abs();
            apart.truncate().max_element() < 1e-5 && apart.w < 0.6
        };
        (a.texture, a.flags, a.value) == (b.texture, b.flags, b.value)
            && (a.flags.contains(SurfaceFlags::SKY) || is_near(0) && is_near(1))
    }

    /// A plane between two textures on one side: of those, the one that cuts the fewest faces.
    fn seam(&self, solid: &Solid) -> Option<DPlane> {
        solid.sides.iter().find_map(|side| {
            let patches = self.on_side(solid, side);
            let first = patches.first()?;
            let other = patches.iter().find(|it| !self.look_alike(it.surface, first.surface))?;
            let between = |a: &Patch, b: &Patch| -> Vec<DPlane> {
                let parts =
                    |edge: &DPlane| b.winding.iter().all(|&it| edge.distance(it) > -5.0 * NEAR);
                rim(&a.winding, side.0.normal).filter(parts).collect()
            };
            let cost = |edge: &DPlane| {
                let cuts = patches
                    .iter()
                    .filter(|it| it.winding.side(edge, 5.0 * NEAR) == world::Side::Both);
                (cuts.count(), edge.axis().is_none())
            };
            between(first, other).into_iter().chain(between(other, first)).min_by_key(cost)
        })
    }

    /// Parts that have one texture on each side.
    pub fn cut_by_texture(&self, solid: Solid) -> Vec<Solid> {
        let (mut done, mut ahead) = (Vec::new(), vec![solid]);
        while let Some(solid) = ahead.pop() {
            let seam = if done.len() + ahead.len() < MAX_CUTS { self.seam(&solid) } else { None };
            match seam.and_then(|seam| solid.behind(seam).zip(solid.behind(seam.flipped()))) {
                Some((back, front)) => ahead.extend([back, front]),
                None => done.push(solid),
            }
        }
        done
    }

    /// A thin mist for each face that has nothing behind it, such as a vine.
    pub fn without_solids(&self, solids: &[Solid]) -> Vec<Solid> {
        const THICKNESS: f64 = 1.0;
        let index = BoxIndex::new(solids.iter().map(|solid| solid.bounds));
        let is_bare = |(plane, winding, surface): &&(DPlane, Winding, Id<Surface>)| {
            let behind = winding.center() - plane.normal * 5.0 * NEAR;
            let mut solids =
                near(&index, DBounds::new(behind, behind)).into_iter().map(|it| &solids[it]);
            // Liquids and skies have faces that look inwards too.
            !self.level.surfaces[*surface].flags.intersects(SurfaceFlags::WARP | SurfaceFlags::SKY)
                && winding.width() > THICKNESS
                && !solids.any(|it| {
                    it.contents.intersects(
                        Contents::SOLID | Contents::WINDOW | Contents::SKY | Contents::MIST,
                    ) && it.planes().all(|plane| plane.distance(behind) < NEAR)
                })
        };
        let mist = |(plane, winding, _): &(DPlane, Winding, _)| {
            let back = DPlane::new(-plane.normal, THICKNESS - plane.dist);
            Solid::new(
                Contents::MIST,
                [*plane, back].into_iter().chain(rim(winding, plane.normal)),
                winding.bounds().grown(THICKNESS),
            )
        };
        self.all.iter().filter(is_bare).filter_map(mist).collect()
    }

    /// The kind of detail that a solid of the world has to be, in a game whose faces cannot say so.
    pub fn class_of(&self, solid: &Solid) -> Option<&'static str> {
        let has_holes = |patch: Patch| {
            self.level.surfaces[patch.surface].flags.contains(SurfaceFlags::ALPHA_TEST)
        };
        match solid.contents {
            _ if self.level.game.target().face_flags => None,
            Contents::MIST => Some("func_detail_illusionary"),
            Contents::SOLID
                if solid.sides.iter().flat_map(|it| self.on_side(solid, it)).any(has_holes) =>
            {
                Some("func_detail_fence")
            }
            _ => None,
        }
    }

    /// A texture whose name alone gives a brush these contents, if they need one.
    fn named_for(&self, contents: Contents) -> Option<String> {
        let target = self.level.game.target();
        let names = self.level.textures.iter().map(|texture| texture.name.clone());
        let mark = target.liquid_marks[0];
        let mut names =
            names.chain(["water", "slime", "lava"].map(|liquid| format!("{mark}{liquid}")));
        match contents {
            _ if contents.contains(Contents::PLAYER_CLIP) => Some("clip".to_owned()),
            _ if contents.intersects(Contents::LIQUID) => names.find(|name| {
                target.meaning(name).contents & Contents::LIQUID == contents & Contents::LIQUID
            }),
            Contents::SKY => Some(
                names.find(|name| target.look(name) == SurfaceFlags::SKY).unwrap_or("sky".into()),
            ),
            _ => None,
        }
    }

    /// `solid` as a brush of a model that stands at `offset`.
    pub fn brush(&self, solid: &Solid, offset: DVec3) -> MapBrush {
        let (level, is_clip) = (self.level, solid.contents.contains(Contents::PLAYER_CLIP));
        let surface_of = |side: &(DPlane, Winding)| {
            let own = solid.brush.and_then(|brush| {
                let mut sides = level.brush_sides[level.brushes[brush].sides].iter();
                sides.find(|it| is_same(&level.planes[it.plane].as_f64(), &side.0))?.surface
            });
            own.or_else(|| {
                if is_clip { None } else { Some(self.on_side(solid, side).first()?.surface) }
            })
        };
        let surfaces: Vec<_> =
            solid.sides.iter().map(|side| surface_of(side).map(|it| &level.surfaces[it])).collect();
        let seen = surfaces.iter().flatten().next().copied();
        let name = |surface: &Surface| {
            Some(level.textures[surface.texture].name.clone()).filter(|it| !it.is_empty())
        };
        let hidden = seen.and_then(name).or_else(|| self.named_for(solid.contents));
        let face = |((plane, side), surface): (&(DPlane, Winding), Option<&Surface>)| {
            let texture = surface.and_then(name).or(hidden.clone()).unwrap_or(self.usual.clone());
            let mut face =
                MapFace::new(three_points(plane, side).map(|point| point + offset), &texture);
            let moved = |axis: DVec4| axis.with_w(axis.w - axis.truncate().dot(offset));
            let axes = surface.map_or_else(
                || face.texture_axes(glam::UVec2::ONE),
                |it| it.axes.map(|axis| moved(axis.as_dvec4())),
            );
            face.projection = Projection::of_axes(axes);
            if level.game.target().face_flags {
                let (surface, value) =
                    surface.or(seen).map_or(Default::default(), |it| (it.flags, it.value));
                face.flags = Some(FaceFlags { contents: solid.contents, surface, value });
            }
            face
        };
        MapBrush { faces: solid.sides.iter().zip(surfaces).map(face).collect(), line: 0 }
    }

    pub fn origin_brush(&self, origin: DVec3) -> MapBrush {
        MapBrush::cuboid(origin - 8.0, origin + 8.0, "origin")
    }
}

/// Three points of `plane`, clockwise: corners of `side`, and whole numbers where they can be.
fn three_points(plane: &DPlane, side: &Winding) -> [DVec3; 3] {
    let on_plane = |point: &DVec3| plane.distance(*point).abs() < NEAR / 8.0;
    let widest = |points: &[DVec3]| {
        let (&a, count) = (points.first()?, points.len());
        let pairs = (1..count).flat_map(|b| (b + 1..count).map(move |c| (b, c)));
        let area =
            |&(b, c): &(usize, usize)| (points[c] - a).cross(points[b] - a).dot(plane.normal);
        let (b, c) =
            pairs.max_by(|x, y| area(x).total_cmp(&area(y))).filter(|best| area(best) > 0.5)?;
        let through = DPlane::through([a, points[b], points[c]])?;
        side.iter()
            .all(|&it| through.distance(it).abs() < NEAR / 4.0)
            .then_some([a, points[b], points[c]])
    };
    let whole: Vec<_> = side.iter().map(|point| point.round()).filter(on_plane).collect();
    widest(&whole).unwrap_or_else(|| {
        let square = Winding::covering(plane, side.bounds().grown(16.0));
        [0, 1, 2].map(|corner| (square[corner] * 1e6).round() / 1e6)
    })
}
