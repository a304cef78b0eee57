//! Quake's saved game, version 5: a few lines of numbers, and then the globals and each entity as a
//! block of quoted pairs.

use glam::Vec3;

use super::space::Space;
use super::{Carried, Server};
use crate::error::{Error, Result, plain};
use crate::limits;
use crate::machine::{EntityId, field::*, global};
use crate::numbers::leading_number;
use crate::tokens::Tokens;

const VERSION: &[u8] = b"5";

type Block<'a> = Vec<[&'a [u8]; 2]>;

pub(crate) struct Save<'a> {
    pub carried: Carried,
    pub skill: &'a [u8],
    pub map: String,
    time: f64,
    light_styles: Vec<&'a [u8]>,
    /// The globals, and then the entities, each with its line. One that is not in use is empty.
    blocks: Vec<(usize, Block<'a>)>,
}

impl<'a> Save<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut words = Tokens::new(bytes);
        if words.rest_of_line() != VERSION {
            return Err(Error::new("this is not a Quake save of version 5"));
        }
        let mut line = || words.rest_of_line();
        let _comment = line();
        let parms = std::array::from_fn(|_| leading_number(line()) as f32);
        let (skill, map, time) = (line(), plain(line()), leading_number(line()));
        let light_styles = (0..limits::LIGHT_STYLES).map(|_| line()).collect();
        let mut blocks = Vec::new();
        while let Some(word) = words.next() {
            let line = words.line;
            let block = if word == b"{" { block(&mut words) } else { None };
            let damaged = || Error::new(format!("line {line}: the save is damaged, or cut short"));
            blocks.push((line, block.ok_or_else(damaged)?));
        }
        if blocks.len() < 3 || !(0.0..1e9).contains(&time) {
            return Err(Error::new("the save is damaged, or cut short: it has no player"));
        }
        let carried = Carried { parms: Some(parms), server_flags: 0.0 };
        Ok(Self { carried, skill, map, time, light_styles, blocks })
    }
}

fn block<'a>(words: &mut Tokens<'a>) -> Option<Block<'a>> {
    let mut pairs = Vec::new();
    loop {
        match words.next()? {
            b"}" if !words.was_quoted => return Some(pairs),
            key => pairs.push([key, words.next()?]),
        }
    }
}

impl Server {
    pub fn save(&self) -> Result<Vec<u8>> {
        if self.get(EntityId::PLAYER, HEALTH) <= 0.0 {
            return Err(Error::new("a game cannot be saved while you are dead"));
        }
        let title = plain(self.game.translations.of(self.text(EntityId::WORLD, MESSAGE)));
        let [killed, total] =
            [global::KILLED_MONSTERS, global::TOTAL_MONSTERS].map(|it| self.machine.global(it));
        let comment = format!("{:39.39}", format!("{title:22.22}kills:{killed:3}/{total:3}"))
            .replace(' ', "_");
        let parms =
            self.carried.parms.unwrap_or_default().map(|parm| format!("{parm:.6}\n")).concat();
        let mut save =
            format!("5\n{comment}\n{parms}{}\n{}\n{:.6}\n", self.skill, self.map, self.time)
                .into_bytes();
        for style in &self.light_styles {
            let letters: Vec<u8> = style.iter().copied().filter(u8::is_ascii_graphic).collect();
            save.extend(if letters.is_empty() { &b"m"[..] } else { &letters });
            save.push(b'\n');
        }
        let mut write = |pairs: &mut dyn Iterator<Item = (&[u8], Vec<u8>)>| {
            save.extend(b"{\n");
            pairs.for_each(|(key, value)| {
                save.extend([b"\"", key, b"\" \"", &value, b"\"\n"].concat())
            });
            save.extend(b"}\n");
        };
        write(&mut self.machine.global_pairs());
        for entity in (0..self.machine.entities.count()).map(EntityId) {
            let alpha = self
                .alphas
                .get(&entity)
                .map(|alpha| (&b"alpha"[..], alpha.to_string().into_bytes()));
            let count = if self.is_in_use(entity) { usize::MAX } else { 0 };
            write(&mut self.machine.field_pairs(entity).chain(alpha).take(count));
        }
        Ok(save)
    }

    /// Replaces all that has spawned, and gives the way that the player was looking.
    pub fn restore(&mut self, save: &Save) -> Result<Vec3> {
        self.time = save.time;
        self.light_styles = save.light_styles.iter().map(|style| style.to_vec()).collect();
        self.space = Space::new(self.level.world().bounds);
        for entity in (2..self.machine.entities.count()).map(EntityId) {
            self.free(entity);
        }
        for (number, (line, pairs)) in (0u32..).zip(&save.blocks) {
            let restored = match number.checked_sub(1) {
                None => {
                    pairs.iter().try_for_each(|[key, value]| self.machine.parse_global(key, value))
                }
                Some(entity) => self.restore_entity(EntityId(entity), pairs),
            };
            restored.map_err(|error| error.within(format_args!("line {line}")))?;
        }
        self.carried.server_flags = self.machine.global(global::SERVERFLAGS);
        self.has_player = true;
        Ok(self.get(EntityId::PLAYER, V_ANGLE))
    }

    fn restore_entity(&mut self, entity: EntityId, pairs: &Block) -> Result {
        self.machine.entities.reach(entity)?;
        if pairs.is_empty() {
            return Ok(());
        }
        self.machine.entities.renew(entity);
        pairs.iter().try_for_each(|[key, value]| self.set_key(entity, key, value))?;
        self.link(entity);
        Ok(())
    }
}
