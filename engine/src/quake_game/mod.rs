//! A Quake game that can be seen and heard: its rules, joined to a view that follows them from
//! level to level.

mod folder;

use std::sync::Arc;

use formats::search::TextureSearch;
use formats::sound::Music;
use formats::{Diagnostic, Log};
use game::Snapshot;
use game::snapshot::{Hud, Name};
use glam::Vec3;
use quake::{GameFiles, Pack, Session};
use ui::{Canvas, INK};
use view::hud::Artwork;
use view::scenery::{Scenery, named_sky_box};
use view::sound::Soundscape;
use view::{Census, Mixer, Preferences, View};
use world::Level;

use self::folder::Folder;
use crate::Loaded;

pub struct QuakeGame {
    pub session: Session,
    /// That of its folder, such as `id1`.
    pub name: String,
    /// Where a new game begins.
    pub first_level: String,
    /// What is drawn next. [`Session::show`] fills it.
    pub snapshot: Snapshot,
    pub preferences: Preferences,
    drawing: render::Settings,
    folder: Arc<Folder>,
    artwork: Artwork,
    /// Each with the count of levels begun that it was made for.
    view: Option<(u32, View)>,
    sounds: Option<(u32, Soundscape)>,
    music: Option<Name>,
    sky_box: Option<Name>,
    /// Of the guest level, if it leaks.
    leak: Vec<Vec3>,
}

impl QuakeGame {
    /// Whether `search` leads to a game that has rules of its own.
    pub fn is_in(search: &mut TextureSearch) -> bool {
        search.file("progs.dat", &mut Log::default()).is_some()
    }

    /// No level has begun yet.
    pub fn new(
        name: &str,
        mut search: TextureSearch,
        skill: u8,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let artwork = Artwork::new(&mut search, log);
        // The mission packs, and mods that build on them, are known by their status bars.
        let pack = match () {
            _ if artwork.has("r_invbar1") => Pack::Rogue,
            _ if artwork.has("inv_mjolnir") => Pack::Hipnotic,
            _ => Pack::Standard,
        };
        let folder = Arc::new(Folder::new(search));
        Ok(Self {
            session: Session::new(folder.clone(), pack, skill).map_err(Self::fault)?,
            name: name.to_owned(),
            first_level: "start".to_owned(),
            snapshot: Snapshot::default(),
            preferences: Preferences::default(),
            drawing: render::Settings::default(),
            folder,
            artwork,
            view: None,
            sounds: None,
            music: None,
            sky_box: None,
            leak: Vec::new(),
        })
    }

    /// What a menu says of a save, which is its second line.
    pub fn save_title(save: &[u8]) -> String {
        let line = save.split(|&byte| byte == b'\n').nth(1).unwrap_or_default();
        formats::text::read(line).replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn fault(error: quake::Error) -> Diagnostic {
        error.trace().fold(Diagnostic::error("game-fault", error.message()), Diagnostic::with_note)
    }

    /// A file's stem as a level's name, which must be one word in the console and in a save.
    pub fn level_name_for(stem: &str) -> String {
        stem.replace(|it: char| !it.is_ascii_graphic() || it == '"', "_")
    }

    /// Makes `level` the game's level of this name, whatever its files have.
    pub fn host(&mut self, name: &str, level: Arc<Level>, leak: Vec<Vec3>) {
        self.first_level = name.to_owned();
        (self.folder.open().guest, self.leak) = (Some((format!("maps/{name}.bsp"), level)), leak);
    }

    /// Begins a new game in `level`.
    pub fn begin(mut self, level: &str, log: &mut Log) -> Result<Loaded, Diagnostic> {
        if !self.has_level(&self.first_level) && self.folder.open().guest.is_none() {
            level.clone_into(&mut self.first_level);
        }
        let started = self.session.start(level);
        self.take_log().iter().for_each(|message| log.push(message.clone()));
        started.map_err(Self::fault)?;
        Loaded::of_game(self)
    }

    pub fn has_level(&self, name: &str) -> bool {
        self.folder.file(&format!("maps/{name}.bsp")).is_some()
    }

    /// What was found wrong with the game's files since the last call.
    pub fn take_log(&mut self) -> Log {
        std::mem::take(&mut self.folder.open().log)
    }

    pub fn set_drawing(&mut self, drawing: render::Settings) {
        self.drawing = drawing;
        self.view.iter_mut().for_each(|(_, view)| view.renderer.set_settings(drawing));
    }

    /// Draws the snapshot, but for its HUD.
    pub fn draw(&mut self, canvas: &mut Canvas) -> Census {
        let Some((level, models, _)) = self.session.assets() else {
            canvas.pixels.fill(INK);
            return Census::default();
        };
        let number = self.session.levels_begun();
        self.view.take_if(|(made_for, _)| *made_for != number);
        let (_, view) = self.view.get_or_insert_with(|| {
            let folder::Contents { search, log, guest, .. } = &mut *self.folder.open();
            let is_guest = guest.as_ref().is_some_and(|guest| Arc::ptr_eq(&guest.1, level));
            self.sky_box = None;
            let scenery = Scenery::of_game(level, self.session.level_name(), models, search, log);
            (
                number,
                View::new(
                    level.clone(),
                    scenery,
                    if is_guest { &self.leak } else { &[] },
                    self.drawing,
                ),
            )
        });
        if self.sky_box != self.snapshot.sky_box {
            self.sky_box.clone_from(&self.snapshot.sky_box);
            let folder::Contents { search, log, .. } = &mut *self.folder.open();
            let name = self.sky_box.as_deref().filter(|name| !name.is_empty());
            view.renderer.set_sky_box(name.and_then(|name| named_sky_box(name, search, log)));
        }
        // As in Quake's later engines, the angle is that of a 4:3 picture, and a wider one shows more.
        let wider = (canvas.width as f32 / canvas.height as f32 * 0.75).max(1.0);
        let widened = |fov: f32| 2.0 * ((fov.to_radians() / 2.0).tan() * wider).atan().to_degrees();
        let asked = self.snapshot.eye.fov;
        self.snapshot.eye.fov = Some(widened(asked.unwrap_or(self.preferences.fov)));
        view.preferences = self.preferences;
        let census = view.draw(&self.snapshot, canvas);
        self.snapshot.eye.fov = asked;
        census
    }

    pub fn draw_hud(&self, canvas: &mut Canvas) {
        if let Hud::Quake(hud) = &self.snapshot.hud {
            self.artwork.draw(canvas, hud);
        }
    }

    /// Plays the snapshot's sounds.
    pub fn sound(&mut self, mixer: &Mixer) {
        let Some((.., names)) = self.session.assets() else { return };
        let number = self.session.levels_begun();
        self.sounds.take_if(|(made_for, _)| *made_for != number);
        let (_, sounds) = self.sounds.get_or_insert_with(|| {
            let folder::Contents { search, log, .. } = &mut *self.folder.open();
            mixer.silence();
            self.music = None;
            (number, Soundscape::of_game(names, search, log))
        });
        sounds.advance(&mut self.snapshot, mixer);
        if self.music != self.snapshot.audio.music {
            self.music.clone_from(&self.snapshot.audio.music);
            let file = self
                .music
                .as_ref()
                .and_then(|track| self.folder.file(&format!("music/{track}.ogg")));
            mixer.set_music(file.and_then(|file| Music::new(file.into()).ok()));
        }
    }
}
