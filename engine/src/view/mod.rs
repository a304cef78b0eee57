//! From a game and a camera to pixels.

mod avatar;
mod distortion;
mod flight;
mod fray;
mod frustum;
mod lens;
mod rig;
mod scene;
mod troupe;
mod upscale;

use render::{Camera, Frame, Renderer, Scene, Stats};

use self::distortion::Distortion;
pub(crate) use self::flight::Flight;
use self::frustum::Frustum;
pub(crate) use self::lens::{Lens, edges_of};
pub(crate) use self::rig::Rig;
use self::scene::Scenery;
use crate::game::Game;
use crate::loaded::Loaded;
use crate::ui::Canvas;

/// A game at one instant, seen from one place.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub game: &'a Game,
    /// How far it is from the last tick but one to the last, from 0 to 1.
    pub blend: f32,
    pub camera: Camera,
    pub seen_by: Viewer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Viewer {
    /// The player, through their own eyes.
    Player,
    /// The player, from outside.
    Follower,
    /// No one who plays: there is no avatar, highlight or pain.
    Onlooker,
}

/// What one frame drew, and what it left out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub world: Stats,
    pub things: usize,
    pub things_in_view: usize,
}

pub(crate) struct View {
    pub renderer: Renderer,
    scenery: Scenery,
    /// The frame before it is enlarged, when it is drawn at less than full size.
    small_frame: Frame,
    /// Whether the meter may distort the picture.
    pub distorts: bool,
    distortion: Distortion,
    /// The frame before it is distorted.
    true_frame: Frame,
}

impl View {
    pub fn new(mut loaded: Loaded, settings: render::Settings) -> Self {
        let mut renderer = Renderer::new(loaded.level, settings);
        renderer.set_sky_box(loaded.sky_box);
        renderer.set_second_looks(std::mem::take(&mut loaded.stage.second_looks));
        Self {
            renderer,
            scenery: Scenery::new(&loaded.leak, loaded.stage),
            small_frame: Frame::default(),
            distorts: true,
            distortion: Distortion::default(),
            true_frame: Frame::default(),
        }
    }

    /// Lets `seconds` pass, in which the game's events took place.
    pub fn advance(&mut self, game: &Game, seconds: f32) {
        self.scenery.troupe.advance(game, seconds);
    }

    /// For one who makes a scene of their own.
    pub fn renderer_and_leak(&mut self) -> (&mut Renderer, &[render::Line]) {
        (&mut self.renderer, &self.scenery.leak)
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
            return self.scenery.draw(moment, &mut self.renderer, canvas);
        }
        self.true_frame.resize(canvas.width, canvas.height);
        let mut drawn = Canvas::new(&mut self.true_frame, canvas.width);
        let census = self.scenery.draw(moment, &mut self.renderer, &mut drawn);
        self.distortion.apply(canvas, &drawn, strength, moment.seconds());
        census
    }
}
