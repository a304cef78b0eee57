//! Console variables, aliases, and the commands that wait to be run.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::limits;
use crate::numbers::leading_number;
use crate::tokens::Tokens;

/// The variables that games and mods read or set, with the values that QuakeSpasm starts them at.
const CVARS: &str = "skill 1 deathmatch 0 coop 0 teamplay 0 fraglimit 0 timelimit 0 noexit 0 \
    samelevel 0 nomonsters 0 developer 0 registered 1 pr_checkextension 1 campaign 0 horde 0 \
    sv_cheats 0 temp1 0 gamecfg 0 savedgamecfg 0 scratch1 0 scratch2 0 scratch3 0 scratch4 0 \
    saved1 0 saved2 0 saved3 0 saved4 0 sv_gravity 800 sv_friction 4 edgefriction 2 \
    sv_stopspeed 100 sv_maxspeed 320 sv_accelerate 10 sv_maxvelocity 2000 sv_nostep 0 sv_aim 1 \
    fov 90 viewsize 100 v_idlescale 0 cl_bob 0.02 r_drawviewmodel 1 r_skyfog 0.5 crosshair 1 \
    scr_centertime 2 chase_active 0 r_wateralpha 1";

/// Who gave a command. A game may not touch files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Author {
    Player,
    Game,
}

pub(crate) struct Console {
    cvars: FxHashMap<Vec<u8>, (Vec<u8>, f32)>,
    pub aliases: FxHashMap<Vec<u8>, Vec<u8>>,
    waiting: VecDeque<(Vec<u8>, Author)>,
    /// From the game, which sends a line in pieces.
    unfinished: Vec<u8>,
}

impl Default for Console {
    fn default() -> Self {
        let words: Vec<_> = Tokens::new(CVARS.as_bytes()).collect();
        let cvar = |[name, text]: &[&[u8]; 2]| {
            (name.to_vec(), (text.to_vec(), leading_number(text) as f32))
        };
        let (aliases, waiting, unfinished) = Default::default();
        Self { cvars: words.as_chunks().0.iter().map(cvar).collect(), aliases, waiting, unfinished }
    }
}

impl Console {
    /// 0 for one that there is not.
    pub fn number(&self, name: impl AsRef<[u8]>) -> f32 {
        self.cvars.get(name.as_ref()).map_or(0.0, |cvar| cvar.1)
    }

    pub fn text(&self, name: &[u8]) -> Option<&[u8]> {
        self.cvars.get(name).map(|cvar| cvar.0.as_slice())
    }

    /// Makes it, if it is new.
    pub fn set(&mut self, name: &[u8], text: &[u8]) {
        if self.cvars.len() < limits::CONSOLE_NAMES || self.cvars.contains_key(name) {
            self.cvars.insert(name.to_vec(), (text.to_vec(), leading_number(text) as f32));
        }
    }

    /// Adds text from the game, whose lines run once they are ended.
    pub fn add_from_game(&mut self, text: &[u8]) {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished
                .extend(piece.iter().take(8192usize.saturating_sub(self.unfinished.len())));
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut self.unfinished);
                self.add(&line, Author::Game);
            }
        }
    }

    pub fn add(&mut self, text: &[u8], author: Author) {
        let room = limits::COMMANDS.saturating_sub(self.waiting.len());
        self.waiting.extend(commands(text).take(room).map(|it| (it.to_vec(), author)));
    }

    /// Puts an alias or a script of the game's before all that waits.
    pub fn insert(&mut self, text: &[u8]) {
        let room = limits::COMMANDS.saturating_sub(self.waiting.len());
        for command in commands(text).take(room).collect::<Vec<_>>().into_iter().rev() {
            self.waiting.push_front((command.to_vec(), Author::Game));
        }
    }

    pub fn next_command(&mut self) -> Option<(Vec<u8>, Author)> {
        self.waiting.pop_front()
    }

    pub fn drop_commands(&mut self) {
        self.waiting.clear();
    }
}

/// A command ends with its line, or at a `;` that is in no quotes or comment.
fn commands(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = text.split(|&byte| byte == b'\n').flat_map(|line| {
        let (mut quoted, mut in_comment, mut last) = (false, false, 0);
        line.split(move |&byte| {
            quoted ^= byte == b'"';
            in_comment |= !quoted && [std::mem::replace(&mut last, byte), byte] == *b"//";
            byte == b';' && !quoted && !in_comment
        })
    });
    pieces.filter(|piece| Tokens::new(piece).next().is_some())
}
