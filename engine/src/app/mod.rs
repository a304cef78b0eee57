//! The whole game as a player meets it, with no platform in it.
//!
//! For each frame, a host passes on what the user did ([`App::handle`]) and how much time went by
//! ([`App::advance`]), asks for pixels ([`App::draw`]), and does what the app cannot ([`Request`]).

mod company;
mod controls;
mod editing;
mod exploring;
mod gauge;
mod hud;
mod menu;
mod pace;
mod play;
mod saves;
mod settings;
#[cfg(test)]
mod tests;
mod vitals;

use std::time::Duration;

use formats::Diagnostic;

use self::company::Company;
use self::controls::{Control, Hands};
use self::editing::Editing;
use self::hud::Hud;
use self::menu::{Choice, Menu, Page};
use self::play::Play;
use self::settings::Dial;
pub use self::settings::Settings;
use crate::explorer::{Background, Explorer};
use crate::game::cast::Keys;
use crate::game::{Event, Game, Locomotion, TICKS_PER_SECOND};
use crate::input::{Input, Key, Modifiers};
use crate::loaded::Loaded;
use crate::sound::Mixer;
use crate::ui::{Canvas, Font, INK, Painter};
use crate::view::Viewer;

/// After a longer stall than this, the game goes on from where it was, and does not catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// Frames a second while no one is playing.
const IDLE_FRAME_CAP: f32 = 30.0;

/// Something that the app needs its host to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Load one of the levels that were given to [`App::set_levels`].
    Load(String),
    /// Keep [`App::settings`] for next time.
    SaveSettings,
    /// Save the frame that has just been drawn.
    Screenshot,
    ToggleFullScreen,
    /// Serve the level to other machines, or only to this one.
    Host {
        open: bool,
        combat: bool,
    },
    /// Keep `text` under this name, which is made of letters and digits and differs for each level.
    SaveGame {
        slot: String,
        text: String,
    },
    /// Give what was kept under this name to [`App::load_game`].
    LoadGame {
        slot: String,
    },
    /// Stop hosting, or leave another's game.
    Leave,
    /// Open the editor on the level in play, if it was made from a map.
    Edit,
    Quit,
}

pub struct App {
    settings: Settings,
    drawing: render::Settings,
    play: Option<Play>,
    editing: Option<Box<Editing>>,
    menu: Option<Menu>,
    explorer: Option<Explorer>,
    background: Option<Background>,
    hud: Hud,
    pub(crate) company: Company,
    hands: Hands,
    font: Font,
    mixer: Mixer,
    levels: Vec<String>,
    /// The user has gone to another window, and has not yet come back with a click or a key.
    away: bool,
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
            editing: None,
            menu: None,
            explorer: None,
            background: None,
            hud: Hud::default(),
            company: Company::default(),
            hands: Hands::default(),
            font: Font::new(),
            mixer: Mixer::default(),
            levels: Vec::new(),
            away: false,
            events: Vec::new(),
            requests: Vec::new(),
        }
    }

    /// Plays a level from its start.
    pub fn start(&mut self, loaded: Loaded) {
        let play = Play::new(loaded, self.drawing);
        if self.play.is_none() {
            self.notify("Esc opens the menu, and shows the controls");
        }
        play.game.cast.title.iter().for_each(|title| self.hud.message.show(title));
        (self.play, self.menu) = (Some(play), None);
        self.renew_explorer(false);
    }

    /// Changes to a new version of the level, with the player where they are.
    pub fn reload(&mut self, loaded: Loaded) {
        let mut play = Play::new(loaded, self.drawing);
        self.play.take().into_iter().for_each(|earlier| play.carry_on_from(earlier));
        self.play = Some(play);
        self.renew_explorer(true);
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
        let plays = self.play.iter_mut().filter(|_| played);
        plays.for_each(|play| play.pace.note_frame_cost(cost, &self.settings));
    }

    pub(crate) fn game_mut(&mut self) -> Option<&mut Game> {
        self.play.as_mut().map(|play| &mut play.game)
    }

    /// Where the player's eye is, and its yaw in degrees.
    pub fn eye(&self) -> Option<(glam::Vec3, f32)> {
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
        self.play.is_some()
            && self.menu.is_none()
            && !self.away
            && !self.is_editing()
            && !self.is_exploring()
    }

    /// The least time that should pass from one frame to the next.
    pub fn frame_interval(&self) -> Duration {
        let cap = self.settings.get(Dial::FrameCap);
        let cap = if self.is_editing() || self.is_exploring() {
            cap.min(editing::FRAME_CAP)
        } else {
            cap
        };
        let idle = self.play.is_none() && !self.is_editing() || self.away;
        Duration::from_secs_f32(if idle { cap.min(IDLE_FRAME_CAP) } else { cap }.recip())
    }

    /// What happened in the game during the last [`advance`](Self::advance).
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn handle(&mut self, input: Input) {
        let held = self.hands.held;
        let is_repeat = matches!(input, Input::Press(key) if held.contains(key));
        match input {
            Input::Blur => (self.hands, self.away) = (Hands::default(), true),
            Input::Press(key) => self.hands.held.set(key, true),
            Input::Release(key) => self.hands.held.set(key, false),
            _ => {}
        }
        let Modifiers { ctrl, alt, .. } = held.modifiers();
        let is_for_app = self.menu.is_some()
            || alt && input == Input::Press(Key::Enter)
            || self.company.is_typing();
        if self.is_editing() && !is_for_app {
            return self.handle_in_editor(input, is_repeat);
        }
        if ctrl && input == Input::Press(Key::S) && self.save_map(is_repeat) {
            return;
        }
        match input {
            Input::Press(Key::Enter | Key::Escape | Key::Space) if is_repeat => {}
            Input::Press(Key::Enter) if alt => self.requests.push(Request::ToggleFullScreen),
            _ if self.is_exploring() => self.handle_in_explorer(input, is_repeat),
            _ if self.menu.is_some() => self.handle_in_menu(input),
            _ if self.company.is_typing() => self.company.handle(input),
            Input::Press(key) if !is_repeat => self.press(key),
            Input::Look(pixels) if pixels.is_finite() => {
                self.hands.move_mouse(pixels, &self.settings)
            }
            Input::Wheel(notches) if notches.is_finite() => {
                self.play.iter_mut().for_each(|play| play.rig.zoom(notches));
            }
            _ => {}
        }
    }

    /// Lets time pass. The game waits while the menu is open, unless others play too.
    pub fn advance(&mut self, elapsed: Duration) {
        let elapsed = elapsed.min(LONGEST_FRAME);
        self.hud.advance(elapsed.as_secs_f32());
        self.events.clear();
        self.mixer.set_volume(self.settings.volume());
        self.company.advance(elapsed.as_secs_f32());
        self.advance_editor(elapsed);
        self.advance_explorer(elapsed.as_secs_f32());
        let is_elsewhere = self.menu.is_some() || self.is_editing() || self.is_exploring();
        let runs = !is_elsewhere || self.company.status.is_some();
        let Some(play) = self.play.as_mut().filter(|_| runs) else { return };
        let (is_busy, idle) = (is_elsewhere || self.company.is_typing(), &mut Hands::default());
        play.advance(elapsed, if is_busy { idle } else { &mut self.hands }, &self.settings);
        play.sound(&self.mixer);
        self.events.append(&mut play.game.events);
        for event in &self.events {
            match event {
                Event::Message(words) => self.hud.message.show(words),
                Event::Exit(to) => self.menu = Some(finished(&play.game, to, &self.levels)),
                _ => {}
            }
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        if canvas.pixels.is_empty() {
            return;
        }
        if self.is_editing() {
            return self.draw_editor(canvas);
        }
        if self.is_exploring() {
            return self.draw_explorer(canvas);
        }
        let mut painter = Painter { canvas, font: &mut self.font };
        match &mut self.play {
            None => painter.canvas.pixels.fill(INK),
            Some(play) => {
                let (census, viewer, camera) =
                    play.draw(&self.hands, &self.settings, painter.canvas);
                if self.menu.is_none() {
                    company::draw_name_tags(&mut painter, &play.game, &camera);
                    let aims = viewer == Viewer::Player;
                    self.hud.draw_play(&mut painter, &play.game, &self.settings, aims);
                    vitals::draw(&mut painter, &play.game, &camera, play.rig.side_yaw().is_none());
                    gauge::draw(&mut painter, &play.game, &self.settings);
                }
                if self.hud.shows_stats {
                    self.hud.draw_stats(&mut painter, &play.game, &census);
                }
            }
        }
        if self.menu.is_none() {
            self.company.draw(&mut painter, self.hands.works(Control::Players, &self.settings));
        }
        self.hud.draw_news(&mut painter, self.play.is_some());
        if let Some(menu) = &mut self.menu {
            menu.fights = self
                .play
                .as_ref()
                .filter(|it| !it.game.cast.enemies.is_empty() && !it.game.cast.fights)
                .map(|it| it.game.armed);
            menu.status.clone_from(&self.company.status);
            menu.draw(&mut painter, &self.settings, &self.levels);
        }
    }

    fn press(&mut self, key: Key) {
        let control = self.settings.control(key);
        // Alt and Tab are on their way to another window, but any other known key means to play.
        self.away &= control.is_none() && key != Key::MouseLeft;
        self.hands.tap(key);
        match (control, &mut self.play) {
            _ if key == Key::Escape => self.menu = Some(Menu::new(Page::Main)),
            (Some(Control::Chat), _) if self.company.status.is_some() => {
                self.company.start_typing(key)
            }
            (Some(Control::Edit), _) => self.show_editor(),
            (Some(Control::Save), _) => self.ask_to_save(),
            (Some(Control::Load), _) => self.ask_to_load(),
            (Some(Control::Explore), _) => self.explore(),
            (Some(Control::Stats), _) => self.hud.shows_stats ^= true,
            (Some(Control::Screenshot), _) => self.requests.push(Request::Screenshot),
            (Some(Control::Camera), Some(play)) => {
                self.hud.notice.show(play.rig.cycle(play.game.state.player.walker.yaw));
            }
            (Some(control @ (Control::Fly | Control::Ghost)), Some(play)) => {
                let is_ghost = control == Control::Ghost;
                play.game.toggle_locomotion(if is_ghost {
                    Locomotion::Ghost
                } else {
                    Locomotion::Fly
                });
                self.hud.notice.show(match play.game.state.player.walker.locomotion {
                    Locomotion::Walk => "Walking",
                    Locomotion::Fly => "Flying",
                    Locomotion::Ghost => "Flying through walls",
                });
            }
            _ => {}
        }
    }

    fn handle_in_menu(&mut self, input: Input) {
        let Some(menu) = &mut self.menu else { return };
        let before = self.settings.clone();
        let choice = menu.handle(input, &mut self.settings, &self.levels);
        if self.settings != before {
            self.drawing.palette_look = self.settings.is_on(Dial::PaletteLook);
            self.play.iter_mut().for_each(|play| play.view.renderer.set_settings(self.drawing));
            self.requests.push(Request::SaveSettings);
        } else if let Input::Press(key) = input {
            self.away = false;
            if self.settings.control(key) == Some(Control::Screenshot) {
                self.requests.push(Request::Screenshot);
            }
        }
        match choice {
            None => return,
            Some(Choice::Restart) => self.play.iter_mut().for_each(Play::restart),
            Some(Choice::Load(name)) => self.requests.push(Request::Load(name)),
            Some(Choice::Host { open, combat }) => {
                self.requests.push(Request::Host { open, combat })
            }
            Some(Choice::Arm(armed)) => self.play.iter_mut().for_each(|play| {
                play.game.armed = armed;
                play.restart();
            }),
            Some(Choice::SaveGame) => self.ask_to_save(),
            Some(Choice::LoadGame) => self.ask_to_load(),
            Some(Choice::Leave) => self.requests.push(Request::Leave),
            Some(Choice::Explore) => self.explore(),
            Some(Choice::Quit) => self.requests.push(Request::Quit),
            Some(_) => {}
        }
        (self.menu, self.hands) = (None, Hands::default());
    }
}

/// The menu for a player who has reached the exit to the level called `to`.
fn finished(game: &Game, to: &str, levels: &[String]) -> Menu {
    let seconds = game.state.tick / TICKS_PER_SECOND;
    let mut summary = format!("Time {}:{:02}", seconds / 60, seconds % 60);
    if game.cast.secrets() > 0 {
        summary += &format!("   Secrets {} of {}", game.state.secrets_found, game.cast.secrets());
    }
    if game.fights() && !game.cast.enemies.is_empty() {
        summary += &format!("   Enemies {} of {}", game.felled(), game.cast.enemies.len());
    }
    let is_next = |name: &&String| {
        name.rsplit_once('.').map_or(name.as_str(), |parts| parts.0).eq_ignore_ascii_case(to)
    };
    let words = |key| game.exit_taken().and_then(|exit| exit.words(key));
    let title = words("title").unwrap_or_else(|| "Level complete".into());
    let ending = words("ending").unwrap_or_default();
    Menu::new(Page::Finished { title, ending, summary, next: levels.iter().find(is_next).cloned() })
}
