//! Builtins that tell the client something.

use super::Server;
use crate::error::{Error, Result, plain};
use crate::limits;
use crate::machine::{EntityId, field};
use crate::numbers::int;
use crate::protocol::{EntityState, Message, Protocol};

impl Server {
    /// Returns whether `number` is one of these.
    pub(super) fn message_builtin(&mut self, number: u32) -> Result<bool> {
        let machine = &self.machine;
        let float = |at: usize| machine.argument::<f32>(at);
        match number {
            8 => {
                let (entity, name) =
                    (machine.entity_argument(0)?, machine.string_argument(2)?.to_vec());
                self.start_sound(
                    entity,
                    float(1) as u8 & 7,
                    &name,
                    float(3).clamp(0.0, 1.0),
                    float(4).clamp(0.0, 3.98),
                );
            }
            19 | 76 => self.precache(false)?,
            20 | 75 => self.precache(true)?,
            21 | 24 | 73 | 80 | 90 | 92 if machine.entity_argument(0)? != EntityId::PLAYER => {}
            21 => self.outbox.send(&Message::StuffText(machine.string_argument(1)?.to_vec())),
            23 | 91 => self.outbox.send(&Message::Print(self.joined_arguments(0)?)),
            24 | 92 => self.outbox.send(&Message::Print(self.joined_arguments(1)?)),
            73 | 90 => self.outbox.send(&Message::CenterPrint(self.joined_arguments(1)?)),
            25 if self.console.number("developer") == 0.0 => {}
            25 => self.outbox.log.extend(self.joined_arguments(0)?),
            35 => {
                let (style, pattern) = (float(0) as u8, machine.string_argument(1)?);
                if let Some(kept) = self.light_styles.get_mut(usize::from(style)) {
                    *kept = pattern[..pattern.len().min(63)].to_vec();
                    if !self.is_spawning {
                        self.outbox.send(&Message::LightStyle { style, pattern: kept.clone() });
                    }
                }
            }
            48 => self.outbox.broadcast(&Message::Particles {
                origin: machine.argument(0),
                direction: machine.argument(1),
                color: int(float(2)) as u8,
                count: float(3) as u8,
            }),
            52..=59 => self.write(number)?,
            69 => {
                let entity = machine.entity_argument(0)?;
                let model = self.model_numbers.get(self.text(entity, field::MODEL));
                let state =
                    EntityState { model: model.copied().unwrap_or(0), ..self.state_of(entity) };
                self.say_to_all_who_come(Message::Static(state));
                self.free(entity);
            }
            74 => {
                if let Some(&sound) = self.sound_numbers.get(machine.string_argument(1)?) {
                    let (origin, volume, attenuation) = (machine.argument(0), float(2), float(3));
                    self.say_to_all_who_come(Message::StaticSound {
                        origin,
                        sound,
                        volume,
                        attenuation,
                    });
                }
            }
            80 => {
                let name = machine.string_argument(1)?.to_vec();
                self.start_sound(EntityId::PLAYER, 0, &name, 1.0, 0.0);
            }
            _ => return Ok(false),
        }
        self.outbox.check_size()?;
        Ok(true)
    }

    fn say_to_all_who_come(&mut self, message: Message) {
        if self.has_player {
            self.outbox.send(&message);
        }
        self.outbox.lasting.push(message);
    }

    fn precache(&mut self, is_model: bool) -> Result {
        let name = self.machine.string_argument(0)?.to_vec();
        self.machine.give(self.machine.argument::<u32>(0));
        if (if is_model { &self.model_numbers } else { &self.sound_numbers }).contains_key(&name) {
            return Ok(());
        }
        if !self.is_spawning {
            return Err(Error::new(format!(
                "`{}` is precached after the level has started",
                plain(&name)
            )));
        }
        if name.first().is_none_or(|&first| first <= b' ') || name.len() > 255 {
            return Err(Error::new(format!("`{:.40}` is no name to precache", plain(&name))));
        }
        if is_model {
            return self.precache_model(&name);
        }
        if self.sound_numbers.len() + 1 == limits::SOUNDS {
            return Err(Error::new(format!("there are more than {} sounds", limits::SOUNDS)));
        }
        self.sound_numbers.insert(name, self.sound_numbers.len() as u16 + 1);
        Ok(())
    }

    /// `WriteByte` and its kin.
    fn write(&mut self, number: u32) -> Result {
        let (value, is_wide) =
            (self.machine.argument::<f32>(1), self.outbox.protocol == Protocol::WIDE);
        let low_bytes = |value: f32, count: usize| int(value).to_le_bytes()[..count].to_vec();
        let bytes = match number {
            52 | 53 => low_bytes(value, 1),
            54 => low_bytes(value, 2),
            55 => low_bytes(value, 4),
            56 if is_wide => low_bytes((value * 16.0).round(), 4),
            56 => low_bytes((value * 8.0).round(), 2),
            57 if is_wide => low_bytes((value * 65536.0 / 360.0).round(), 2),
            57 => low_bytes((value * 256.0 / 360.0).round(), 1),
            58 => [self.game.translations.of(self.machine.string_argument(1)?), &[0]].concat(),
            _ => low_bytes(self.machine.entity_argument(1)?.0 as f32, 2),
        };
        let stream = match self.machine.argument::<f32>(0) {
            0.0 => &mut self.outbox.datagram,
            1.0 | 2.0 => &mut self.outbox.reliable,
            3.0 => &mut self.outbox.lasting_bytes,
            other => return Err(Error::new(format!("a message cannot be written to {other}"))),
        };
        stream.extend(bytes);
        Ok(())
    }
}
