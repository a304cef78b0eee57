//! A level in play: the game, its clock, and the means of seeing it.

use std::time::Duration;

use bspc::record::Subject;
use game::{Clock, FULL_HEALTH, Simulation};
use render::Camera;
use ui::Canvas;
use view::sound::{Mixer, Soundscape};
use view::{Census, Moment, Rig, View, Viewer};

use super::controls::Hands;
use super::pace::Pace;
use super::settings::{Dial, Settings};
use crate::loaded::Loaded;

pub(super) struct Play {
    pub game: Simulation,
    pub rig: Rig,
    pub view: View,
    pub pace: Pace,
    pub subject: Option<Subject>,
    sounds: Soundscape,
    clock: Clock,
}

impl Play {
    pub fn new(mut loaded: Loaded, drawing: render::Settings) -> Self {
        let (game, sounds) = (loaded.new_game(), std::mem::take(&mut loaded.sounds));
        Self {
            game,
            rig: Rig::new(),
            subject: loaded.subject.take(),
            view: loaded.into_view(drawing),
            pace: Pace::new(),
            sounds,
            clock: Clock::default(),
        }
    }

    /// Takes up where play in an earlier version of the level left off.
    pub fn carry_on_from(&mut self, earlier: Self) {
        self.game.carry_on_from(&earlier.game);
        (self.rig, self.clock, self.pace) = (earlier.rig, earlier.clock, earlier.pace);
    }

    pub fn restart(&mut self) {
        if self.game.roster().is_some() {
            // A shared fight goes on, and the one way to start again in it is to die.
            return self.game.hurt_player(FULL_HEALTH);
        }
        self.game.start_over();
        // The server's word is taken afresh.
        (self.game.shared, self.rig) = (None, Rig::new());
    }

    pub fn advance(&mut self, elapsed: Duration, hands: &mut Hands, settings: &Settings) {
        hands.steer(elapsed.as_secs_f32(), &self.game.state.player, settings);
        for _ in 0..self.clock.advance(elapsed) {
            self.game.tick(&hands.command(&self.game.state.player, self.rig.side_yaw(), settings));
        }
        self.view.advance(&self.game, elapsed.as_secs_f32());
        self.rig.advance(&self.game, elapsed.as_secs_f32());
    }

    /// Plays what has just happened. Left and right are those of the picture.
    pub fn sound(&mut self, mixer: &Mixer) {
        let yaw = self.rig.side_yaw().unwrap_or(self.game.state.player.walker.yaw);
        self.sounds.advance(&self.game, yaw, mixer);
    }

    pub fn draw(
        &mut self,
        hands: &Hands,
        settings: &Settings,
        canvas: &mut Canvas,
    ) -> (Census, Viewer, Camera) {
        let (game, blend) = (&self.game, self.clock.blend());
        let (mut camera, seen_by) =
            self.rig.camera(game, blend, hands.gaze(&game.state.player, blend));
        camera.fov = settings.get(Dial::FieldOfView);
        self.view.distorts = settings.is_on(Dial::Distortion);
        let scale = self.pace.scale(settings);
        (self.view.draw(&Moment { game, blend, camera, seen_by }, scale, canvas), seen_by, camera)
    }
}
