//! The line work of a DXF drawing, ASCII or binary, flattened to the plane with its blocks in place.
//! Dimensions, paper space and the layers that are switched off are left out.

mod curves;
mod records;
mod text;

use glam::{DAffine2, DVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use self::records::Record;
use crate::Diagnostic;

/// Blocks within blocks multiply, so a small file could otherwise ask for any amount of work.
const MAX_POINTS: usize = 4_000_000;
const MAX_NESTING: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// The length of its unit in metres, if it says.
    pub unit: Option<f64>,
    pub layers: Vec<Layer>,
    /// A point in each piece of text, and its words.
    pub texts: Vec<(DVec2, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    pub name: String,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// A closed path ends with its first point.
    pub paths: Vec<Vec<DVec2>>,
    pub paint: Paint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// A line of this width; 0 is a hairline.
    Stroke(f64),
    Solid,
    /// An area with a pattern or a tint, which may be a wall or a floor.
    Hatch,
}

pub fn is_dxf(bytes: &[u8]) -> bool {
    let start = crate::text::read(&bytes[..bytes.len().min(4096)]);
    let mut words = start.split_whitespace();
    bytes.starts_with(records::BINARY)
        || matches!(words.next(), Some("0" | "999")) && words.any(|word| word == "SECTION")
}

pub fn parse(bytes: &[u8]) -> Result<Drawing, Diagnostic> {
    let records = records::read(bytes)?;
    let mut reader = Reader::default();
    let (mut unit, mut entities) = (None, &records[..0]);
    for (index, record) in records.iter().enumerate() {
        let until = |end: &str| {
            let rest = &records[index + 1..];
            let stops = |record: &Record| [end, "BLOCK", "SECTION"].contains(&record.kind.as_str());
            &rest[..rest.iter().position(stops).unwrap_or(rest.len())]
        };
        match (record.kind.as_str(), record.text(2)) {
            ("SECTION", Some("HEADER")) => unit = unit_of(record),
            ("SECTION", Some("ENTITIES")) => entities = until("ENDSEC"),
            ("BLOCK", Some(name)) => {
                reader.blocks.insert(name.to_uppercase(), (record.point(10), until("ENDBLK")));
            }
            ("LAYER", Some(name)) if record.number(62) < 0.0 || record.has_flag(1) => {
                reader.layers.insert(name.to_uppercase(), None);
                reader.frozen.extend(record.has_flag(1).then(|| name.to_uppercase()));
            }
            _ => {}
        }
    }
    reader.draw(entities, DAffine2::IDENTITY, "0", 0)?;
    Ok(Drawing { unit, ..reader.drawing })
}

fn unit_of(header: &Record) -> Option<f64> {
    let mut pairs = header.pairs.iter().skip_while(|(_, value)| value != "$INSUNITS");
    let metres =
        [(1, 0.0254), (2, 0.3048), (4, 0.001), (5, 0.01), (6, 1.0), (10, 0.9144), (14, 0.1)];
    let code: u32 = pairs.nth(1)?.1.parse().ok()?;
    metres.iter().find(|unit| unit.0 == code).map(|unit| unit.1)
}

#[derive(Default)]
struct Reader<'a> {
    /// The base point and the entities of each block.
    blocks: FxHashMap<String, (DVec2, &'a [Record])>,
    /// The index of each layer in the drawing; `None` if it is hidden.
    layers: FxHashMap<String, Option<usize>>,
    /// A layer that is only switched off hides no block's lines that are on other layers.
    frozen: FxHashSet<String>,
    drawing: Drawing,
    work: usize,
}

impl Reader<'_> {
    /// Within a block, what is on layer 0 takes the layer of the `INSERT`.
    fn draw(
        &mut self,
        entities: &[Record],
        place: DAffine2,
        layer: &str,
        nesting: usize,
    ) -> Result<(), Diagnostic> {
        for (index, entity) in entities.iter().enumerate() {
            self.spend(1 + entity.pairs.len() / 8, entity)?;
            let layer = entity.text(8).filter(|&name| name != "0").unwrap_or(layer);
            let is_hidden = entity.number(67) == 1.0 || entity.number(60) == 1.0;
            let is_off = match entity.kind.as_str() {
                "INSERT" => self.frozen.contains(&layer.to_uppercase()),
                _ => self.layers.get(&layer.to_uppercase()) == Some(&None),
            };
            if is_hidden || is_off {
                continue;
            }
            // A mirrored entity is stored as seen from below.
            let in_world = matches!(entity.kind.as_str(), "LINE" | "ELLIPSE" | "SPLINE" | "MLINE");
            let flip = if entity.number(230) < 0.0 && !in_world { -1.0 } else { 1.0 };
            let place = place * DAffine2::from_scale(DVec2::new(flip, 1.0));
            if entity.kind == "INSERT" {
                self.insert(entity, place, layer, nesting)?;
            } else if let Some((at, words)) = text::of(entity) {
                self.spend(words.len(), entity)?;
                self.drawing.texts.push((place.transform_point2(at), words));
            } else if let Some(mut figure) = curves::figure(entity, &entities[index + 1..]) {
                self.spend(figure.paths.iter().map(Vec::len).sum(), entity)?;
                figure.paths.iter_mut().flatten().for_each(|p| *p = place.transform_point2(*p));
                figure.paths.retain(|path| path.len() > 1 && path.iter().all(|p| p.is_finite()));
                if let Paint::Stroke(width) = &mut figure.paint {
                    *width *= place.matrix2.determinant().abs().sqrt();
                }
                self.add(figure, layer);
            }
        }
        Ok(())
    }

    fn insert(
        &mut self,
        insert: &Record,
        place: DAffine2,
        layer: &str,
        nesting: usize,
    ) -> Result<(), Diagnostic> {
        let name = insert.text(2).unwrap_or("");
        let Some(&(base, entities)) = self.blocks.get(&name.to_uppercase()) else { return Ok(()) };
        if nesting == MAX_NESTING {
            let message = format!("block `{name}` holds itself, or blocks over {MAX_NESTING} deep");
            return Err(Diagnostic::error("bad-dxf", message).at_line(insert.line));
        }
        let factor = |code| Some(insert.number(code)).filter(|&n| n != 0.0).unwrap_or(1.0);
        let turned =
            DAffine2::from_angle_translation(insert.number(50).to_radians(), insert.point(10));
        let scaled = DAffine2::from_scale(DVec2::new(factor(41), factor(42)))
            * DAffine2::from_translation(-base);
        for row in 0..factor(71).max(1.0) as u32 {
            for column in 0..factor(70).max(1.0) as u32 {
                self.spend(1, insert)?;
                let step = DVec2::new(insert.number(44), insert.number(45));
                let cell = DAffine2::from_translation(step * DVec2::new(column.into(), row.into()));
                self.draw(entities, place * turned * cell * scaled, layer, nesting + 1)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, figure: Figure, layer: &str) {
        let layers = &mut self.drawing.layers;
        let index = self.layers.entry(layer.to_uppercase()).or_insert_with(|| {
            layers.push(Layer { name: layer.to_owned(), figures: Vec::new() });
            Some(layers.len() - 1)
        });
        if let Some(index) = index {
            layers[*index].figures.push(figure);
        }
    }

    fn spend(&mut self, points: usize, entity: &Record) -> Result<(), Diagnostic> {
        self.work += points;
        if self.work <= MAX_POINTS {
            return Ok(());
        }
        let message = format!("the drawing has more than the limit of {MAX_POINTS} points");
        let error = Diagnostic::error("dxf-too-large", message).at_line(entity.line);
        Err(error.with_help("export only the walls of one storey"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(pairs: &str) -> Result<Drawing, Diagnostic> {
        parse(format!("{pairs} 0 EOF").replace(' ', "\r\n").as_bytes())
    }

    const BLOCK: &str = "0 SECTION 2 BLOCKS 0 BLOCK 2 B 10 1 20 0 0 LINE 8 0 10 1 20 0 11 2 21 0";

    #[test]
    fn a_block_is_moved_turned_and_scaled_onto_the_layer_of_its_insert() {
        let drawing = read(&format!(
            "0 SECTION 2 HEADER 9 $INSUNITS 70 4 0 ENDSEC {BLOCK} 0 ENDBLK 0 ENDSEC \
             0 SECTION 2 ENTITIES 0 INSERT 8 Walls 2 b 10 5 20 5 41 3 50 90 0 ENDSEC"
        ));
        let Drawing { unit, layers, .. } = drawing.unwrap();
        assert_eq!((unit, layers[0].name.as_str()), (Some(0.001), "Walls"));
        let line = &layers[0].figures[0].paths[0];
        assert!(line[0] == DVec2::splat(5.0) && line[1].distance(DVec2::new(5.0, 8.0)) < 1e-9);
    }

    #[test]
    fn a_bulge_of_one_is_a_half_circle_to_the_right_of_its_chord() {
        let pairs = "0 SECTION 2 ENTITIES 0 LWPOLYLINE 10 -1 20 0 42 1 10 1 20 0 0 ENDSEC";
        let arc = &read(pairs).unwrap().layers[0].figures[0].paths[0];
        assert!(arc.len() > 8 && arc.iter().all(|p| (p.length() - 1.0).abs() < 1e-9 && p.y < 1e-9));
    }

    #[test]
    fn a_name_without_end_is_cut() {
        let name = "é".repeat(9000);
        let drawing = read(&format!("0 SECTION 2 ENTITIES 0 LINE 8 {name} 0 ENDSEC")).unwrap();
        assert_eq!(drawing.layers[0].name, "é".repeat(127));
    }

    #[test]
    fn blocks_without_end_are_refused() {
        let using = |more: &str, insert: &str| {
            let entities = format!("0 SECTION 2 ENTITIES 0 INSERT 2 B {insert}0 ENDSEC");
            read(&format!("{BLOCK} {more}0 ENDBLK 0 ENDSEC {entities}")).unwrap_err().code
        };
        assert_eq!(using("0 INSERT 2 B ", ""), "bad-dxf");
        assert_eq!(using("", "70 30000 71 30000 "), "dxf-too-large");
    }
}
