//! The whole game as a player meets it, with no platform in it.
//!
//! For each frame, a host passes on what the user did ([`App::handle`]) and how much time went by
//! ([`App::advance`]), asks for pixels ([`App::draw`]), and does what the app cannot ([`Request`]).

mod chat;
mod console;
mod controls;
mod editing;
mod exploring;

mod handling;
mod hud;
mod menu;
mod pace;
mod play;
mod quaking;
mod request;
mod saves;
mod settings;
#[cfg(test)]
mod tests;

use std::time::Duration;

use explorer::{Background, Explorer};
use formats::Diagnostic;
use game::{Event, Simulation};
use ui::{Canvas, Font, INK, Painter};

use view::sound::Mixer;

use self::chat::Chat;
use self::controls::{Control, Hands};
use self::editing::Editing;
use self::hud::Hud;
use self::menu::{Menu, QuakeOffers};
use self::play::Play;
use self::quaking::Quaking;
pub use self::request::Request;
use self::settings::Dial;
pub use self::settings::Settings;
use crate::loaded::Loaded;

/// After a longer stall than this, the game goes on from where it was, and does not catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// Frames a second while no one is playing.
const IDLE_FRAME_CAP: f32 = 30.0;

/// What the keys and the pointer go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Walking,
    Fighting,
    /// Or a console, or the editor.
    Menu,
    Exploring,
}

/// The game, its menu, the explorer and the editor, driven frame by frame.
pub struct App {
    settings: Settings,
    drawing: render::Settings,
    /// By our own rules, or else by a Quake game's.
    play: Option<Play>,
    quaking: Option<Quaking>,
    mods: Vec<String>,
    save_slots: Vec<String>,
    editing: Option<Box<Editing>>,
    menu: Option<Menu>,
    explorer: Option<Explorer>,
    background: Option<Background>,
    hud: Hud,
    pub chat: Chat,
    hands: Hands,
    font: Font,
    mixer: Mixer,
    levels: Vec<String>,
    /// The user has gone to another window, and has not yet come back with a click or a key.
    away: bool,
    /// The level has a save, which has not been loaded or made since the level began.
    has_earlier_save: bool,
    events: Vec<Event>,
    requests: Vec<Request>,
}

impl App {
    /// An app with no level yet.
    pub fn new(settings: Settings, mut drawing: render::Settings) -> Self {
        drawing.palette_look = settings.is_on(Dial::PaletteLook);
        Self {
            settings,
            drawing,
            play: None,
            quaking: None,
            mods: Vec::new(),
            save_slots: Vec::new(),
            editing: None,
            menu: None,
            explorer: None,
            background: None,
            hud: Hud::default(),
            chat: Chat::default(),
            hands: Hands::default(),
            font: Font::default(),
            mixer: Mixer::default(),
            levels: Vec::new(),
            away: false,
            has_earlier_save: false,
            events: Vec::new(),
            requests: Vec::new(),
        }
    }

    /// Plays a level from its start.
    pub fn start(&mut self, mut loaded: Loaded) {
        if let Some(game) = loaded.quake.take() {
            return self.start_quake(game, false);
        }
        self.stop_quake();
        let play = Play::new(loaded, self.drawing);
        // A touch screen has no Esc.
        if self.play.is_none() && self.font.least_size == 0 {
            self.notify("Esc opens the menu, and shows the controls");
        }
        play.game.cast.title.iter().for_each(|title| self.hud.message.show(title));
        (self.play, self.menu, self.has_earlier_save) = (Some(play), None, false);
        self.renew_explorer(false);
    }

    /// Changes to a new version of the level, with the player where they are.
    pub fn reload(&mut self, mut loaded: Loaded) {
        if let Some(game) = loaded.quake.take() {
            return self.start_quake(game, true);
        }
        self.stop_quake();
        let mut play = Play::new(loaded, self.drawing);
        self.play.take().into_iter().for_each(|earlier| play.carry_on_from(earlier));
        self.play = Some(play);
        self.renew_explorer(true);
    }

    /// Shows the level in play by the light of `level`, which differs from it in nothing else.
    pub fn relight(&mut self, level: std::sync::Arc<world::Level>) {
        if let Some(play) = &mut self.play {
            play.view.renderer.relight(level);
        }
    }

    /// Names the levels that the menu offers, and that exits may lead to.
    pub fn set_levels(&mut self, levels: Vec<String>) {
        self.levels = levels;
    }

    /// Shows what is being loaded and how much of it is done, from 0 to 1.
    pub fn set_progress(&mut self, progress: Option<(String, f32)>) {
        self.hud.progress = progress;
    }

    /// Shows what is wrong with the level, until it is replaced.
    pub fn set_problem(&mut self, problem: Option<String>) {
        (self.hud.problem, self.hud.problem_is_leak) = (problem, false);
    }

    /// As [`set_problem`](Self::set_problem), with the leak that a compile's `log` tells of, if any.
    pub fn set_leak(&mut self, log: &[Diagnostic]) {
        let words = log.iter().find(|message| message.code == "leak").map(|leak| {
            let details = [&leak.message].into_iter().chain(&leak.notes).map(String::as_str);
            let advice = "The red line leads from the entity out through the gap.";
            details.chain([advice]).collect::<Vec<_>>().join("\n")
        });
        (self.hud.problem, self.hud.problem_is_leak) = (words, true);
    }

    /// Shows a few words for a few seconds.
    pub fn notify(&mut self, words: &str) {
        self.hud.notice.show(words);
    }

    /// Says how long the last frame took to make, for the statistics and to hold the frame rate.
    pub fn note_frame_cost(&mut self, cost: Duration) {
        self.hud.note_frame_cost(cost);
        let played = !self.is_editing() && !self.is_exploring();
        if let Some(quaking) = &mut self.quaking {
            quaking.pace.note_frame_cost(cost, &self.settings);
        } else if played && let Some(play) = &mut self.play {
            play.pace.note_frame_cost(cost, &self.settings);
        }
    }

    pub fn game_mut(&mut self) -> Option<&mut Simulation> {
        self.play.as_mut().map(|play| &mut play.game)
    }

    /// Where the player's eye is, and its yaw in degrees.
    pub fn eye(&self) -> Option<(glam::Vec3, f32)> {
        if let Some(Quaking { game, .. }) = &self.quaking {
            return Some((game.snapshot.eye.position, game.snapshot.eye.angles.y));
        }
        let player = &self.play.as_ref()?.game.state.player;
        Some((player.eye(1.0), player.walker.yaw))
    }

    /// The sound, for a host to play.
    pub fn mixer(&self) -> Mixer {
        self.mixer.clone()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether the mouse should be captured, and its movement given as [`Input::Look`].
    pub fn wants_mouse(&self) -> bool {
        matches!(self.mode(), Mode::Walking | Mode::Fighting) && !self.away
    }

    pub fn mode(&self) -> Mode {
        match (&self.play, &self.quaking) {
            _ if self.is_exploring() => Mode::Exploring,
            _ if self.menu.is_some() || self.is_editing() => Mode::Menu,
            (Some(play), _) if play.game.fights() => Mode::Fighting,
            (Some(_), _) => Mode::Walking,
            (_, Some(quaking)) if !quaking.console.is_open => Mode::Fighting,
            _ => Mode::Menu,
        }
    }

    /// Keeps the menu and messages at least so many pixels high, for a small, sharp screen.
    pub fn set_least_text(&mut self, pixels: i32) {
        self.font.least_size = pixels;
    }

    /// The names of the other players who show in the last frame, if it was of this size.
    pub fn name_tags(&self, frame: glam::IVec2) -> Vec<view::hud::NameTag<'_>> {
        match (&self.play, self.mode()) {
            (Some(play), Mode::Walking | Mode::Fighting) => {
                let camera = play.view.camera(&play.snapshot.eye);
                view::hud::name_tags(&play.snapshot.avatars, &camera, frame)
            }
            _ => Vec::new(),
        }
    }

    /// The least time that should pass from one frame to the next.
    pub fn frame_interval(&self) -> Duration {
        let cap = self.settings.get(Dial::FrameCap);
        let cap = if self.is_editing() || self.is_exploring() {
            cap.min(editing::FRAME_CAP)
        } else {
            cap
        };
        let idle = !self.has_level() && !self.is_editing() || self.away;
        Duration::from_secs_f32(if idle { cap.min(IDLE_FRAME_CAP) } else { cap }.recip())
    }

    fn has_level(&self) -> bool {
        self.play.is_some() || self.quaking.is_some()
    }

    /// What happened in the game during the last [`advance`](Self::advance).
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Lets time pass. The game waits for the menu, and a fight for its player, unless others play too.
    pub fn advance(&mut self, elapsed: Duration) {
        let elapsed = elapsed.min(LONGEST_FRAME);
        self.hud.advance(elapsed.as_secs_f32());
        self.events.clear();
        self.mixer.set_volume(self.settings.volume());
        self.chat.advance(elapsed.as_secs_f32());
        if let Some(editing) = self.shown_editing() {
            (editing.advance)(self, elapsed);
        }
        self.advance_explorer(elapsed.as_secs_f32());
        self.advance_quake(elapsed);
        self.menu.iter_mut().for_each(|menu| menu.seconds_binding += elapsed.as_secs_f32());
        let is_elsewhere = self.mode() != Mode::Walking && !self.wants_mouse();
        let runs = !is_elsewhere || self.chat.status.is_some();
        let (Some(play), true) = (&mut self.play, runs) else { return };
        let (is_busy, idle) = (is_elsewhere || self.chat.is_typing(), &mut Hands::default());
        play.advance(
            elapsed,
            if is_busy { idle } else { &mut self.hands },
            &self.settings,
            &self.mixer,
        );
        self.events.append(&mut play.game.events);
        for event in &self.events {
            match event {
                Event::Message(words) => self.hud.message.show(words),
                Event::Exit(to) => self.menu = Some(Menu::finished(&play.game, to, &self.levels)),
                _ => {}
            }
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        if canvas.pixels.is_empty() {
            return;
        }
        if let Some(editing) = self.shown_editing() {
            return (editing.draw)(self, canvas);
        }
        if self.is_exploring() {
            return self.draw_explorer(canvas);
        }
        let mut painter = Painter { canvas, font: &mut self.font };
        match &mut self.play {
            None if let Some(quaking) = &mut self.quaking => {
                quaking.draw(&mut painter, &self.settings, &self.hud)
            }
            None => painter.canvas.pixels.fill(INK),
            Some(play) => {
                let census = play.draw(&self.hands, &self.settings, painter.canvas);
                let snapshot = &play.snapshot;
                if self.menu.is_none()
                    && let game::snapshot::Hud::Own(hud) = &snapshot.hud
                {
                    let key = |control| self.settings.keys(control).next();
                    let keys = view::hud::Keys {
                        to_use: key(Control::Use),
                        to_focus: key(Control::Focus),
                    };
                    let camera = play.view.camera(&snapshot.eye);
                    if !self.chat.is_shown_by_host {
                        let tags = view::hud::name_tags(&snapshot.avatars, &camera, painter.size());
                        tags.iter().for_each(|tag| tag.draw(&mut painter));
                    }
                    view::hud::draw(&mut painter, hud, &camera, keys);
                    self.hud.draw_message(&mut painter);
                }
                if self.hud.shows_stats {
                    self.hud.draw_stats(&mut painter, &play.game.level, snapshot, &census);
                }
            }
        }
        if self.menu.is_none() && !self.chat.is_shown_by_host {
            self.chat.draw(&mut painter, self.hands.works(Control::Players, &self.settings));
        }
        self.hud.draw_news(&mut painter, self.play.is_some() || self.quaking.is_some());
        if let Some(menu) = &mut self.menu {
            menu.fights = self
                .play
                .as_ref()
                .filter(|it| !it.game.cast.enemies.is_empty() && !it.game.cast.fights)
                .map(|it| it.game.armed);
            menu.quake = self.quaking.as_ref().map(|Quaking { game, .. }| QuakeOffers {
                first_level: game.first_level.clone(),
                mods: self.mods.clone(),
                save_slots: self.save_slots.clone(),
            });
            menu.status.clone_from(&self.chat.status);
            menu.draw(&mut painter, &self.settings, &self.levels);
        }
    }
}
