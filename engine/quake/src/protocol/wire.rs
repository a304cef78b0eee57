//! The three protocols, and how each spells a coordinate, an angle and a string.

use bitflags::bitflags;
use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    /// 15, id's own: 256 models and sounds, and coordinates within 4096.
    NetQuake,
    /// 666: more models, sounds and frames, and alpha.
    #[default]
    FitzQuake,
    /// 999: 666 with a choice of finer and wider coordinates and angles.
    Rmq(ProtocolFlags),
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ProtocolFlags: u32 {
        const SHORT_ANGLES = 1 << 1;
        const FLOAT_ANGLES = 1 << 2;
        const THREE_BYTE_COORDINATES = 1 << 3;
        const FLOAT_COORDINATES = 1 << 4;
        const SCALE = 1 << 5;
        const LONG_COORDINATES = 1 << 7;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProtocolError {
    #[error("a message is cut short")]
    CutShort,
    #[error("its protocol is {0}, and only 15, 666 and 999 can be read")]
    UnknownProtocol(i32),
    #[error("there is no message of number {0}")]
    UnknownMessage(u8),
    #[error("there is no temporary entity of number {0}")]
    UnknownTempEntity(u8),
}

impl Protocol {
    /// 999 as QuakeSpasm speaks it. It holds a level of any size.
    pub const WIDE: Self =
        Self::Rmq(ProtocolFlags::LONG_COORDINATES.union(ProtocolFlags::SHORT_ANGLES));

    pub fn number(self) -> i32 {
        match self {
            Self::NetQuake => 15,
            Self::FitzQuake => 666,
            Self::Rmq(_) => 999,
        }
    }

    fn has(self, flag: ProtocolFlags) -> bool {
        matches!(self, Self::Rmq(flags) if flags.contains(flag))
    }

    /// What `WriteCoord` writes.
    pub fn write_coordinate(self, value: f32, out: &mut Vec<u8>) {
        if self.has(ProtocolFlags::FLOAT_COORDINATES) {
            out.extend(value.to_le_bytes());
        } else if self.has(ProtocolFlags::LONG_COORDINATES) {
            out.extend(((value * 16.0).round() as i32).to_le_bytes());
        } else if self.has(ProtocolFlags::THREE_BYTE_COORDINATES) {
            out.extend((value.floor() as i16).to_le_bytes());
            out.push(((value - value.floor()) * 255.0).round() as u8);
        } else {
            out.extend(((value * 8.0).round() as i32 as i16).to_le_bytes());
        }
    }

    /// What `WriteAngle` writes.
    pub fn write_angle(self, degrees: f32, out: &mut Vec<u8>) {
        if self.has(ProtocolFlags::FLOAT_ANGLES) {
            out.extend(degrees.to_le_bytes());
        } else if self.has(ProtocolFlags::SHORT_ANGLES) {
            out.extend(((degrees * 65536.0 / 360.0).round() as i32 as i16).to_le_bytes());
        } else {
            out.push((degrees * 256.0 / 360.0).round() as i32 as u8);
        }
    }
}

/// What is left of a packet.
pub(super) struct Packet<'a> {
    pub bytes: &'a [u8],
    pub protocol: Protocol,
}

impl Packet<'_> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], ProtocolError> {
        let (first, rest) = self.bytes.split_first_chunk().ok_or(ProtocolError::CutShort)?;
        self.bytes = rest;
        Ok(*first)
    }

    pub fn byte(&mut self) -> Result<u8, ProtocolError> {
        self.array().map(u8::from_le_bytes)
    }

    /// A byte, if `is_there`.
    pub fn byte_if(&mut self, is_there: bool) -> Result<Option<u8>, ProtocolError> {
        is_there.then(|| self.byte()).transpose()
    }

    pub fn signed_byte(&mut self) -> Result<f32, ProtocolError> {
        self.array().map(i8::from_le_bytes).map(f32::from)
    }

    pub fn short(&mut self) -> Result<u16, ProtocolError> {
        self.array().map(u16::from_le_bytes)
    }

    /// A short if `is_wide`, or else a byte.
    pub fn number(&mut self, is_wide: bool) -> Result<u16, ProtocolError> {
        if is_wide { self.short() } else { self.byte().map(u16::from) }
    }

    pub fn long(&mut self) -> Result<i32, ProtocolError> {
        self.array().map(i32::from_le_bytes)
    }

    /// Never infinite or NaN.
    pub fn float(&mut self) -> Result<f32, ProtocolError> {
        let value = f32::from_le_bytes(self.array()?);
        Ok(if value.is_finite() { value } else { 0.0 })
    }

    pub fn coordinate(&mut self) -> Result<f32, ProtocolError> {
        Ok(if self.protocol.has(ProtocolFlags::FLOAT_COORDINATES) {
            self.float()?
        } else if self.protocol.has(ProtocolFlags::LONG_COORDINATES) {
            self.long()? as f32 / 16.0
        } else if self.protocol.has(ProtocolFlags::THREE_BYTE_COORDINATES) {
            f32::from(self.short()? as i16) + f32::from(self.byte()?) / 255.0
        } else {
            f32::from(self.short()? as i16) / 8.0
        })
    }

    pub fn angle(&mut self) -> Result<f32, ProtocolError> {
        Ok(if self.protocol.has(ProtocolFlags::FLOAT_ANGLES) {
            self.float()?
        } else if self.protocol.has(ProtocolFlags::SHORT_ANGLES) {
            f32::from(self.short()? as i16) * (360.0 / 65536.0)
        } else {
            self.signed_byte()? * (360.0 / 256.0)
        })
    }

    /// Three of what `read` reads.
    pub fn vector(
        &mut self,
        read: fn(&mut Self) -> Result<f32, ProtocolError>,
    ) -> Result<Vec3, ProtocolError> {
        Ok(Vec3::new(read(self)?, read(self)?, read(self)?))
    }

    pub fn point(&mut self) -> Result<Vec3, ProtocolError> {
        self.vector(Self::coordinate)
    }

    pub fn text(&mut self) -> Result<Vec<u8>, ProtocolError> {
        let len = self.bytes.iter().position(|&byte| byte == 0).ok_or(ProtocolError::CutShort)?;
        let text = self.bytes[..len].to_vec();
        self.bytes = &self.bytes[len + 1..];
        Ok(text)
    }

    pub fn name(&mut self) -> Result<String, ProtocolError> {
        Ok(formats::text::decode(&self.text()?).into_owned())
    }
}

/// 0 is "not set", and the rest run from unseen to solid.
pub(super) fn alpha_to_byte(alpha: f32) -> u8 {
    if alpha == 0.0 { 0 } else { (alpha * 254.0 + 1.0).round().clamp(1.0, 255.0) as u8 }
}

pub(super) fn alpha_from_byte(byte: u8) -> f32 {
    match byte {
        0 => 0.0,
        1 => -1.0,
        _ => f32::from(byte - 1) / 254.0,
    }
}
