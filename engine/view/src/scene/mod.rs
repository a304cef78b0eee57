//! The one place that builds the renderer's scene from a snapshot.
//!
//! Each thing that can be seen goes into an octree with its box. Only those that the PVS and the
//! frustum let through are then posed, and turned into the renderer's lists.

mod avatar;
mod decor;
mod figures;

use game::Snapshot;
use game::octree::Octree;
use game::snapshot::{Glow, GlowShape, Instance, ModelRef, Posture};
use glam::{Vec2, Vec3};
use render::{
    Billboard, Blend, BrushModel, Camera, Fog, Frustum, Light, Line, Mesh, Particle, Picture,
    Renderer, Scene,
};
use ui::Canvas;
use world::{Bounds, Level, Placement};

use self::avatar::Avatars;
use self::decor::Ornament;
use self::figures::Figures;
use crate::Census;
use crate::scenery::{Scenery, sprites};

/// Something that can be seen, or whose light can, by its number among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Instance(usize),
    Light(usize),
    Glow(usize),
    Avatar(usize),
    Ornament(Ornament),
}

/// The lists of a scene, kept from frame to frame so that none is allocated again.
#[derive(Default)]
struct Lists {
    brush_models: Vec<BrushModel>,
    lights: Vec<Light>,
    glows: Vec<Glow>,
    /// Of the scenery's.
    sprites: Vec<usize>,
    particles: Vec<Particle>,
    figures: Figures,
}

pub(crate) struct SceneBuilder {
    pub scenery: Scenery,
    pub leak: Vec<Line>,
    things: Octree<Thing>,
    in_view: Vec<Thing>,
    avatars: Avatars,
    lists: Lists,
    /// One for each [`GlowShape`].
    glow_pictures: [Picture; 4],
    /// As [`Scene::second_look`], and which of them is the next to change.
    second_look: [u8; 8],
    turn: Option<usize>,
    /// Empty between frames.
    meshes: Vec<Mesh<'static>>,
}

impl SceneBuilder {
    pub fn new(leak: &[Vec3], scenery: Scenery) -> Self {
        let piece = |&ends| Line { ends, color: [255, 40, 40], through_walls: true };
        Self {
            scenery,
            leak: leak.array_windows().map(piece).collect(),
            things: Octree::default(),
            in_view: Vec::new(),
            avatars: Avatars::default(),
            lists: Lists::default(),
            glow_pictures: [sprites::bolt(), sprites::spark(), sprites::flash(), sprites::key()],
            second_look: [0; 8],
            turn: None,
            meshes: Vec::new(),
        }
    }

    pub fn advance(&mut self, snapshot: &Snapshot, seconds: f32) {
        if let Some(outfit) = &self.scenery.avatar {
            self.avatars.advance(&snapshot.avatars, outfit, seconds);
        }
    }

    pub fn draw(
        &mut self,
        snapshot: &Snapshot,
        camera: &Camera,
        brightness: f32,
        renderer: &mut Renderer,
        canvas: &mut Canvas,
    ) -> Census {
        self.gather(snapshot, renderer.level());
        self.cull(renderer, camera, canvas);
        self.fill_lists(snapshot, camera);
        self.follow_second_look(snapshot);
        let glows = self.lists.glows.iter().map(|glow| Billboard {
            center: glow.position,
            size: Vec2::splat(glow.width),
            picture: &self.glow_pictures[glow.shape as usize],
            color: glow.color,
            blend: if glow.shape == GlowShape::Key { Blend::Alpha } else { Blend::Add },
        });
        let sprites = self.lists.sprites.iter().map(|&it| self.scenery.sprites[it].billboard());
        let billboards: smallvec::SmallVec<[_; 8]> = sprites.chain(glows).collect();
        let mut meshes = recycled(std::mem::take(&mut self.meshes));
        meshes.extend(self.lists.figures.meshes());
        let air = &snapshot.atmosphere;
        let scene = Scene {
            time: snapshot.time,
            styles: &snapshot.styles,
            brush_models: &self.lists.brush_models,
            lights: &self.lists.lights,
            meshes: &meshes,
            billboards: &billboards,
            particles: &self.lists.particles,
            lines: &self.leak,
            tint: snapshot.tint,
            fog: Fog { density: air.fog.density, color: air.fog.color, on_sky: air.sky_fog },
            brightness,
            second_look: self.second_look,
        };
        let world = renderer.render(camera, &scene, canvas.pixels, canvas.width, canvas.height);
        self.meshes = recycled(meshes);
        Census { world, things: self.things.count(), things_in_view: self.in_view.len() }
    }

    /// Brings one share of the faces up to date in each frame, and all of them in the first.
    fn follow_second_look(&mut self, snapshot: &Snapshot) {
        let now = snapshot.decor.as_ref().map_or(0, |decor| (decor.second_look * 255.0) as u8);
        match self.turn {
            Some(turn) => self.second_look[turn] = now,
            None => self.second_look.fill(now),
        }
        self.turn = Some(self.turn.map_or(0, |turn| (turn + 1) % self.second_look.len()));
    }

    fn gather(&mut self, snapshot: &Snapshot, level: &Level) {
        let scenery = &self.scenery;
        let instances = snapshot.instances.iter().zip(0..).filter_map(|(instance, number)| {
            Some((bounds(instance, scenery, level)?, Thing::Instance(number)))
        });
        let lights = snapshot.lights.iter().zip(0..);
        let glows = snapshot.glows.iter().zip(0..);
        let avatars = snapshot.avatars.iter().zip(0..).filter(|(avatar, _)| avatar.is_shown);
        let ornaments = decor::ornaments(scenery, snapshot);
        self.things.fill(
            instances
                .chain(lights.map(|(it, n)| (around(it.position, it.radius), Thing::Light(n))))
                .chain(glows.map(|(it, n)| (around(it.position, it.width), Thing::Glow(n))))
                .chain(avatars.map(|(it, n)| (around(it.origin, 72.0), Thing::Avatar(n))))
                .chain(ornaments.map(|(bounds, it)| (bounds, Thing::Ornament(it)))),
        );
    }

    fn cull(&mut self, renderer: &mut Renderer, camera: &Camera, canvas: &Canvas) {
        renderer.look_from(camera.position);
        let frustum = Frustum::of(camera, canvas.width, canvas.height);
        let may_show = |bounds: Bounds| frustum.may_hold(bounds) && renderer.may_see(bounds);
        self.in_view.clear();
        self.in_view.extend(self.things.matching(may_show));
        // The octree's order changes as things move, and coplanar doors would flicker with it.
        self.in_view.sort_unstable();
    }

    fn fill_lists(&mut self, snapshot: &Snapshot, camera: &Camera) {
        let (lists, scenery) = (&mut self.lists, &self.scenery);
        lists.clear();
        for &thing in &self.in_view {
            match thing {
                Thing::Instance(number) => {
                    lists.add_instance(&snapshot.instances[number], scenery, snapshot, camera)
                }
                Thing::Light(number) => {
                    let it = snapshot.lights[number];
                    lists.lights.push(Light {
                        position: it.position,
                        radius: it.radius,
                        color: it.color,
                    });
                }
                Thing::Glow(number) => lists.glows.push(snapshot.glows[number]),
                Thing::Avatar(number) => {
                    self.avatars.show(&snapshot.avatars[number], &mut lists.figures)
                }
                Thing::Ornament(ornament) => ornament.show(scenery, snapshot, lists),
            }
        }
        if let Some(weapon) = &snapshot.weapon {
            lists.add_instance(weapon, scenery, snapshot, camera);
        }
        lists.particles.extend(snapshot.particles.iter().map(|it| Particle {
            position: it.position,
            radius: it.radius,
            color: it.color,
            blend: Blend::Alpha,
        }));
    }
}

impl Lists {
    fn clear(&mut self) {
        self.brush_models.clear();
        self.lights.clear();
        self.glows.clear();
        self.sprites.clear();
        self.particles.clear();
        self.figures.clear();
    }

    fn add_instance(
        &mut self,
        instance: &Instance,
        scenery: &Scenery,
        snapshot: &Snapshot,
        camera: &Camera,
    ) {
        let Instance { origin, angles, alpha, additive, highlight, .. } = *instance;
        if let ModelRef::Brush(model) = instance.model {
            let frame = if let Posture::Frames { to, .. } = instance.posture { to } else { 0 };
            self.brush_models.push(BrushModel {
                model,
                origin,
                angles,
                frame,
                alpha,
                additive,
                highlight,
            });
        } else if let Some(model) = scenery.models.get(&instance.model) {
            self.figures.add_instance(model, instance, snapshot.time, camera);
        }
    }
}

/// `None` for one whose model is not to be had.
fn bounds(instance: &Instance, scenery: &Scenery, level: &Level) -> Option<Bounds> {
    Some(match instance.model {
        ModelRef::Brush(model) => {
            let bounds = level.models.get(model.index())?.bounds;
            Placement::new(instance.origin, instance.angles).bounds(bounds).grown(1.0)
        }
        _ => around(instance.origin, scenery.models.get(&instance.model)?.reach * instance.scale),
    })
}

fn around(point: Vec3, reach: f32) -> Bounds {
    Bounds::around([point]).grown(reach)
}

/// An empty list with the same memory, and free of what it borrowed.
fn recycled<'a>(meshes: Vec<Mesh<'_>>) -> Vec<Mesh<'a>> {
    meshes.into_iter().map_while(|_| None).collect()
}
