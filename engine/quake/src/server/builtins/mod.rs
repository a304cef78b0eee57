//! The engine's functions that QuakeC calls, by the numbers that games give them.

mod entities;
mod maths;
mod messages;

use super::Server;
use crate::error::{Error, Result, plain};
use crate::machine::{EntityId, FunctionId, global};
use crate::progs::Body;

/// What `checkextension` owns to.
const EXTENSIONS: [&str; 4] =
    ["DP_ENT_ALPHA", "DP_ENT_SCALE", "DP_QC_MINMAXBOUND", "DP_QC_SINCOSSQRTPOW"];

/// Stands for the re-release's builtins that serve bots and debugging. They do nothing, and give 0,
/// which to `walkpathtogoal` means that there is no path.
const IDLE: u32 = 81;

impl Server {
    pub(super) fn run_builtin(&mut self, function: FunctionId) -> Result {
        let index = function.0 as usize;
        let function = &self.machine.progs.functions.all[index];
        let number = match (&function.body, function.name.strip_prefix(b"ex_")) {
            (Body::Builtin(0), Some(b"centerprint")) => 73,
            (Body::Builtin(0), Some(b"bprint")) => 23,
            (Body::Builtin(0), Some(b"sprint")) => 24,
            (Body::Builtin(0), Some(b"finaleFinished")) => 79,
            (Body::Builtin(0), Some(b"localsound")) => 80,
            (Body::Builtin(0), Some(_)) => IDLE,
            (&Body::Builtin(number), _) => number,
            (Body::Code(_), _) => 0,
        };

        if self.maths_builtin(number)
            || self.entity_builtin(number)?
            || self.message_builtin(number)?
        {
            return Ok(());
        }
        match number {
            // Debugging, and files for a packer.
            6 | 28..=31 => {}
            68 | 77 => self.machine.give(self.machine.argument::<u32>(0)),
            10 => {
                return Err(Error::new(format!(
                    "the game gives up: {}",
                    plain(&self.joined_arguments(0)?).trim()
                )));
            }
            11 => {
                let entity = self.own_entity()?;
                let class = self.text(entity, crate::machine::field::CLASSNAME);
                let words = [class, b": ", &self.joined_arguments(0)?, b"\n"].concat();
                self.outbox.log.extend(words);
                self.free(entity);
            }
            45 => self.machine.give(self.console.number(self.machine.string_argument(0)?)),
            46 => self.console.add_from_game(self.machine.string_argument(0)?),
            70 => _ = self.next_map.get_or_insert(plain(self.machine.string_argument(0)?)),
            72 => {
                self.console
                    .set(self.machine.string_argument(0)?, self.machine.string_argument(1)?);
                self.tuning = super::Tuning::of(&self.console);
            }
            78 => self.machine.set_global(global::PARMS, self.carried.parms.unwrap_or_default()),
            // The finale's words need not be waited for: a key goes on.
            79 | IDLE..=89 => self.machine.give(0.0),
            99 => {
                let asked = self.machine.string_argument(0)?;
                self.machine
                    .give(EXTENSIONS.iter().any(|it| it.as_bytes().eq_ignore_ascii_case(asked)));
            }
            _ => {
                return Err(Error::new(format!(
                    "the builtin #{number}, `{}`, is not one that we have",
                    plain(&self.machine.progs.functions.all[index].name)
                )));
            }
        }
        self.outbox.check_size()
    }

    /// The game's `self`.
    fn own_entity(&self) -> Result<EntityId> {
        self.machine.entities.checked(self.machine.global(global::SELF))
    }

    /// The text of the arguments from number `first` on.
    fn joined_arguments(&self, first: usize) -> Result<Vec<u8>> {
        let pieces =
            (first..self.machine.argument_count()).map(|at| self.machine.string_argument(at));
        Ok(self.game.translations.join(&pieces.collect::<Result<Vec<_>>>()?))
    }
}
