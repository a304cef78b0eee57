//! The one place that builds the renderer's scene from the game.
//!
//! Each thing that can be seen goes into an octree with its box. Those that the PVS and the frustum
//! let through are then dressed: turned into brush models, lights and billboards.

use game::cast::{Action, Mover, Trigger};
use game::octree::Octree;
use game::{Body, TICK, ticks};
use glam::{Vec2, Vec3};
use render::{Billboard, Blend, BrushModel, Light, Line, Mesh, Picture, Renderer, Scene};
use ui::{Canvas, Frustum};
use world::{Bounds, Contents, Id};

use super::fray::{Fray, Piece};
use super::troupe::{Act, Troupe, recycled};
use super::{Census, Moment, Viewer};
use crate::scenery::Scenery;

const KEY_GLOW_RADIUS: f32 = 140.0;

/// Something that can be seen, or whose light can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Mover(Id<Mover>),
    Key(Id<Trigger>),
    Act(Act),
    Fray(Piece),
}

/// The lists of a scene, kept from frame to frame so that none is allocated again.
pub(super) struct SceneBuilder {
    things: Octree<Thing>,
    in_view: Vec<Thing>,
    styles: Vec<f32>,
    brush_models: Vec<BrushModel>,
    lights: Vec<Light>,
    /// The place and colour of each key in view.
    keys: Vec<(Vec3, [u8; 4])>,
    key_picture: Picture,
    pub leak: Vec<Line>,
    /// The renderer's shares of the shift.
    shift: [u8; 8],
    /// The share that is the next to change.
    turn: Option<usize>,
    pub troupe: Troupe,
    fray: Fray,
    /// Empty between frames.
    meshes: Vec<Mesh<'static>>,
}

impl SceneBuilder {
    pub fn new(leak: &[Vec3], scenery: Scenery) -> Self {
        let piece = |&ends| Line { ends, color: [255, 40, 40], through_walls: true };
        Self {
            things: Octree::default(),
            in_view: Vec::new(),
            styles: Vec::new(),
            brush_models: Vec::new(),
            lights: Vec::new(),
            keys: Vec::new(),
            key_picture: key_picture(),
            fray: Fray::default(),
            troupe: Troupe::new(scenery),
            meshes: Vec::new(),
            shift: [0; 8],
            turn: None,
            leak: leak.array_windows().map(piece).collect(),
        }
    }

    pub fn draw(
        &mut self,
        moment: &Moment,
        renderer: &mut Renderer,
        canvas: &mut Canvas,
    ) -> Census {
        self.gather(moment);
        self.cull(moment, renderer, canvas.width as f32 / canvas.height as f32);
        self.dress(moment);
        self.follow_meter(moment);
        let billboards: smallvec::SmallVec<[_; 8]> = (self.keys.iter())
            .map(|&(center, color)| Billboard {
                center,
                size: Vec2::splat(32.0),
                picture: &self.key_picture,
                color,
                blend: Blend::Alpha,
            })
            .chain(self.troupe.billboards())
            .chain(self.fray.billboards())
            .collect();
        let mut meshes = recycled(std::mem::take(&mut self.meshes));
        meshes.extend(self.troupe.meshes());
        meshes.extend(self.fray.meshes(&self.troupe.scenery.kit));
        let scene = Scene {
            time: moment.seconds(),
            styles: &self.styles,
            brush_models: &self.brush_models,
            lights: &self.lights,
            meshes: &meshes,
            billboards: &billboards,
            particles: &self.troupe.particles,
            lines: &self.leak,
            tint: tint(moment),
            shift: self.shift,
        };
        let world =
            renderer.render(&moment.camera, &scene, canvas.pixels, canvas.width, canvas.height);
        self.meshes = recycled(meshes);
        Census { world, things: self.things.len(), things_in_view: self.in_view.len() }
    }

    /// Brings one share of the faces up to date in each frame, and all of them in the first.
    fn follow_meter(&mut self, moment: &Moment) {
        let now = (moment.game.state.meter.shift() * 255.0) as u8;
        match self.turn {
            Some(turn) => self.shift[turn] = now,
            None => self.shift.fill(now),
        }
        self.turn = Some(self.turn.map_or(0, |turn| (turn + 1) % self.shift.len()));
    }

    fn gather(&mut self, moment @ &Moment { game, blend, .. }: &Moment) {
        let (cast, state) = (&game.cast, &game.state);
        let movers = cast.movers.ids().filter(|id| state.movers[id.index()].present).map(|id| {
            let mover = &cast.movers[id];
            let glow = mover.glow.map_or(1.0, |glow| glow.radius);
            (mover.bounds_at(game.mover_pose(id, blend)).grown(glow), Thing::Mover(id))
        });
        let keys = cast.triggers.ids().filter_map(|id| {
            let Trigger { action: Action::GiveKey(_), volume, .. } = cast.triggers[id] else {
                return None;
            };
            let there = !state.triggers[id.index()].spent;
            there.then_some((volume?.grown(KEY_GLOW_RADIUS), Thing::Key(id)))
        });
        let acts = self.troupe.acts(moment).map(|(bounds, act)| (bounds, Thing::Act(act)));
        let pieces = Fray::pieces(moment, &self.troupe.scenery.kit)
            .map(|(bounds, it)| (bounds, Thing::Fray(it)));
        self.things.fill(movers.chain(keys).chain(acts).chain(pieces));
    }

    fn cull(&mut self, moment: &Moment, renderer: &mut Renderer, aspect: f32) {
        renderer.look_from(moment.camera.position);
        let frustum = Frustum::new(&moment.camera, aspect);
        let may_show = |bounds: Bounds| frustum.may_hold(bounds) && renderer.may_see(bounds);
        self.in_view.clear();
        self.in_view.extend(self.things.matching(may_show));
        // The octree's order changes as things move, and coplanar doors would flicker with it.
        self.in_view.sort_unstable();
    }

    fn dress(&mut self, moment: &Moment) {
        self.styles.clear();
        self.styles.extend(moment.game.light_styles());
        self.brush_models.clear();
        self.lights.clear();
        self.keys.clear();
        self.troupe.begin_frame();
        self.fray.begin_frame();
        let usable = moment.game.usable().filter(|_| moment.seen_by != Viewer::Onlooker);
        for index in 0..self.in_view.len() {
            match self.in_view[index] {
                Thing::Mover(id) => self.dress_mover(moment, id, usable),
                Thing::Fray(piece) => {
                    self.fray.dress(moment, &self.troupe.scenery.kit, piece, &mut self.lights)
                }
                Thing::Act(act) => self.troupe.dress(moment, act),
                Thing::Key(id) => self.dress_key(moment, &moment.game.cast.triggers[id]),
            }
        }
    }

    fn dress_mover(&mut self, moment: &Moment, id: Id<Mover>, usable: Option<Body>) {
        let Moment { game, blend, .. } = *moment;
        let (mover, pose) = (&game.cast.movers[id], game.mover_pose(id, blend));
        let in_team = |used: Id<Mover>| game.cast.movers[used].leader == mover.leader;
        self.brush_models.extend(mover.model.map(|model| BrushModel {
            model,
            origin: pose.origin,
            angles: pose.angles,
            frame: game.state.movers[id.index()].lit.into(),
            alpha: mover.alpha * mover.guise.opacity(game.state.meter.felt()),
            highlight: matches!(usable, Some(Body::Mover(used)) if in_team(used)),
        }));
        self.lights.extend(mover.glow.map(|glow| Light {
            position: pose.origin,
            radius: glow.radius,
            color: glow.color * self.styles.get(glow.style).copied().unwrap_or(1.0),
        }));
    }

    fn dress_key(&mut self, moment: &Moment, trigger: &Trigger) {
        let (&Action::GiveKey(key), Some(volume)) = (&trigger.action, trigger.volume) else {
            return;
        };
        let [_, red, green, blue] = moment.game.cast.key_color(key).to_be_bytes();
        let position =
            volume.center() + Vec3::Z * (4.0 + 3.0 * (moment.seconds() * 2.5).sin() as f32);
        let color = Vec3::from([red, green, blue].map(f32::from)) / 400.0;
        self.keys.push((position, [red, green, blue, 255]));
        self.lights.push(Light { position, radius: KEY_GLOW_RADIUS, color });
    }
}

impl Moment<'_> {
    /// The time since the level began.
    pub fn seconds(&self) -> f64 {
        (f64::from(self.game.state.tick) + f64::from(self.blend)) * f64::from(TICK)
    }
}

/// The colour of pain, or of the liquid that the camera is in.
fn tint(moment: &Moment) -> [u8; 4] {
    let state = &moment.game.state;
    let since_hurt = state.player.hurt_at.filter(|_| moment.seen_by != Viewer::Onlooker);
    match (
        since_hurt.map(|at| state.tick - at),
        moment.game.solids().contents(moment.camera.position),
    ) {
        (Some(_), _) if !state.player.is_alive() => [120, 0, 0, 130],
        (_, liquid) if liquid.contains(Contents::LAVA) => [255, 80, 0, 150],
        (Some(age), _) if age < ticks(0.4) => [200, 0, 0, (90 - 90 * age / ticks(0.4)) as u8],
        (_, liquid) if liquid.contains(Contents::SLIME) => [10, 60, 10, 130],
        (_, liquid) if liquid.contains(Contents::WATER) => [30, 70, 100, 90],
        _ => [0; 4],
    }
}

/// A white key with shaded edges: a ring, a shaft and two teeth.
fn key_picture() -> Picture {
    const SIZE: usize = 64;
    const BARS: [[Vec2; 2]; 3] = [
        [Vec2::new(32.0, 28.0), Vec2::new(32.0, 59.0)],
        [Vec2::new(32.0, 48.0), Vec2::new(42.0, 48.0)],
        [Vec2::new(32.0, 57.0), Vec2::new(44.0, 57.0)],
    ];
    let texels = (0..SIZE * SIZE).flat_map(|at| {
        let point = Vec2::new((at % SIZE) as f32, (at / SIZE) as f32);
        let ring = (point.distance(Vec2::new(32.0, 16.0)) - 11.0).abs();
        let bars = BARS.iter().map(|&[min, max]| point.distance(point.clamp(min, max)));
        let from_middle = bars.fold(ring, f32::min);
        let grey = (255.0 - 9.0 * from_middle.min(4.0).powi(2)) as u8;
        [grey, grey, grey, ((4.0 - from_middle) * 255.0) as u8]
    });
    Picture::new(SIZE as u32, SIZE as u32, &texels.collect::<Vec<_>>())
}
