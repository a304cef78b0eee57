//! A level in play: the game, its clock, and the means of seeing it.

use std::time::Duration;

use bspc::record::Subject;
use game::show::{Presenter, Rig};
use game::{Clock, FULL_HEALTH, Simulation, Snapshot};
use ui::Canvas;
use view::sound::{Mixer, Soundscape};
use view::{Census, View};

use super::controls::Hands;
use super::pace::Pace;
use super::settings::Settings;
use crate::loaded::Loaded;

pub(super) struct Play {
    pub game: Simulation,
    pub presenter: Presenter,
    pub snapshot: Snapshot,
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
            presenter: Presenter::default(),
            snapshot: Snapshot::default(),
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
        (self.presenter.rig, self.clock, self.pace) =
            (earlier.presenter.rig, earlier.clock, earlier.pace);
    }

    pub fn restart(&mut self) {
        if self.game.roster().is_some() {
            // A shared fight goes on, and the one way to start again in it is to die.
            return self.game.hurt_player(FULL_HEALTH);
        }
        self.game.start_over();
        // The server's word is taken afresh.
        (self.game.shared, self.presenter.rig) = (None, Rig::default());
    }

    pub fn advance(
        &mut self,
        elapsed: Duration,
        hands: &mut Hands,
        settings: &Settings,
        mixer: &Mixer,
    ) {
        let (seconds, side_yaw) = (elapsed.as_secs_f32(), self.presenter.rig.side_yaw());
        hands.steer(seconds, &self.game.state.player, settings);
        for _ in 0..self.clock.advance(elapsed) {
            self.game.tick(&hands.command(&self.game.state.player, side_yaw, settings));
        }
        self.presenter.advance(&self.game, seconds, &mut self.snapshot);
        self.take_snapshot(hands);
        self.view.advance(&self.snapshot, seconds);
        self.sounds.advance(&mut self.snapshot, mixer);
    }

    /// The snapshot is taken afresh, as the mouse may have moved since time last passed.
    pub fn draw(&mut self, hands: &Hands, settings: &Settings, canvas: &mut Canvas) -> Census {
        self.take_snapshot(hands);
        self.view.preferences = settings.picture(self.pace.scale(settings));
        self.view.draw(&self.snapshot, canvas)
    }

    fn take_snapshot(&mut self, hands: &Hands) {
        let (game, blend) = (&self.game, self.clock.blend());
        self.presenter.show(game, blend, hands.gaze(&game.state.player, blend), &mut self.snapshot);
    }
}
