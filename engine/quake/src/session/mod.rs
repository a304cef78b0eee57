//! A game in play, from level to level: its server or its demo, its client, and its console.

mod commands;

use std::sync::Arc;

use game::Snapshot;
use game::snapshot::Name;
use glam::{Vec2, Vec3};
use world::Level;

use crate::client::Client;
use crate::console::{Author, Console};
use crate::error::{Error, Result, plain};
use crate::progs::Progs;
use crate::protocol::{Encoder, Message};
use crate::server::{Carried, Command, Program, Report, Save, Server, Translations};
use crate::{GameFiles, Pack, TICK, angles, demo};

/// What the player has asked for at the console, and only a host can do. Each name is a plain word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Keep a saved game or a demo under this name, which has its ending.
    Write(String, Vec<u8>),
    /// Give what was kept under this name to [`Session::load`] or [`Session::play_demo`].
    Read(String),
    Quit,
}

enum Source {
    Nothing,
    Server(Box<Server>),
    /// With the way that the player looked in the last two packets.
    Demo(demo::Reader, [Vec3; 2]),
}

pub struct Session {
    game: Program,
    console: Console,
    source: Source,
    client: Client,
    /// The seconds that have passed since the last tick; or, in a demo, since the last frame but one.
    lag: f64,
    /// For the next tick.
    impulse: u8,
    last_wish: Vec3,
    /// With its name.
    recording: Option<(String, Vec<u8>)>,
    requests: Vec<Request>,
}

impl Session {
    /// Reads the game's code, and runs its start-up script. No level has begun.
    pub fn new(files: Arc<dyn GameFiles>, pack: Pack, skill: u8) -> Result<Self> {
        let code =
            files.file("progs.dat").ok_or_else(|| Error::new("the game has no progs.dat"))?;
        let progs = Arc::new(Progs::read(&code).map_err(|error| error.within("progs.dat"))?);
        let words = files.file(Translations::FILE).map(|file| Translations::read(&file));
        let is_rerelease = progs.constant("EF_QUADLIGHT") == Some(16.0);
        let game = Program {
            files: files.clone(),
            progs,
            translations: Arc::new(words.unwrap_or_default()),
            pack,
            is_rerelease,
        };
        let mut session = Self {
            game,
            console: Console::default(),
            source: Source::Nothing,
            client: Client::new(files, pack),
            lag: 0.0,
            impulse: 0,
            last_wish: Vec3::ZERO,
            recording: None,
            requests: Vec::new(),
        };
        session.console.insert(b"exec quake.rc");
        session.run_commands()?;
        // What a script says of the screen was meant for another engine's.
        for (name, value) in [("skill", skill), ("fov", 90), ("viewsize", 100), ("crosshair", 1)] {
            session.console.set(name.as_bytes(), value.to_string().as_bytes());
        }
        session.client.lines.clear();
        Ok(session)
    }

    /// Begins a new game in the level of this name, such as `e1m1`.
    pub fn start(&mut self, map: &str) -> Result {
        self.enter(map, Carried::default())
    }

    pub fn place_player(&mut self, origin: Vec3) {
        if let Source::Server(server) = &mut self.source {
            server.place_player(origin);
        }
    }

    /// Goes on from a saved game. If it is refused, nothing changes.
    pub fn load(&mut self, bytes: &[u8]) -> Result {
        let save = Save::read(bytes)?;
        let skill = self.console.text(b"skill").unwrap_or_default().to_vec();
        self.console.set(b"skill", save.skill);
        let loaded = self
            .spawn(&save.map, save.carried)
            .and_then(|mut server| Ok((server.restore(&save)?, server)));
        let (gaze, server) = loaded.inspect_err(|_| self.console.set(b"skill", &skill))?;
        self.join(server, Some(gaze))
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        match (&self.source, &self.client.visit) {
            (Source::Server(server), Some(visit)) if !visit.is_between_levels() => server.save(),
            _ => Err(Error::new("a game can be saved only in the course of a level")),
        }
    }

    pub fn play_demo(&mut self, bytes: Vec<u8>) -> Result {
        let reader = demo::Reader::new(bytes)?;
        self.stop_recording();
        (self.source, self.lag, self.client.visit) =
            (Source::Demo(reader, [Vec3::ZERO; 2]), 0.0, None);
        self.client.is_disconnected = false;
        while !self.client.visit.as_ref().is_some_and(|visit| visit.has_begun) {
            if !self.next_demo_frame()? {
                return Err(Error::new("the demo ends before its level begins"));
            }
        }
        Ok(())
    }

    /// Turns the player by degrees of pitch and yaw.
    pub fn turn(&mut self, by: Vec2) {
        let pitch = (self.client.gaze.x + 180.0).rem_euclid(360.0) - 180.0;
        self.look(Vec2::new(
            (pitch + by.x).clamp(-90.0, 90.0),
            (self.client.gaze.y + by.y) % 360.0,
        ));
    }

    pub fn look(&mut self, gaze: Vec2) {
        if let Source::Server(_) = self.source {
            let pitch = (gaze.x + 180.0).rem_euclid(360.0) - 180.0;
            self.client.gaze = Vec3::new(pitch.clamp(-89.0, 89.0), gaze.y, 0.0);
        }
    }

    /// Pitch and yaw.
    pub fn gaze(&self) -> Vec2 {
        self.client.gaze.truncate()
    }

    /// Lets time pass, and says how many ticks that made. After an error the level has ended.
    pub fn advance(&mut self, seconds: f64, command: &Command) -> Result<u32> {
        self.lag += seconds;
        let mut ticks = 0;
        loop {
            let length = match self.source {
                Source::Nothing => return self.run_commands().and(Ok(ticks)),
                Source::Server(_) => TICK,
                Source::Demo(..) => self.frame_length(),
            };
            if self.lag < length {
                return Ok(ticks);
            }
            (self.lag, ticks) = (self.lag - length, ticks + 1);
            self.tick(&Command {
                impulse: if ticks == 1 { command.impulse } else { 0 },
                ..*command
            })?;
        }
    }

    /// One tick of the game, or one frame of a demo.
    pub fn tick(&mut self, command: &Command) -> Result {
        // Quake takes a key to have gone down halfway through the tick.
        let is_held =
            (command.wish * std::mem::replace(&mut self.last_wish, command.wish)).cmpgt(Vec3::ZERO);
        let command =
            &Command { wish: Vec3::select(is_held, command.wish, command.wish / 2.0), ..*command };
        let outcome = match self.source {
            Source::Demo(..) => self.next_demo_frame().and_then(|_| self.run_commands()),
            _ => self.run_commands().and_then(|()| self.tick_server(command)),
        };
        outcome.inspect_err(|_| self.disconnect())
    }

    pub fn show(&mut self, snapshot: &mut Snapshot) {
        let length = if self.is_demo() { self.frame_length() } else { TICK };
        self.show_at((self.lag / length.max(1e-6)).min(1.0) as f32, snapshot);
    }

    /// `blend` goes from the last tick but one, at 0, to the last.
    pub fn show_at(&mut self, blend: f32, snapshot: &mut Snapshot) {
        if let Source::Demo(_, [before, last]) = self.source {
            self.client.gaze = angles::between(before, last, blend);
        }
        self.client.show(blend, &self.console, snapshot);
    }

    /// While it is set, the status bar gives the level's tallies.
    pub fn set_shows_scores(&mut self, shows: bool) {
        self.client.shows_scores = shows;
    }

    /// Whether a level or a demo is going on.
    pub fn is_running(&self) -> bool {
        !matches!(self.source, Source::Nothing)
    }

    pub fn is_demo(&self) -> bool {
        matches!(self.source, Source::Demo(..))
    }

    /// Changes whenever a level begins, and so [`assets`](Self::assets) may have.
    pub fn levels_begun(&self) -> u32 {
        self.client.visits
    }

    /// The level, and the names of the models and the sounds that its snapshots may have.
    pub fn assets(&self) -> Option<(&Arc<Level>, &[Name], &[Name])> {
        self.client
            .visit
            .as_ref()
            .map(|visit| (&visit.level, &visit.model_names[..], &visit.sound_names[..]))
    }

    /// The name of the level on show, which may be a demo's.
    pub fn level_name(&self) -> &str {
        let path = self.client.visit.as_ref().map_or("", |visit| &visit.path);
        path.trim_start_matches("maps/").trim_end_matches(".bsp")
    }

    pub fn map(&self) -> Option<&str> {
        if let Source::Server(server) = &self.source { Some(&server.map) } else { None }
    }

    pub fn player_origin(&self) -> Option<Vec3> {
        if let Source::Server(server) = &self.source { Some(server.player_origin()) } else { None }
    }

    pub fn report(&self) -> Option<Report> {
        if let Source::Server(server) = &self.source { Some(server.report()) } else { None }
    }

    /// Takes a line that the player has typed. It runs with the next tick.
    pub fn command(&mut self, line: &str) {
        self.console.add(&formats::text::encode(line), Author::Player);
    }

    pub fn print(&mut self, line: &str) {
        self.client.print(format!("{line}\n").as_bytes());
    }

    /// What the console has shown, oldest first.
    pub fn console_lines(&self) -> impl DoubleEndedIterator<Item = String> {
        self.client.lines.iter().map(|(line, _)| plain(line).trim_end().to_owned())
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Ends the demo that is being recorded, if one is, and asks for it to be kept.
    pub fn stop_recording(&mut self) {
        if let Some((name, mut bytes)) = self.recording.take() {
            let mut last = Vec::new();
            Encoder::default().encode(&Message::Disconnect, &mut last);
            demo::write_packet(&last, self.client.gaze, &mut bytes);
            self.requests.push(Request::Write(name, bytes));
        }
    }

    fn disconnect(&mut self) {
        self.stop_recording();
        self.console.drop_commands();
        self.source = Source::Nothing;
    }

    fn frame_length(&self) -> f64 {
        self.client
            .visit
            .as_ref()
            .map_or(0.0, |visit| (visit.times[1] - visit.times[0]).clamp(0.0, 0.1))
    }

    /// Reads a packet, and says whether there was one.
    fn next_demo_frame(&mut self) -> Result<bool> {
        let Source::Demo(reader, gazes) = &mut self.source else { return Ok(false) };
        let offset = reader.offset;
        let (Some((packet, gaze)), false) = (reader.next_packet(), self.client.is_disconnected)
        else {
            self.source = Source::Nothing;
            return Ok(false);
        };
        *gazes = [gazes[1], gaze];
        let times = |client: &Client| client.visit.as_ref().map(|visit| visit.times);
        let before = times(&self.client);
        self.client
            .hear(packet, &mut self.console)
            .map_err(|error| error.within(format_args!("byte {offset}")))?;
        // A packet that does not tell the time takes none.
        if times(&self.client) == before {
            self.lag += self.frame_length();
        }
        Ok(true)
    }

    fn tick_server(&mut self, command: &Command) -> Result {
        let Source::Server(mut server) = std::mem::replace(&mut self.source, Source::Nothing)
        else {
            return Ok(());
        };
        let impulse = std::mem::take(&mut self.impulse);
        let command = Command {
            impulse: if command.impulse == 0 { impulse } else { command.impulse },
            ..*command
        };
        let gaze = self.client.gaze;
        self.lend_console(&mut server, |server| server.tick(&command, gaze))?;
        self.deliver(server.news())?;
        let next = server.next_map.take();
        self.source = Source::Server(server);
        next.map_or(Ok(()), |map| self.change_level(&map))
    }

    fn change_level(&mut self, map: &str) -> Result {
        let Source::Server(mut server) = std::mem::replace(&mut self.source, Source::Nothing)
        else {
            return Ok(());
        };
        let carried = self.lend_console(&mut server, Server::pack_up);
        self.source = Source::Server(server);
        self.enter(map, carried?)
    }

    fn enter(&mut self, map: &str, carried: Carried) -> Result {
        let mut server = self.spawn(map, carried)?;
        self.lend_console(&mut server, Server::admit_player)?;
        self.join(server, None)
    }

    fn spawn(&mut self, map: &str, carried: Carried) -> Result<Box<Server>> {
        let mut server = Box::new(Server::new(&self.game, map, carried, &self.console)?);
        self.lend_console(&mut server, Server::populate)?;
        Ok(server)
    }

    fn join(&mut self, mut server: Box<Server>, gaze: Option<Vec3>) -> Result {
        self.deliver(server.greeting(gaze))?;
        self.client.lines.iter_mut().for_each(|line| line.1 = f64::NEG_INFINITY);
        self.deliver(server.news())?;
        self.client.gaze = gaze.unwrap_or(self.client.gaze).with_z(0.0);
        (self.source, self.lag) = (Source::Server(server), 0.0);
        Ok(())
    }

    fn lend_console<T>(
        &mut self,
        server: &mut Server,
        work: impl FnOnce(&mut Server) -> Result<T>,
    ) -> Result<T> {
        std::mem::swap(&mut self.console, &mut server.console);
        let outcome = work(server);
        std::mem::swap(&mut self.console, &mut server.console);
        self.client.print(&server.take_log());
        outcome
    }

    fn deliver(&mut self, packets: Vec<Vec<u8>>) -> Result {
        for packet in packets {
            self.client
                .hear(&packet, &mut self.console)
                .map_err(|error| error.within("the game has sent a bad message"))?;
            if let Some((_, demo)) = &mut self.recording {
                demo::write_packet(&packet, self.client.gaze, demo);
            }
        }
        Ok(())
    }
}
