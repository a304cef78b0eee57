//! `LIGHTGRID_OCTREE`, the BSPX lump that holds the light in the air.

use glam::{IVec3, Vec3};
use world::{GridBlock, GridChild, GridLight, GridNode, LightGrid, Span};

use super::Format;
use super::record::{Reader, append};

pub(super) const NAME: &str = "LIGHTGRID_OCTREE";

const BLOCK: u32 = 1 << 31;
const SOLID: u32 = 1 << 30;
/// In place of a point's count of styles.
const IN_WALL: u8 = 255;

fn child(number: u32) -> GridChild {
    match number {
        _ if number & SOLID != 0 => GridChild::Solid,
        _ if number & BLOCK != 0 => GridChild::Block(number & !BLOCK),
        _ => GridChild::Node(number),
    }
}

fn number(child: GridChild) -> u32 {
    match child {
        GridChild::Solid => SOLID,
        GridChild::Block(block) => block | BLOCK,
        GridChild::Node(node) => node,
    }
}

/// `None` if it is damaged.
pub(super) fn read(lump: &[u8], format: Format) -> Option<LightGrid> {
    let mut reader = Reader::new(lump, format);
    let triple = |reader: &mut Reader| reader.next::<[i32; 3]>().map(IVec3::from);
    let (step, size, origin): (Vec3, _, Vec3) =
        (reader.next()?, triple(&mut reader)?, reader.next()?);
    let _most_styles = reader.take(1)?;
    let root = child(reader.next()?);
    let is_sound = step.is_finite() && step.min_element() > 0.0 && origin.is_finite();
    let mut grid =
        is_sound.then(|| LightGrid { origin, step, size, root, ..LightGrid::default() })?;
    for _ in 0..reader.next::<u32>()? {
        let middle = triple(&mut reader)?;
        grid.nodes.push(GridNode { middle, children: reader.next::<[u32; 8]>()?.map(child) });
    }
    for _ in 0..reader.next::<u32>()? {
        let (min, size) = (triple(&mut reader)?, triple(&mut reader)?);
        grid.blocks.push(GridBlock { min, size, first: grid.points.len() as u32 });
        let sides = size.to_array().map(|side| side.max(0) as u64);
        for _ in 0..sides.into_iter().fold(1, u64::saturating_mul) {
            let count = reader.take(1)?[0];
            if count == IN_WALL {
                grid.points.push(None);
                continue;
            }
            grid.points.push(Some(Span::new(grid.lights.len(), count.into())));
            for &[style, color @ ..] in reader.take(4 * usize::from(count))?.as_chunks::<4>().0 {
                grid.lights.push(GridLight { style, color });
            }
        }
    }
    Some(grid)
}

pub(super) fn write(grid: &LightGrid, format: Format) -> Vec<u8> {
    let mut lump = Vec::new();
    append(&mut lump, format, [grid.step]);
    append(&mut lump, format, grid.size.to_array());
    append(&mut lump, format, [grid.origin]);
    lump.push(grid.points.iter().flatten().map(|lights| lights.len()).max().unwrap_or(0) as u8);
    append(&mut lump, format, [number(grid.root), grid.nodes.len() as u32]);
    for node in &grid.nodes {
        append(&mut lump, format, node.middle.to_array());
        append(&mut lump, format, node.children.map(number));
    }
    append(&mut lump, format, [grid.blocks.len() as u32]);
    for block in &grid.blocks {
        append(&mut lump, format, [block.min.to_array(), block.size.to_array()]);
        let count = block.size.max(IVec3::ZERO).as_u64vec3().element_product() as usize;
        for point in grid.points.iter().skip(block.first as usize).take(count) {
            let lights = point.and_then(|lights| grid.lights.get(lights.range()));
            lump.push(lights.map_or(IN_WALL, |lights| lights.len() as u8));
            for light in lights.unwrap_or_default() {
                lump.push(light.style);
                lump.extend(light.color);
            }
        }
    }
    lump
}
