//! Checks the sizes in the headers of an Ogg Vorbis file, which the decoder allocates unchecked.

use std::io::Cursor;

/// Of entries times dimensions, over all codebooks of a header. Real files have under a million.
const MAX_CODEBOOK_VALUES: u64 = 1 << 24;

/// Damage to the stream itself is left for the decoder to report.
pub(crate) fn has_sound_headers(bytes: &[u8]) -> bool {
    let mut reader = ogg::PacketReader::new(Cursor::new(bytes));
    std::iter::from_fn(|| reader.read_packet().ok()?).all(|packet| {
        match packet.data.split_first_chunk() {
            Some((b"\x03vorbis", rest)) => comments(Bits { bytes: rest, at: 0 }).is_some(),
            Some((b"\x05vorbis", rest)) => codebooks(Bits { bytes: rest, at: 0 }).is_some(),
            _ => true,
        }
    })
}

/// The vendor's name and each comment lie within the packet.
fn comments(mut bits: Bits) -> Option<()> {
    let skip_text = |bits: &mut Bits| bits.read(32).and_then(|length| bits.skip(length * 8));
    skip_text(&mut bits)?;
    (0..bits.read(32)?).try_for_each(|_| skip_text(&mut bits))
}

/// Walks over them as section 3.2.1 of the Vorbis I specification lays them out.
fn codebooks(mut bits: Bits) -> Option<()> {
    let mut room = MAX_CODEBOOK_VALUES;
    for _ in 0..=bits.read(8)? {
        bits.skip(24)?;
        let (dimensions, entries) = (bits.read(16)?, bits.read(24)?);
        room = room.checked_sub(entries * dimensions.max(1))?;
        skip_lengths(&mut bits, entries)?;
        let values = match bits.read(4)? {
            0 => continue,
            1 if dimensions > 0 => {
                let fits =
                    |side: &u64| side.checked_pow(dimensions as u32).is_some_and(|n| n <= entries);
                (1..).take_while(fits).count() as u64
            }
            2 => entries * dimensions,
            _ => return None,
        };
        bits.skip(64)?;
        let value_bits = bits.read(4)? + 1;
        bits.skip(1 + values * value_bits)?;
    }
    Some(())
}

fn skip_lengths(bits: &mut Bits, entries: u64) -> Option<()> {
    let is_ordered = bits.read(1)? == 1;
    if is_ordered {
        bits.skip(5)?;
        let mut left = entries;
        while left > 0 {
            left = left.checked_sub(bits.read(left.ilog2() + 1)?)?;
        }
        return Some(());
    }
    let is_sparse = bits.read(1)? == 1;
    (0..entries).try_for_each(|_| {
        let is_used = !is_sparse || bits.read(1)? == 1;
        bits.skip(if is_used { 5 } else { 0 })
    })
}

/// The lowest bit of each byte comes first.
struct Bits<'a> {
    bytes: &'a [u8],
    at: u64,
}

impl Bits<'_> {
    fn skip(&mut self, count: u64) -> Option<()> {
        self.at += count;
        (self.at <= self.bytes.len() as u64 * 8).then_some(())
    }

    fn read(&mut self, count: u32) -> Option<u64> {
        let first = self.at;
        self.skip(count.into())?;
        let bit = |at: u64| u64::from(self.bytes[(at / 8) as usize] >> (at % 8) & 1);
        Some((first..self.at).rev().fold(0, |value, at| value << 1 | bit(at)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(packet: &[&[u8]]) -> bool {
        let mut writer = ogg::PacketWriter::new(Vec::new());
        writer
            .write_packet(packet.concat().into(), 1, ogg::PacketWriteEndInfo::EndStream, 0)
            .unwrap();
        has_sound_headers(&writer.into_inner())
    }

    #[test]
    fn a_count_of_comments_must_be_that_of_those_there() {
        let with = |count: u32| {
            passes(&[b"\x03vorbis\x01\0\0\0v", &count.to_le_bytes(), b"\x03\0\0\0a=b"])
        };
        assert!(with(1) && !with(2) && !with(u32::MAX));
    }

    #[test]
    fn a_codebook_cannot_ask_for_gigabytes() {
        // 1,023 entries, ordered and all of one length, with no table of values.
        let with = |dimensions: u16| {
            passes(&[b"\x05vorbis\0BCV", &dimensions.to_le_bytes(), b"\xFF\x03\0\xC1\xFF\0"])
        };
        assert!(with(8) && !with(u16::MAX));
    }
}
