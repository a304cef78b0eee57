//! The readers of text: maps, the editor's document, portals, heights, DXF, settings and replays.

use editor::document::Document;
use engine::Settings;
use formats::{Log, aliases, dxf, entities, hgts, map, prt, text};
use game::replay::Script;
use glam::UVec2;

use super::Outcome;
use crate::{Case, room};

/// Every dialect of face.
const DIALECTS: &str = r#"// Game: Quake 2
{
"classname" "worldspawn"
"message" "say \"hi\" // café"
; a comment
{
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) {fence 0 0 0 1 1 //TX1
( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) *water [ 0 1 0 8 ] [ 0 0 -1 0 ] 0 0.5 1
( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) "old wall" 0 0 0 1 1 1 8 300
}
{
brushDef
{
( 0 0 0 ) ( 0 0 1 ) ( 0 1 0 ) ( ( 0.125 0 0.5 ) ( 0 0.25 0 ) ) t 0 0 0
}
}
{
patchDef2
{
ivy
( 3 3 0 0 0 )
}
}
}
"#;

pub(super) const HEIGHTS: &str = "version 1\nr,g,b,height\n0|0|0 128 // walls\n#f00 32 marble\n\
    0x804000; door\nrgb(0, 176, 0) start north\n240 144 0 stairs 48\n32 96 224 water\n";

/// A row of rooms from a block, and one of each kind of curve.
pub(super) fn drawing() -> String {
    let pairs = "0 SECTION 2 HEADER 9 $INSUNITS 70 6 0 ENDSEC 0 LAYER 2 off 62 -1 \
        0 SECTION 2 BLOCKS 0 BLOCK 2 B 10 0 20 0 \
        0 LWPOLYLINE 70 1 43 0.3 10 0 20 0 10 9 20 0 42 0.2 10 9 20 7 10 0 20 7 0 ENDBLK 0 ENDSEC \
        0 SECTION 2 ENTITIES 0 INSERT 8 Walls 2 B 10 1 20 1 41 1 50 0 70 40 71 1 44 9 \
        0 LINE 10 2 20 2 11 3 21 2 0 ARC 10 3 20 3 40 1 50 0 51 90 230 1 \
        0 ELLIPSE 10 5 20 5 11 1 21 0 40 0.5 41 0 42 3 \
        0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 2 20 6 41 1 10 3 20 7 10 4 20 6 \
        0 POLYLINE 40 0 0 VERTEX 10 7 20 2 0 VERTEX 10 8 20 2 0 SEQEND \
        0 MLINE 71 2 11 6 21 6 13 0 23 1 74 2 41 0.1 11 7 21 6 13 0 23 1 74 2 41 0.1 \
        0 SOLID 10 2 20 4 11 3 21 4 12 2 22 5 \
        0 HATCH 92 1 72 1 10 6 20 3 11 7 21 3 72 2 10 6 20 3 40 1 50 0 51 90 73 1 75 0 0 ENDSEC 0 EOF";
    pairs.replace(' ', "\n")
}

pub fn seeds() -> Vec<Case> {
    let wide: Vec<u8> =
        format!("\u{feff}{DIALECTS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let line =
        [&b"\0\0LINE\0\x0b\0"[..], &1f64.to_le_bytes(), b"\x46\0\x01\0\0\0ENDSEC\0"].concat();
    let binary = b"AutoCAD Binary DXF\r\n\x1a\0\0\0SECTION\0\x02\0ENTITIES\0";
    vec![
        Case::of("dialects.map", DIALECTS),
        Case::of("wide.map", wide),
        Case::of("room.map", room::map(&["func_door"]).to_text().replace('\n', "\r\n")),
        Case::of("it.prt", "PRT2\n5\n2\n1\n4 1 0 (8 0 0 ) (8 0 64.5 ) (8 32 64.5 ) (8 32 0 )\n"),
        Case::of("it.hgts", HEIGHTS),
        Case::of("it.rad", "// lamps\nlamp 255 128 0 500\nsign 40\n"),
        Case::of(
            "it.def",
            "func_door // a door\n{ \"classname\" \"func_wall\" }\nwall stone 1 8 300\n",
        ),
        Case::of("it.dxf", drawing()),
        Case::of("binary.dxf", [&binary[..], &line].concat()),
        Case::of("it.settings", Settings::default().to_text()),
        Case::of("it.keys", super::play::KEYS),
    ]
}

pub fn run(case: &Case) -> Outcome {
    let ((_, bytes), log) = (case.first(), &mut Log::default());
    match case.ending() {
        "prt" => _ = prt::write(&prt::read(bytes)?),
        "rad" => _ = formats::rad::parse(bytes)?,
        "def" => {
            let map = &mut room::map(&["func_door"]);
            _ = (
                aliases::apply_to_entities(map, bytes, log),
                aliases::apply_to_textures(map, bytes),
            );
        }
        "hgts" => _ = hgts::write(&hgts::parse(bytes, log)?),
        "dxf" => _ = (dxf::is_dxf(bytes), dxf::parse(bytes)?),
        "settings" => {
            let saved = Settings::parse(bytes, log)?.to_text();
            Settings::parse(saved.as_bytes(), log).expect("saved settings can be read");
        }
        "keys" => {
            Script::parse(bytes)?;
        }
        _ => {
            _ = entities::parse(bytes, log).map(|all| entities::write(&all));
            let map = map::parse(bytes, log)?;
            let brushes = map.entities.iter().flat_map(|entity| &entity.brushes);
            for face in brushes.flat_map(|brush| &brush.faces) {
                _ = (face.plane(), face.texture_axes(UVec2::splat(64)));
            }
            let keys: Vec<_> = map.entities.iter().map(|entity| entity.keys.clone()).collect();
            entities::parse(&entities::write(&keys), log)
                .expect("a lump that we wrote can be read");
            _ = map::parse(&text::encode(&map.to_text()), log);
            for dialect in [map::Dialect::Quake, map::Dialect::Primitives] {
                map.clone().convert(dialect, |_| UVec2::splat(64));
            }
            assert!(
                Document::open(bytes, &mut Log::default())?.to_bytes() == bytes,
                "the editor would save other bytes"
            );
        }
    }
    log.iter().for_each(|message| _ = message.to_string());
    Ok(())
}
