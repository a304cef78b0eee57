//! The polygons that cast shadows, and whom each of them casts on.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A, Vec4};
use world::{Contents, Id, LevelData, Palette, Surface, SurfaceFlags};

use super::Sources;
use super::bvh::{self, Bvh, Span};
use super::facet::{Facet, Look, MAIN_CHANNEL, Stance};
use super::lanes::{LANES, LaneSet, Vectors, Wide, Wide3, each_lane, lanes_of};
use super::outline::{Outline, above};

/// Each polygon is grown by this, so that no ray slips through the crack between two.
const OVERLAP: f32 = 0.02;

/// Who asks whether a ray is blocked.
#[derive(Clone, Copy)]
pub struct Receiver {
    pub model: usize,
    pub switch: Option<u8>,
    /// The channels of the things that block the ray.
    pub channels: u32,
}

impl Receiver {
    pub const WORLD: Self = Self { model: 0, switch: None, channels: MAIN_CHANNEL };
    /// A point of the light grid. A prop is lit by those around it, so they are not in its shadow.
    pub const AIR: Self = Self { model: usize::MAX, ..Self::WORLD };

    pub fn new(facet: &Facet, channels: u32) -> Self {
        Self { model: facet.model, switch: facet.stance.switch, channels }
    }
}

/// What rays have passed through.
pub struct Veil {
    /// The lanes that have passed through anything.
    pub lanes: LaneSet,
    pub tint: [Vec3; LANES],
    /// The style of a switchable shadow, or 0.
    pub switch: [u8; LANES],
}

impl Veil {
    pub const CLEAR: Self = Self { lanes: 0, tint: [Vec3::ONE; LANES], switch: [0; LANES] };
}

/// Whom a model, or a face of one, casts its shadow on.
#[derive(Clone, Copy)]
pub struct Caster {
    pub model: usize,
    stance: Stance,
    channels: u32,
    on_itself: bool,
    on_world: bool,
    on_others: bool,
}

impl Caster {
    /// `None` if it casts on nothing.
    pub fn new(model: usize, stance: Stance, look: &Look) -> Option<Self> {
        let by_default = model == 0 || look.channels != MAIN_CHANNEL || stance.switch.is_some();
        let on_others = look.shadow.unwrap_or(by_default);
        let on_itself = on_others || (model != 0 && look.shadows_itself);
        let on_world = on_others || (model != 0 && look.shadows_world);
        let caster =
            Self { model, stance, channels: look.channels, on_itself, on_world, on_others };
        (on_itself || on_world).then_some(caster)
    }

    fn concerns(&self, receiver: &Receiver) -> bool {
        self.channels & receiver.channels != 0
            && (self.on_others
                || (self.on_itself && receiver.model == self.model)
                || (self.on_world && receiver.model == 0))
    }

    /// The style that switches its shadow on `receiver`. Its shadow on itself is always there.
    fn switch(&self, receiver: &Receiver) -> Option<u8> {
        if self.stance.switch != receiver.switch { self.stance.switch } else { None }
    }

    pub fn always_shadows(&self, receiver: &Receiver) -> bool {
        self.concerns(receiver) && self.switch(receiver).is_none()
    }
}

#[derive(Clone, Copy)]
enum Material {
    Opaque,
    /// Opaque too, but samples do not keep clear of it.
    Prop,
    Fence(Id<Surface>),
    /// With how much it colours light.
    Glass(Id<Surface>, f32),
}

/// What a ray needs to know to meet a convex polygon.
pub struct Occluder {
    pub plane: Vec4,
    /// A triangle repeats an edge, so that most polygons are tested with no loop.
    edges: [Vec4; 4],
    more_edges: Box<[Vec4]>,
    /// The number of its facet; past the last for the side of an unseen brush.
    pub facet: u32,
    /// It stops every ray of the main channel, whoever asks.
    pub plain: bool,
    pub sky: bool,
}

/// Points, and the way that each goes.
#[derive(Clone, Copy)]
pub struct Rays<S: Simd> {
    pub origin: Wide3<S>,
    pub step: Wide3<S>,
}

impl Occluder {
    fn new(outline: &Outline, facet: u32, plain: bool, sky: bool) -> Self {
        let edge = |index: usize| outline.edges[index] - Vec4::W * OVERLAP;
        let count = outline.edges.len();
        let edges = [0, 1, 2, 3 % count].map(edge);
        let more_edges = (4..count).map(edge).collect();
        Self { plane: outline.plane, edges, more_edges, facet, plain, sky }
    }

    /// After how many steps each ray meets the plane, and the lanes that meet the polygon within
    /// `limit` steps.
    #[inline(always)]
    pub fn meet<S: Simd>(&self, rays: &Rays<S>, limit: Wide<S>) -> (Wide<S>, LaneSet) {
        let steps = -rays.origin.above(&self.plane) / rays.step.along(self.plane.truncate());
        let point = rays.origin + rays.step * steps;
        let [a, b, c, d] = &self.edges;
        let mut depth = point.above(a).min(point.above(b)).min(point.above(c).min(point.above(d)));
        for edge in &self.more_edges {
            depth = depth.min(point.above(edge));
        }
        (steps, lanes_of(steps.simd_gt(0.0) & steps.simd_lt(limit) & depth.simd_ge(0.0)))
    }

    /// The same for one ray.
    #[inline(always)]
    pub fn meet_one(&self, [origin, step]: [Vec3A; 2], limit: f32) -> Option<f32> {
        let steps = -above(self.plane, origin.into()) / Vec3A::from_vec4(self.plane).dot(step);
        let point = Vec3::from(origin + step * steps);
        let [a, b, c, d] = self.edges;
        let depths = Vec4::new(above(a, point), above(b, point), above(c, point), above(d, point));
        let inside = depths.cmpge(Vec4::ZERO).all() & (steps > 0.0) & (steps < limit);
        (inside && self.more_edges.iter().all(|&edge| above(edge, point) >= 0.0)).then_some(steps)
    }
}

/// Everything that casts a shadow.
pub struct Occluders<'a> {
    level: &'a LevelData,
    pub all: Vec<Occluder>,
    pub spans: Vec<Span>,
    rules: Vec<(Caster, Material)>,
    pub tree: Bvh,
    /// The numbers of those that are sky, and a tree of these alone.
    pub skies: Vec<u32>,
    pub sky_tree: Bvh,
    /// The brush models that cast shadows and have solid insides.
    pub solid_models: Vec<Caster>,
}

impl<'a> Occluders<'a> {
    pub fn new(
        level: &'a LevelData,
        sources: &Sources,
        facets: &[Facet],
        looks: &[Look],
        stances: &[Stance],
        props: &[[Vec3; 3]],
    ) -> Self {
        let (mut all, mut spans, mut rules) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |outline: &Outline, facet: u32, caster: Caster, material, sky| {
            let plain = matches!(material, Material::Opaque)
                && caster.on_others
                && caster.channels == MAIN_CHANNEL
                && caster.stance.switch.is_none();
            all.push(Occluder::new(outline, facet, plain, sky));
            spans.push(bvh::grown(outline.span(), 2.0 * OVERLAP));
            rules.push((caster, material));
        };
        let mut solid_models: Vec<Caster> = Vec::new();
        for (facet, index) in facets.iter().zip(0..) {
            let Some(caster) = Caster::new(facet.model, facet.stance, facet.look) else { continue };
            let Some(material) = material(level, facet) else { continue };
            add(&facet.outline, index, caster, material, facet.is_sky());
            let known = solid_models.last().is_some_and(|last| last.model == facet.model);
            if facet.model != 0 && !known && matches!(material, Material::Opaque) {
                solid_models.push(caster);
            }
        }
        // A model with no faces at all is how a mapper gets a shadow from nothing.
        for (index, model) in level.models.iter().enumerate().skip(1) {
            let caster =
                Caster::new(index, stances[index], &looks[sources.model_entity[index] as usize]);
            if model.faces.is_empty()
                && let Some(caster) = caster
            {
                let brushes = level.brushes[model.brushes].iter();
                for brush in brushes.filter(|brush| brush.contents.contains(Contents::SOLID)) {
                    let sides = level.brush_sides[brush.sides].iter();
                    let sides = sides.filter_map(|side| {
                        Outline::of_side(level, brush, side, caster.stance.offset)
                    });
                    sides.for_each(|side| add(&side, u32::MAX, caster, Material::Opaque, false));
                }
            }
        }
        let (stance, channels) = (Stance::default(), MAIN_CHANNEL);
        let caster = Caster {
            model: 0,
            stance,
            channels,
            on_itself: false,
            on_world: true,
            on_others: false,
        };
        for &[a, b, c] in props {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            if let Some(outline) = Outline::new([a, c, b], normal.extend(normal.dot(a))) {
                add(&outline, u32::MAX, caster, Material::Prop, false);
            }
        }
        let skies: Vec<u32> = (0..).zip(&all).filter(|(_, it)| it.sky).map(|(at, _)| at).collect();
        let sky_tree = Bvh::new(skies.iter().map(|&index| spans[index as usize]));
        let tree = Bvh::new(spans.iter().copied());
        Self { level, all, spans, rules, tree, skies, sky_tree, solid_models }
    }

    /// Whether it stops `receiver`'s rays wherever they meet it.
    pub fn is_wall(&self, index: u32, receiver: &Receiver) -> bool {
        let (caster, material) = &self.rules[index as usize];
        matches!(material, Material::Opaque) && caster.always_shadows(receiver)
    }

    /// Which of the rays in `lanes`, which meet an occluder at `points`, it stops. What it does to
    /// the others goes into `veil`.
    #[inline(never)]
    pub fn sift(
        &self,
        index: u32,
        receiver: &Receiver,
        points: &Vectors,
        lanes: LaneSet,
        veil: &mut Veil,
    ) -> LaneSet {
        let (caster, material) = &self.rules[index as usize];
        if !caster.concerns(receiver) {
            return 0;
        }
        let texel = |surface, lane| self.texel(surface, points.get(lane) - caster.stance.offset);
        let stopped = match *material {
            Material::Opaque | Material::Prop => lanes,
            Material::Fence(surface) => each_lane(lanes)
                .filter(|&lane| texel(surface, lane) != Some(Palette::TRANSPARENT))
                .fold(0, |set, lane| set | 1 << lane),
            Material::Glass(surface, alpha) => {
                for lane in each_lane(lanes) {
                    let Some(texel) = texel(surface, lane) else { continue };
                    let texture = &self.level.textures[self.level.surfaces[surface].texture];
                    let color =
                        self.level.palette_of(texture).colors[usize::from(texel)].map(f32::from);
                    // The darkest pane counts, so a pane's two sides do not colour light twice.
                    let tint = Vec3::ONE.lerp(Vec3::from(color) / 255.0, alpha);
                    veil.tint[lane] = veil.tint[lane].min(tint);
                    veil.lanes |= 1 << lane;
                }
                0
            }
        };
        let Some(style) = caster.switch(receiver) else { return stopped };
        each_lane(stopped).for_each(|lane| veil.switch[lane] = veil.switch[lane].max(style));
        veil.lanes |= stopped;
        0
    }

    /// `None` if the texture was not found.
    fn texel(&self, surface: Id<Surface>, point: Vec3) -> Option<u8> {
        let surface = &self.level.surfaces[surface];
        let texture = &self.level.textures[surface.texture];
        let at = surface.texel(point).floor().as_ivec2();
        let column = at.x.rem_euclid(texture.width as i32) as usize;
        let row = at.y.rem_euclid(texture.height as i32) as usize;
        (!texture.placeholder).then(|| texture.mips[0][row * texture.width as usize + column])
    }
}

/// `None` if light passes through as if it were not there.
fn material(level: &LevelData, facet: &Facet) -> Option<Material> {
    let surface = level.faces[facet.id].surface;
    // With both of Quake 2's translucencies at once, some engines draw a fence.
    let fence = facet.flags.contains(SurfaceFlags::ALPHA_TEST)
        || facet.flags.contains(SurfaceFlags::TRANS33 | SurfaceFlags::TRANS66);
    if facet.hidden || (fence && level.textures[facet.texture].placeholder) {
        None
    } else if fence {
        Some(Material::Fence(surface))
    } else if let Some(alpha) = facet.glass() {
        Some(Material::Glass(surface, alpha))
    } else {
        (!facet.is_liquid() || facet.model != 0).then_some(Material::Opaque)
    }
}
