mod edits;
mod land;
mod lock;
pub mod lossless;

use std::sync::Arc;

use formats::Log;
use glam::{DAffine3, DVec3, dvec3};
use world::DBounds;

use super::{Brush, BrushId, Contents, Document, Edit, EntityId, Item, Shape};

/// With a little of all that people and their tools leave in a file.
const SAMPLE: &str = r#"// Game: Quake
// entity 0
{
"classname" "worldspawn"
"wad" "C:\quake\"
"message" "say \"hi\"" // the title
"odd key"	"kept"
// brush 0
{
( 0.0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) {fence 0 0 0 1.000000 1.000000
( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) *water 8 -0 30 0.5 -2 // a note
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) café 4 -2.25 0 1 1
( 0 6.4e1 0 ) ( 1 64 0 ) ( 0 64 1 ) wall 0 0 90 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) wall 0 0 0 1 1
( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 ) wall 0 0 0 1 1
}

// the ramp
// brush 1
{
( 128 0 0 ) ( 128 0 1 ) ( 129 0 0 ) wall 0 0 0 1 1
( 128 64 0 ) ( 129 64 0 ) ( 128 64 1 ) wall 0 0 0 1 1
( 128 0 0 ) ( 129 0 0 ) ( 128 1 0 ) wall 0 0 0 1 1
( 256 0 0 ) ( 256 0 1 ) ( 256 1 0 ) wall 0 0 0 1 1
( 128 0 0 ) ( 128 64 0 ) ( 256 64 48 ) wall 3 5 15 2 1
}
}
// entity 1
{
"classname" "func_group"
"_tb_type" "_tb_group"
"_tb_id" "7"
}
// entity 2
{
"classname" "func_door"
"targetname" "gate"
"angle" "90"
"_tb_group" "7"
// brush 0
{
( 0 128 0 ) ( 0 129 0 ) ( 0 128 1 ) door 0 0 0 1 1
( 64 128 0 ) ( 64 128 1 ) ( 64 129 0 ) door 0 0 0 1 1
( 0 128 0 ) ( 0 128 1 ) ( 1 128 0 ) door 0 0 0 1 1
( 0 144 0 ) ( 1 144 0 ) ( 0 144 1 ) door 0 0 0 1 1
( 0 128 0 ) ( 1 128 0 ) ( 0 129 0 ) door 0 0 0 1 1
( 0 128 96 ) ( 0 129 96 ) ( 1 128 96 ) door 0 0 0 1 1
}
}
// entity 3
{
"classname" "trigger_relay"
"origin" "32.0 96 24"
"target" "gate"
"_tb_group" "7"
}
"#;

impl Contents {
    pub fn brush(&self, id: BrushId) -> Option<&Arc<Brush>> {
        self.brushes().map(|(_, brush)| brush).find(|brush| brush.id == id)
    }

    pub fn contains(&self, item: Item) -> bool {
        match item {
            Item::Face(id, face) => self.brush(id).is_some_and(|brush| face < brush.faces.len()),
            _ => self.entity_of(item).is_some(),
        }
    }

    /// The box around the brushes of `items`, and the origins of those that are points.
    pub fn bounds(&self, items: &[Item]) -> DBounds {
        let choice = self.choose(items);
        let points = self.entities().filter(|it| it.is_point() && choice.entities.contains(&it.id));
        let points = DBounds::around(points.map(|thing| thing.keys.origin().unwrap_or_default()));
        let brushes = self.entities().flat_map(|thing| choice.brushes_of(thing));
        brushes.fold(points, |all, brush| all.union(brush.bounds))
    }
}

fn open(file: impl AsRef<[u8]>) -> Document {
    Document::open(file.as_ref(), &mut Log::default()).unwrap()
}

fn text(document: &Document) -> String {
    String::from_utf8(document.to_bytes()).unwrap()
}

fn brush(document: &Document, number: usize) -> Item {
    Item::Brush(document.brushes().nth(number).unwrap().1.id)
}

fn entity(document: &Document, number: usize) -> EntityId {
    document.entities().nth(number).unwrap().id
}

fn transform(item: Item, by: DAffine3) -> Edit {
    Edit::Transform { items: vec![item], by }
}

fn shift(item: Item, x: f64, y: f64, z: f64) -> Edit {
    transform(item, DAffine3::from_translation(dvec3(x, y, z)))
}

fn add_box(size: DVec3) -> Edit {
    let bounds = DBounds::new(DVec3::ZERO, size);
    Edit::AddBrush { shape: Shape::Box, bounds, texture: "new".to_owned() }
}

fn set_key(id: EntityId, key: &str, value: &str) -> Edit {
    Edit::SetKey { entities: vec![id], key: key.to_owned(), value: value.to_owned() }
}
