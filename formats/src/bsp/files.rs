//! `HALFSPACE_FILES`, our own BSPX lump: the files that travel with a level.

use super::bad_extra;
use super::container::Container;
use super::record::Reader;
use crate::Log;

pub(super) const NAME: &str = "HALFSPACE_FILES";
const VERSION: u32 = 1;

pub(super) fn read(file: &Container, log: &mut Log) -> Vec<(String, Vec<u8>)> {
    let Some(lump) = file.extra(NAME) else { return Vec::new() };
    parse(&mut Reader::new(lump, file.format)).unwrap_or_else(|| {
        log.push(bad_extra(NAME));
        Vec::new()
    })
}

fn parse(reader: &mut Reader) -> Option<Vec<(String, Vec<u8>)>> {
    let [VERSION, count] = reader.next::<[u32; 2]>()? else { return None };
    let file = |_| {
        let [name, len] = reader.next::<[u32; 2]>()?;
        Some((crate::text::name(reader.take(name as usize)?), reader.take(len as usize)?.to_vec()))
    };
    (0..count).map(file).collect()
}

pub(super) fn write(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut lump = [VERSION, files.len() as u32].map(u32::to_le_bytes).concat();
    for (name, bytes) in files {
        lump.extend([name.len(), bytes.len()].map(|len| (len as u32).to_le_bytes()).concat());
        lump.extend(name.as_bytes());
        lump.extend(bytes);
    }
    lump
}
