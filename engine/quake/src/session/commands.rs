//! The console's commands.

use super::{Request, Session, Source};
use crate::console::Author;
use crate::error::{Error, Result, plain};
use crate::numbers::leading_number;
use crate::tokens::Tokens;
use crate::{demo, limits};

const HELP: &str = "map NAME, changelevel NAME, restart, skill N, god, noclip, notarget, fly, kill,\n\
    give WHAT N, impulse N, setpos X Y Z, fog DENSITY R G B, save NAME, load NAME,\n\
    record NAME, stop, playdemo NAME, alias, exec, echo, quit; and CVAR or CVAR VALUE";

impl Session {
    /// Runs the commands that wait, up to any `wait`. A fault in one of the player's is only printed.
    pub fn run_commands(&mut self) -> Result {
        for _ in 0..limits::COMMANDS {
            let Some((line, author)) = self.console.next_command() else { return Ok(()) };
            let words: Vec<&[u8]> = Tokens::new(&line).collect();
            match words.split_first() {
                None => {}
                Some((&b"wait", _)) => return Ok(()),
                Some((name, arguments)) => match self.run(name, arguments, author) {
                    Err(error) if author == Author::Player => self.print(&error.to_string()),
                    outcome => outcome?,
                },
            }
        }
        self.console.drop_commands();
        self.print("an alias or a script calls itself without end");
        Ok(())
    }

    fn run(&mut self, given_name: &[u8], arguments: &[&[u8]], author: Author) -> Result {
        let (name, is_player) = (plain(given_name).to_ascii_lowercase(), author == Author::Player);
        let first = arguments.first().map(|word| plain(word));
        // A start-up script, or a demo, may not begin a level.
        let may_travel = is_player || matches!(self.source, Source::Server(_));
        match (name.as_str(), first) {
            ("map", Some(map)) if may_travel => self.start(&map)?,
            ("changelevel", Some(map)) if may_travel => self.change_level(&map)?,
            ("restart", _) => {
                if let Source::Server(server) = &self.source {
                    self.enter(&server.map.clone(), server.carried)?;
                }
            }
            ("impulse", Some(number)) => self.impulse = leading_number(number.as_bytes()) as u8,
            ("echo", _) => self.client.print(&[&arguments.join(&b' ')[..], b"\n"].concat()),
            ("bf", _) => self.client.visit.iter_mut().for_each(|visit| visit.flash_bonus()),
            ("sky", _)
                if let (Some(visit), Some(name)) = (&mut self.client.visit, arguments.first()) =>
            {
                visit.sky_box = Some((*formats::text::read(name)).into())
            }
            ("fog", _) => {
                let numbers: Vec<f32> =
                    arguments.iter().map(|word| leading_number(word) as f32).collect();
                self.client
                    .visit
                    .iter_mut()
                    .for_each(|visit| visit.fog.command(&numbers, visit.times[1]));
            }
            ("alias", Some(_)) if self.console.aliases.len() < limits::CONSOLE_NAMES => {
                self.console
                    .aliases
                    .insert(arguments[0].to_ascii_lowercase(), arguments[1..].join(&b' '));
            }
            // That one holds another engine's settings.
            ("exec", Some(file)) if file == "config.cfg" => {}
            ("exec", Some(file)) => {
                self.console.insert(&self.game.files.file(&file).unwrap_or_default())
            }
            ("set" | "seta", Some(_)) => {
                self.console.set(arguments[0], arguments.get(1).copied().unwrap_or_default())
            }
            ("save" | "load" | "record" | "playdemo", Some(file)) if is_player => {
                self.use_file(&name, &file)?
            }
            ("stop", _) if is_player => self.stop_recording(),
            ("quit", _) if is_player => self.requests.push(Request::Quit),
            ("help", _) if is_player => self.print(HELP),
            _ => self.run_other(&name, arguments, is_player)?,
        }
        Ok(())
    }

    /// A cheat, an alias or a cvar.
    fn run_other(&mut self, name: &str, arguments: &[&[u8]], is_player: bool) -> Result {
        match std::mem::replace(&mut self.source, Source::Nothing) {
            Source::Server(mut server) => {
                let said = self.lend_console(&mut server, |server| {
                    server.cheat(name, arguments).transpose()
                })?;
                self.source = Source::Server(server);
                if let Some(said) = said {
                    said.lines().for_each(|line| self.print(line));
                    return Ok(());
                }
            }
            other => self.source = other,
        }
        let key = name.as_bytes();
        match (self.console.aliases.get(key).cloned(), self.console.text(key), arguments) {
            (Some(alias), ..) => self.console.insert(&alias),
            (_, Some(_), [value, ..]) => self.console.set(key, value),
            (_, Some(value), []) if is_player => self.print(&format!("{name} is {}", plain(value))),
            _ if is_player => {
                self.print(&format!("there is no command `{name}`, or it needs more; try `help`"))
            }
            // Games bind keys, and set what only other engines have.
            _ => {}
        }
        Ok(())
    }

    fn use_file(&mut self, command: &str, name: &str) -> Result {
        let ending = if matches!(command, "save" | "load") { ".sav" } else { ".dem" };
        let stem = name.strip_suffix(ending).unwrap_or(name);
        if !(1..=64).contains(&stem.len())
            || !stem.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
        {
            return Err(Error::new("a name may have only letters, digits, `_` and `-`"));
        }
        let name = format!("{stem}{ending}");
        match command {
            "save" => self.requests.push(Request::Write(name, self.save()?)),
            "record" => {
                self.stop_recording();
                let mut bytes = demo::HEAD.to_vec();
                if let Source::Server(server) = &mut self.source {
                    for packet in server.greeting(Some(self.client.gaze)) {
                        demo::write_packet(&packet, self.client.gaze, &mut bytes);
                    }
                }
                self.recording = Some((name, bytes));
            }
            "playdemo" if let Some(bytes) = self.game.files.file(&name) => self.play_demo(bytes)?,
            _ => self.requests.push(Request::Read(name)),
        }
        Ok(())
    }
}
