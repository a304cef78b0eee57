//! From a [`Snapshot`] to what is seen and heard. It reads nothing else of any rules.

mod distortion;
pub mod hud;
mod scene;
pub mod scenery;
pub mod sound;
mod upscale;

use std::sync::Arc;

use game::Snapshot;
use game::snapshot::{Eye, Warp};
use glam::Vec3;
use render::{Camera, Frame, Renderer, Scene, Stats};
use ui::Canvas;
use world::Level;

use self::distortion::Distortion;
use self::scene::SceneBuilder;
use self::scenery::Scenery;
pub use self::sound::Mixer;

/// What one frame drew, and what it left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub world: Stats,
    pub things: usize,
    pub things_in_view: usize,
}

/// What the player has asked of the picture.
#[derive(Clone, Copy, Debug)]
pub struct Preferences {
    /// Degrees across.
    pub fov: f32,
    /// The picture is drawn with this part of the canvas's pixels across, and then enlarged.
    pub scale: f32,
    /// Whether the rules may bend the picture.
    pub warps: bool,
    /// As [`Scene::brightness`].
    pub brightness: f32,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { fov: 90.0, scale: 1.0, warps: true, brightness: 0.0 }
    }
}

pub struct View {
    pub renderer: Renderer,
    pub preferences: Preferences,
    scene: SceneBuilder,
    /// The frame before it is enlarged, when it is drawn at less than full size.
    small_frame: Frame,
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
        renderer.set_second_look(std::mem::take(&mut scenery.second_look));
        if scenery.replacements.iter().any(Option::is_some) {
            renderer.set_replacements(std::mem::take(&mut scenery.replacements));
        }
        Self {
            renderer,
            preferences: Preferences::default(),
            scene: SceneBuilder::new(leak, scenery),
            small_frame: Frame::default(),
            distortion: Distortion::default(),
            true_frame: Frame::default(),
        }
    }

    /// Lets `seconds` pass, in which the avatars move their legs.
    pub fn advance(&mut self, snapshot: &Snapshot, seconds: f32) {
        self.scene.advance(snapshot, seconds);
    }

    pub fn camera(&self, eye: &Eye) -> Camera {
        let fov = eye.fov.unwrap_or(self.preferences.fov);
        Camera { position: eye.position, angles: eye.angles, fov }
    }

    /// For one who makes a scene of their own.
    pub fn renderer_and_leak(&mut self) -> (&mut Renderer, &[render::Line]) {
        (&mut self.renderer, &self.scene.leak)
    }

    /// Draws the level alone, with none of its entities.
    pub fn draw_world(&mut self, camera: &Camera, canvas: &mut Canvas) {
        self.renderer.render(camera, &Scene::default(), canvas.pixels, canvas.width, canvas.height);
    }

    /// Draws all but the HUD.
    pub fn draw(&mut self, snapshot: &Snapshot, canvas: &mut Canvas) -> Census {
        let scale = self.preferences.scale;
        if scale >= 1.0 {
            return self.draw_warped(snapshot, canvas);
        }
        let [width, height] =
            [canvas.width, canvas.height].map(|side| (side as f32 * scale).ceil() as usize);
        let mut frame = std::mem::take(&mut self.small_frame);
        frame.resize(width, height);
        let mut small = Canvas::new(&mut frame, width);
        let census = self.draw_warped(snapshot, &mut small);
        upscale::fill(canvas, &small);
        self.small_frame = frame;
        census
    }

    fn draw_warped(&mut self, snapshot: &Snapshot, canvas: &mut Canvas) -> Census {
        let (camera, brightness) = (self.camera(&snapshot.eye), self.preferences.brightness);
        let mut draw = |canvas: &mut Canvas| {
            self.scene.draw(snapshot, &camera, brightness, &mut self.renderer, canvas)
        };
        if snapshot.warp == Warp::None || !self.preferences.warps {
            return draw(canvas);
        }
        self.true_frame.resize(canvas.width, canvas.height);
        let mut drawn = Canvas::new(&mut self.true_frame, canvas.width);
        let census = draw(&mut drawn);
        self.distortion.apply(canvas, &drawn, snapshot.warp, snapshot.time);
        census
    }
}
