//! `halfspace [LEVEL]`: the app in a window.

mod editing;
#[cfg(test)]
mod fight_tests;
mod loader;
mod online;
mod together;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use engine::{App, Request, Settings};
use formats::{Diagnostic, Log, file};
use halfspace::cli::library::Source;
use halfspace::cli::print_log;
use halfspace::cli::rules::mods_beside;
use platform::Window;

use self::loader::{Loader, Outcome, Purpose};
use self::together::Together;
use super::{Context, LEVEL_HELP, saves, shot, values};
use crate::edit::{Editing, Start};

/// A file that cannot be read is known to be so within this time, and no window need flash up.
const FIRST_LOOK: Duration = Duration::from_millis(100);

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct Args {
    #[arg(help = LEVEL_HELP)]
    level: Option<PathBuf>,
    /// The size of the window [default: to suit the screen]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<[usize; 2]>,
    #[command(flatten)]
    start: saves::Args,
    #[command(flatten)]
    online: online::Args,
}

struct Session {
    context: Context,
    app: App,
    window: Window,
    loader: Loader,
    together: Together,
    start: saves::Args,
    editing: Option<Editing>,
    /// The level in play, with its messages unless its file has since changed and failed to load.
    playing: Option<(Source, Option<Log>)>,
    /// What the menu offers. It is empty until the first level has been loaded.
    levels: Vec<Source>,
    mods: Vec<PathBuf>,
    /// `None` if the settings are not to be written.
    settings_file: Option<PathBuf>,
}

pub(super) fn run(args: Args, mut context: Context) -> Result<(), Diagnostic> {
    // A shared level goes by our own rules.
    context.library.rules.walk |=
        args.online != online::Args::default() || args.start.wants_our_rules();
    context.library = context.library.patching();
    let mut loader = Loader::new(context.library.clone())?;
    if args.level.is_some() || args.online.connect.is_none() {
        loader.load(context.library.find(args.level.clone()));
    }
    let early = loader.poll(FIRST_LOOK);
    if let Some(Outcome { level: Err(error), log, .. }) = early {
        print_log(&log, context.verbose);
        return Err(error);
    }
    let mut session = Session::new(args, context, loader)?;
    early.into_iter().try_for_each(|outcome| session.take_in(outcome))?;
    session.run()
}

/// `halfspace edit`.
pub(super) fn edit(args: crate::edit::Args, context: Context) -> Result<(), Diagnostic> {
    let start = Start::named(args.file, &context.library)?;
    let loader = Loader::new(context.library.clone())?;
    let mut session = Session::new(Args { size: args.size, ..Args::default() }, context, loader)?;
    session.begin_editing(start, None);
    session.run()
}

/// The settings, and where to keep them. A file that cannot be understood is left as it is.
fn read_settings() -> (Settings, Option<PathBuf>) {
    let path = platform::config_folder().map(|folder| folder.join("settings.txt"));
    let Some(existing) = path.as_ref().filter(|path| path.exists()) else {
        return (Settings::default(), path);
    };
    let mut log = Log::default();
    let read = log.in_file(existing, |log| Settings::parse(&file::read(existing)?, log));
    let advice = "the usual settings are used, and changes to them are not kept";
    let read = read.map_err(|error| log.push(error.with_help(advice)));
    print_log(&log, false);
    read.map_or((Settings::default(), None), |settings| (settings, path))
}

impl Session {
    fn new(args: Args, context: Context, loader: Loader) -> Result<Self, Diagnostic> {
        let window = Window::open(args.size)?;
        let together = Together::new(args.online)?;
        let (settings, settings_file) = read_settings();
        let mut app = App::new(settings, context.drawing);
        app.set_background(loader.background());
        let (editing, playing, levels) = (None, None, Vec::new());
        Ok(Self {
            context,
            start: args.start,
            app,
            window,
            loader,
            together,
            editing,
            playing,
            levels,
            mods: Vec::new(),
            settings_file,
        })
    }

    fn run(&mut self) -> Result<(), Diagnostic> {
        let mixer = self.app.mixer();
        let _audio = platform::Audio::open(engine::Mixer::RATE, move |samples| mixer.fill(samples));
        let result = self.play();
        self.end_editing();
        self.app.stop_quake();
        for request in self.app.take_requests() {
            if let Request::WriteGameFile { game, name, bytes } = request {
                saves::write_game_file(&mut self.app, &game, &name, &bytes)?;
            }
        }
        result
    }

    fn play(&mut self) -> Result<(), Diagnostic> {
        let mut last_frame = Instant::now();
        let mut due = last_frame;
        while self.window.poll(|input| self.app.handle(input)) {
            if let Some(outcome) = self.loader.poll(Duration::ZERO) {
                self.take_in(outcome)?;
            }
            self.tend_editor();
            if let Some(file) = self.together.exchange(&mut self.app, self.loader.is_busy())? {
                self.loader.load(Source::File(file));
            }
            self.app.set_progress(self.loader.progress().or_else(|| self.together.progress()));
            let now = Instant::now();
            self.app.advance(now - std::mem::replace(&mut last_frame, now));
            self.window.capture_mouse(self.app.wants_mouse());
            self.draw();
            if let Some(game) = self.app.quake_mut() {
                print_log(&game.take_log(), self.context.verbose);
            }
            for request in self.app.take_requests() {
                match request {
                    Request::Quit => return Ok(()),
                    Request::Load(name) => self.load(&name),
                    Request::Edit => self.edit_level(),
                    Request::Host { open, combat } => self
                        .together
                        .host(open, combat)
                        .unwrap_or_else(|error| self.complain(error)),
                    Request::SaveGame { slot, text } => saves::write(&mut self.app, &slot, &text)
                        .unwrap_or_else(|error| self.complain(error)),
                    Request::LoadGame { slot } => saves::read(&mut self.app, &slot)
                        .unwrap_or_else(|error| self.complain(error)),
                    Request::WriteGameFile { game, name, bytes } => {
                        saves::write_game_file(&mut self.app, &game, &name, &bytes)
                            .unwrap_or_else(|error| self.complain(error))
                    }
                    Request::ReadGameFile { game, name } => {
                        saves::read_game_file(&mut self.app, &game, &name)
                            .unwrap_or_else(|error| self.complain(error))
                    }
                    Request::PlayMod(name) => {
                        let folder = self.mods.iter().find(|folder| folder.ends_with(&name));
                        self.loader.load(self.context.library.find(folder.cloned()));
                    }
                    Request::Leave => self.together.leave(),
                    Request::Chat => {}
                    Request::SaveSettings => self.save_settings(),
                    Request::Screenshot => self.save_screenshot(),
                    Request::ToggleFullScreen => self.window.toggle_full_screen(),
                }
            }
            self.window.present();
            // Counting from when the frame was due, a sleep that runs over is made up for.
            due = (due + self.app.frame_interval()).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    fn draw(&mut self) {
        let mut canvas = self.window.canvas();
        let began = Instant::now();
        self.app.draw(&mut canvas);
        self.app.note_frame_cost(began.elapsed());
    }

    /// Plays a level that has been loaded. Only the failure of the very first ends the program.
    fn take_in(&mut self, outcome: Outcome) -> Result<(), Diagnostic> {
        let Outcome { source, purpose, level, log } = outcome;
        if purpose != Purpose::Draft || level.is_err() {
            print_log(&log, self.context.verbose);
        }
        let loaded = match level {
            Ok(loaded) => loaded,
            Err(error) if self.levels.is_empty() => return Err(error),
            Err(error) => {
                self.app.set_problem(Some(error.to_string()));
                self.playing.iter_mut().for_each(|(_, log)| *log = None);
                print_log(&[error], false);
                return Ok(());
            }
        };
        self.app.set_leak(&log);
        self.playing = Some((source.clone(), Some(log.clone())));
        // Guests get only what a whole compile gives.
        let name = if purpose == Purpose::Draft {
            source.name()
        } else {
            self.together.note_level(&source, &loaded)
        };
        if purpose == Purpose::Start {
            self.end_editing();
            self.offer_levels(&source);
            self.show_name(&name);
            self.app.start(loaded);
            if let Some(game) = self.app.game_mut() {
                self.start.apply(game)?;
                saves::offer(&mut self.app);
            } else if let Some(game) = self.app.quake_mut() {
                self.start.apply_to_quake(game)?;
                saves::offer_slots(&mut self.app);
            }
        } else {
            self.app.reload(loaded);
            let warnings = if log.is_empty() { "" } else { "; the terminal has its messages" };
            self.app.notify(&format!("Reloaded {}{warnings}", source.name()));
        }
        Ok(())
    }

    fn show_name(&mut self, level: &str) {
        self.window.set_title(&format!("Halfspace: {level}"));
    }

    fn offer_levels(&mut self, source: &Source) {
        self.levels = self.context.library.neighbours(source);
        self.app.set_levels(self.levels.iter().map(Source::name).collect());
        self.mods = self
            .context
            .library
            .game_of(source)
            .iter()
            .flat_map(|game| mods_beside(game))
            .collect();
        let names = self.mods.iter().filter_map(|folder| folder.file_name()?.to_str());
        self.app.set_mods(names.map(str::to_owned).collect());
    }

    fn load(&mut self, name: &str) {
        if let Some(source) = self.levels.iter().find(|source| source.name() == name) {
            self.loader.load(source.clone());
            self.together.leave_as_guest();
        }
    }

    fn save_settings(&mut self) {
        let Some(path) = &self.settings_file else { return };
        if let Err(error) = file::write(path, self.app.settings().to_text().as_bytes()) {
            self.settings_file = None;
            self.complain(error);
        }
    }

    fn save_screenshot(&mut self) {
        let mut names = (1u32..).map(|number| PathBuf::from(format!("halfspace-{number:04}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        match shot::save(&self.window.canvas(), &path) {
            Ok(()) => self.app.notify(&format!("Saved {}", path.display())),
            Err(error) => self.complain(error),
        }
    }

    fn complain(&mut self, error: Diagnostic) {
        self.app.notify(&error.to_string());
        print_log(&[error], false);
    }
}
