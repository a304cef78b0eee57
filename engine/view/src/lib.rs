//! From a game and a camera to pixels.

mod avatar;
mod distortion;
mod fray;
mod rig;
mod scene;
pub mod scenery;
pub mod sound;
mod troupe;
mod upscale;

use std::sync::Arc;

use game::Simulation;
use glam::Vec3;
use render::{Camera, Frame, Renderer, Scene, Stats};
use ui::Canvas;
use world::Level;

use self::distortion::Distortion;
pub use self::rig::Rig;
use self::scene::SceneBuilder;
use self::scenery::Scenery;
pub use self::sound::Mixer;

/// A game at one instant, seen from one place.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub game: &'a Simulation,
    /// How far it is from the last tick but one to the last, from 0 to 1.
    pub blend: f32,
    pub camera: Camera,
    pub seen_by: Viewer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// The player, through their own eyes.
    Player,
    /// The player, from outside.
    Follower,
    /// No one who plays: there is no avatar, highlight or pain.
    Onlooker,
}

/// What one frame drew, and what it left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub world: Stats,
    pub things: usize,
    pub things_in_view: usize,
}

pub struct View {
    pub renderer: Renderer,
    scene: SceneBuilder,
    /// The frame before it is enlarged, when it is drawn at less than full size.
    small_frame: Frame,
    /// Whether the meter may distort the picture.
    pub distorts: bool,
    distortion: Distortion,
    /// The frame before it is distorted.
    true_frame: Frame,
}

impl View {
    /// `leak` is the way from an entity to the void, if the level leaks.
    pub fn new(
        level: Arc<Level>,
        mut scenery: Scenery,
        leak: &[Vec3],
        settings: render::Settings,
    ) -> Self {
        let mut renderer = Renderer::new(level, settings);
        renderer.set_sky_box(scenery.sky_box.take());
        renderer.set_second_looks(std::mem::take(&mut scenery.second_looks));
        Self {
            renderer,
            scene: SceneBuilder::new(leak, scenery),
            small_frame: Frame::default(),
            distorts: true,
            distortion: Distortion::default(),
            true_frame: Frame::default(),
        }
    }

    /// Lets `seconds` pass, in which the game's events took place.
    pub fn advance(&mut self, game: &Simulation, seconds: f32) {
        self.scene.troupe.advance(game, seconds);
    }

    /// For one who makes a scene of their own.
    pub fn renderer_and_leak(&mut self) -> (&mut Renderer, &[render::Line]) {
        (&mut self.renderer, &self.scene.leak)
    }

    /// Draws the level alone, with none of its entities.
    pub fn draw_world(&mut self, camera: &Camera, canvas: &mut Canvas) {
        self.renderer.render(camera, &Scene::default(), canvas.pixels, canvas.width, canvas.height);
    }

    /// Draws with `scale` times as many pixels across as the canvas has, and fills the canvas.
    pub fn draw(&mut self, moment: &Moment, scale: f32, canvas: &mut Canvas) -> Census {
        if scale >= 1.0 {
            return self.draw_as_felt(moment, canvas);
        }
        let [width, height] =
            [canvas.width, canvas.height].map(|side| (side as f32 * scale).ceil() as usize);
        let mut frame = std::mem::take(&mut self.small_frame);
        frame.resize(width, height);
        let mut small = Canvas::new(&mut frame, width);
        let census = self.draw_as_felt(moment, &mut small);
        upscale::fill(canvas, &small);
        self.small_frame = frame;
        census
    }

    fn draw_as_felt(&mut self, moment: &Moment, canvas: &mut Canvas) -> Census {
        let strength = moment.game.state.meter.distortion();
        if strength == 0.0 || !self.distorts || moment.seen_by == Viewer::Onlooker {
            return self.scene.draw(moment, &mut self.renderer, canvas);
        }
        self.true_frame.resize(canvas.width, canvas.height);
        let mut drawn = Canvas::new(&mut self.true_frame, canvas.width);
        let census = self.scene.draw(moment, &mut self.renderer, &mut drawn);
        self.distortion.apply(canvas, &drawn, strength, moment.seconds());
        census
    }
}
