//! Playing the game from a written list of keys, with no window.

use std::time::Duration;

use formats::{Diagnostic, text};
use glam::Vec2;

use crate::{Clock, Command, Simulation, TICKS_PER_SECOND};

const MAX_SECONDS: f64 = 24.0 * 3600.0;
const SYNTAX: &str = "a line is `SECONDS [forward] [back] [left] [right] [jump] [down] [use] \
                      [focus] [shoot] [melee] \
                      [yaw=DEG] [pitch=DEG]`";

/// Keys, and for how long each set of them is held.
#[derive(Debug, Default, PartialEq)]
pub struct Script {
    lines: Vec<Line>,
    seconds: f64,
}

#[derive(Debug, Default, PartialEq)]
pub struct Line {
    /// When it ends: in our ticks, and in seconds.
    until: u32,
    pub ends: f64,
    pub keys: Command,
    pub yaw: Option<f32>,
    pub pitch: Option<f32>,
    /// For Quake's rules, as the line begins.
    pub impulse: u8,
}

impl Script {
    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let bytes = text::unwrap_file(bytes);
        let text = text::decode(&bytes).replace("\r\n", "\n");
        let mut script = Self::default();
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            script.add(line).map_err(|fault| {
                Diagnostic::error("bad-replay", fault).at_line(number).with_help(SYNTAX)
            })?;
        }
        Ok(script)
    }

    /// For rules that tick at another rate.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        let mut words = text.split('#').next().unwrap_or("").split_whitespace();
        let Some(first) = words.next() else { return Ok(()) };
        self.seconds += (first.parse().ok().filter(|seconds: &f64| *seconds >= 0.0))
            .ok_or_else(|| format!("`{first:.40}` is not a number of seconds"))?;
        if self.seconds > MAX_SECONDS {
            return Err("the replay is longer than the limit of 24 hours".into());
        }
        // From the sum, so that the rounding of one line does not shift those after it.
        let until = (self.seconds * f64::from(TICKS_PER_SECOND)).round() as u32;
        let mut line = Line { until, ends: self.seconds, ..Line::default() };
        for word in words {
            let degrees = |number: &str| {
                (number.parse().ok().filter(|degrees: &f32| degrees.is_finite()))
                    .ok_or_else(|| format!("`{word:.40}` does not give a number of degrees"))
            };
            let word = word.to_ascii_lowercase();
            match word.split_once('=').unwrap_or((&word, "")) {
                ("forward", "") => line.keys.forward += 1.0,
                ("back", "") => line.keys.forward -= 1.0,
                ("right", "") => line.keys.right += 1.0,
                ("left", "") => line.keys.right -= 1.0,
                ("jump", "") => line.keys.jump = true,
                ("down", "") => line.keys.down = true,
                ("use", "") => line.keys.use_key = true,
                ("shoot", "") => line.keys.shoot = true,
                ("melee", "") => line.keys.melee = true,
                ("focus", "") => line.keys.focus = true,
                ("impulse", number) if let Ok(number) = number.parse() => line.impulse = number,
                ("yaw", number) => line.yaw = Some(degrees(number)?.rem_euclid(360.0)),
                ("pitch", number) => line.pitch = Some(degrees(number)?.clamp(-90.0, 90.0)),
                _ => return Err(format!("`{word:.40}` is not a key")),
            }
        }
        self.lines.push(line);
        Ok(())
    }

    /// Plays it all. `frame` is given the time and the game at the start, and after each frame.
    pub fn play(
        &self,
        game: &mut Simulation,
        fps: u32,
        mut frame: impl FnMut(f64, &mut Simulation),
    ) {
        let mut lines = self.lines.iter();
        let (mut held, mut until) = (Command::default(), 0);
        let (mut clock, mut now, mut tick) = (Clock::default(), Duration::ZERO, 0);
        frame(0.0, game);
        // A sum of decimals may come out a hair over the frame that it means.
        let frames = (self.seconds * f64::from(fps) - 1e-6).ceil() as u64;
        for number in 1..=frames {
            let then = Duration::from_nanos((number * 1_000_000_000).div_ceil(fps.into()));
            for _ in 0..clock.advance(then - now) {
                let walker = game.state.player.walker;
                let mut turn = Vec2::ZERO;
                while let Some(line) = (tick >= until).then(|| lines.next()).flatten() {
                    (held, until) = (line.keys, line.until);
                    turn.x = line.pitch.map_or(turn.x, |pitch| pitch - walker.pitch);
                    turn.y = line.yaw.map_or(turn.y, |yaw| yaw - walker.yaw);
                }
                game.tick(&Command {
                    turn,
                    ..if tick < until { held } else { Command::default() }
                });
                tick += 1;
            }
            now = then;
            frame(number as f64 / f64::from(fps), game);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_reads_the_same_however_it_was_saved() {
        let clean = Script::parse(b"1.5 forward yaw=90\n0.25 jump\n").unwrap();
        assert_eq!(clean.lines.iter().map(|line| line.until).collect::<Vec<_>>(), [90, 105]);
        let text = "\u{feff}# caf\u{e9}\r\n\t1.5  FORWARD\tyaw=-270 # north\r\r2.5e-1 jump\x1a";
        assert_eq!(Script::parse(text.as_bytes()).unwrap(), clean);
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Script::parse(&wide).unwrap(), clean);
    }

    #[test]
    fn a_bad_line_is_named() {
        for (bad, fault) in [
            ("forward", "`forward` is not a number"),
            ("-1", "`-1` is not a number"),
            ("nan", "`nan` is not a number"),
            ("0,5", "`0,5` is not a number"),
            ("1e9", "24 hours"),
            ("1 fly", "`fly` is not a key"),
            ("1 yaw=inf", "`yaw=inf` does not give"),
        ] {
            let error = Script::parse(format!("1\r\n\n{bad}").as_bytes()).unwrap_err();
            assert_eq!(error.line, Some(3));
            assert!(error.message.contains(fault), "{error}");
        }
    }
}
