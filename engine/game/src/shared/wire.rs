//! The bytes of deeds and of movers, as `docs/reference/protocol.md` gives them.

use world::Id;

use super::Deed;
use crate::cast::Pose;
use crate::mover::{Motion, MoverState};
use world::bytes::{Reader, triple};

impl Deed {
    /// The kinds from this one on are shoves.
    const SHOVES: u8 = 0x80;

    pub fn encode(self) -> Vec<u8> {
        let (kind, index) = match self {
            Self::Fight(act) => return act.encode(),
            Self::Work(id) => (0, id.index()),
            Self::Block(id) => (1, id.index()),
            Self::Touch(id) => (2, id.index()),
            Self::Shove(id, way) => (Self::SHOVES + way, id.index()),
        };
        let [a, b, c, d] = (index as u32).to_le_bytes();
        vec![kind, a, b, c, d]
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let ([kind], index) = (reader.array()?, reader.u32()? as usize);
        let deeds =
            [Self::Work(Id::new(index)), Self::Block(Id::new(index)), Self::Touch(Id::new(index))];
        let shove = kind.checked_sub(Self::SHOVES).map(|way| Self::Shove(Id::new(index), way));
        deeds.get(usize::from(kind)).copied().or(shove)
    }
}

pub(super) fn encode_mover(state: &MoverState) -> Vec<u8> {
    let (motion, wait) = match state.motion {
        Motion::Still => (0, 0),
        Motion::Moving => (1, state.clock),
        Motion::Waiting(wait) => (2, wait),
    };
    let flags = motion
        | u32::from(state.present) << 8
        | u32::from(state.lit) << 9
        | u32::from(state.locked) << 10;
    let words = [state.stop as u32, wait, flags].map(u32::to_le_bytes).concat();
    [triple(state.pose.origin), triple(state.pose.angles), words].concat()
}

pub(super) fn decode_mover(bytes: &[u8]) -> Option<MoverState> {
    let mut reader = Reader(bytes);
    let pose = Pose { origin: reader.triple()?, angles: reader.triple()? };
    let (stop, wait, flags) = (reader.u32()? as usize, reader.u32()?, reader.u32()?);
    let motion =
        *[Motion::Still, Motion::Moving, Motion::Waiting(wait)].get(flags as usize & 0xff)?;
    let [present, lit, locked] = [8, 9, 10].map(|bit| flags >> bit & 1 != 0);
    let clock = if motion == Motion::Moving { wait } else { 0 };
    Some(MoverState { pose, stop, motion, clock, present, lit, locked })
}
