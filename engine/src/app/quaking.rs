//! The app while it plays a Quake game: its keys, its console, and its saves.

use std::time::Duration;

use formats::Diagnostic;
use ui::{Input, Key, Painter};

use super::console::Console;
use super::controls::Control;
use super::menu::{Menu, Page};
use super::pace::Pace;
use super::{App, Hud, Request, Settings};
use crate::QuakeGame;

const WEAPON_KEYS: [Key; 10] = [
    Key::Key1,
    Key::Key2,
    Key::Key3,
    Key::Key4,
    Key::Key5,
    Key::Key6,
    Key::Key7,
    Key::Key8,
    Key::Key9,
    Key::Key0,
];
/// The impulses for those keys. The last two are the first mission pack's.
const WEAPONS: [u8; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 225, 226];
const NEXT_WEAPON: u8 = 10;
const LAST_WEAPON: u8 = 12;

pub(super) struct Quaking {
    pub game: Box<QuakeGame>,
    pub console: Console,
    pub pace: Pace,
    /// It waits for the next tick.
    impulse: u8,
}

impl App {
    pub fn quake_mut(&mut self) -> Option<&mut QuakeGame> {
        self.quaking.as_mut().map(|quaking| &mut *quaking.game)
    }

    /// Names the other games that the menu offers.
    pub fn set_mods(&mut self, mods: Vec<String>) {
        self.mods = mods;
    }

    /// Says what each of the game's saves `s0.sav` to `s9.sav` holds, or nothing if it is free.
    pub fn set_save_slots(&mut self, slots: Vec<String>) {
        self.save_slots = slots;
    }

    /// Loads a save or plays a demo, by the ending of its `name`.
    pub fn open_game_file(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        let Some(QuakeGame { session, .. }) = self.quake_mut() else { return Ok(()) };
        let opened =
            if name.ends_with(".dem") { session.play_demo(bytes) } else { session.load(&bytes) };
        opened.map_err(QuakeGame::fault)
    }

    /// With `in_place`, the player stays where they were in the game before.
    pub(super) fn start_quake(&mut self, mut game: Box<QuakeGame>, in_place: bool) {
        let earlier = self.stop_quake();
        if in_place && let Some(QuakeGame { session, .. }) = earlier.as_deref() {
            if session.map() == game.session.map()
                && let Some(origin) = session.player_origin()
            {
                game.session.place_player(origin);
                game.session.look(session.gaze());
            }
        } else {
            self.menu = None;
            self.notify("Esc opens the menu, and ` the console");
        }
        game.set_drawing(self.drawing);
        (self.play, self.explorer) = (None, None);
        self.quaking =
            Some(Quaking { game, console: Console::default(), pace: Pace::new(), impulse: 0 });
    }

    /// Ends the game, and asks for any demo that is being recorded to be kept.
    pub fn stop_quake(&mut self) -> Option<Box<QuakeGame>> {
        self.quake_mut()?.session.stop_recording();
        self.pass_on_quake_requests();
        self.mixer.silence();
        self.quaking.take().map(|quaking| quaking.game)
    }

    /// Returns whether the input was the game's.
    pub(super) fn handle_in_quake(&mut self, input: Input, is_repeat: bool) -> bool {
        let Some(Quaking { game, console, impulse, .. }) = &mut self.quaking else { return false };
        let control = if let Input::Press(key) = input { self.settings.control(key) } else { None };
        match (input, control) {
            (_, Some(Control::Console)) => {
                (console.is_open, self.away) = (console.is_open ^ !is_repeat, false)
            }
            _ if console.is_open => console.handle(input, &mut game.session),
            _ if is_repeat => {}
            (_, Some(Control::Save)) => game.session.command("save quick"),
            (_, Some(Control::Load)) => game.session.command("load quick"),
            (_, Some(Control::Fly)) => game.session.command("fly"),
            (_, Some(Control::Ghost)) => game.session.command("noclip"),
            (Input::Wheel(notches), _) => {
                *impulse = if notches < 0.0 { NEXT_WEAPON } else { LAST_WEAPON }
            }
            (Input::Press(key), None)
                if let Some(at) = WEAPON_KEYS.iter().position(|&it| it == key) =>
            {
                *impulse = WEAPONS[at]
            }
            _ => return false,
        }
        true
    }

    /// The game waits while the menu or the console is open, or the player is away, but takes commands.
    pub(super) fn advance_quake(&mut self, elapsed: Duration) {
        let Some(Quaking { game, console, impulse, .. }) = &mut self.quaking else { return };
        let session = &mut game.session;
        let (was_running, levels_begun) = (session.is_running(), session.levels_begun());
        let outcome = if self.menu.is_some() || console.is_open || self.away {
            self.hands = self.hands.holding();
            session.run_commands()
        } else {
            session.turn(self.hands.take_turn(elapsed.as_secs_f32(), &self.settings));
            session.set_shows_scores(self.hands.works(Control::Players, &self.settings));
            let command =
                quake::Command { impulse: *impulse, ..self.hands.quake_command(&self.settings) };
            session.advance(elapsed.as_secs_f64(), &command).map(|ticks| {
                if ticks > 0 {
                    (*impulse, self.hands) = (0, self.hands.holding());
                }
            })
        };
        if session.levels_begun() != levels_begun && !self.hud.problem_is_leak {
            self.hud.problem = None;
        }
        if let Err(error) = outcome {
            error.to_string().lines().for_each(|line| session.print(line));
            (self.hud.problem, self.hud.problem_is_leak) =
                (Some(format!("The level has ended: {error}")), false);
        }
        if was_running && !session.is_running() {
            self.menu = Some(Menu::new(Page::Main));
        }
        game.session.show(&mut game.snapshot);
        game.sound(&self.mixer);
        self.pass_on_quake_requests();
    }

    fn pass_on_quake_requests(&mut self) {
        let Some(Quaking { game, .. }) = &mut self.quaking else { return };
        self.requests.extend(game.session.take_requests().into_iter().map(
            |request| match request {
                quake::Request::Write(name, bytes) => {
                    Request::WriteGameFile { game: game.name.clone(), name, bytes }
                }
                quake::Request::Read(name) => {
                    Request::ReadGameFile { game: game.name.clone(), name }
                }
                quake::Request::Quit => Request::Quit,
            },
        ));
    }
}

impl Quaking {
    pub fn draw(&mut self, painter: &mut Painter, settings: &Settings, hud: &Hud) {
        let game = &mut self.game;
        game.preferences = settings.picture(self.pace.scale(settings));
        let census = game.draw(painter.canvas);
        game.draw_hud(painter.canvas);
        if hud.shows_stats
            && let Some((level, ..)) = game.session.assets()
        {
            hud.draw_stats(painter, level, &game.snapshot, &census);
        }
        if self.console.is_open {
            self.console.draw(painter, &game.session);
        }
    }
}
