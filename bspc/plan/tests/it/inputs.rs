//! Each kind of file that a plan comes in.

use std::io::Cursor;

use formats::Log;
use glam::DVec2;
use image::{DynamicImage, ImageFormat};
use plan::Sheet;
use world::Game;

use super::drawing::{Drawing, ROOMS, Style, WALLS};
use super::read;
use super::visit::Visit;

fn visit(text: &str) -> Visit {
    Visit::new(&read(&[text.as_bytes()], "", &mut Log::default()).unwrap().to_map(), Game::Quake2)
}

fn refusal(bytes: &[u8]) -> formats::Diagnostic {
    read(&[bytes], "", &mut Log::default()).err().unwrap()
}

/// A DXF drawing in centimetres. `tables` and `entities` are words, a code and a value in turn.
fn dxf(tables: &str, entities: &str) -> String {
    format!("0 SECTION 2 HEADER 9 $INSUNITS 70 5 0 ENDSEC {tables}0 SECTION 2 ENTITIES {entities}0 ENDSEC 0 EOF").replace(' ', "\n")
}

fn line(layer: &str, wall: [f64; 4]) -> String {
    let [a, b, c, d] = wall.map(|part| part * 4.0);
    format!("0 LWPOLYLINE 8 {layer} 43 24 10 {a} 20 {b} 10 {c} 20 {d} ")
}

#[test]
fn every_picture_format_gives_the_same_pixels() {
    let picture = DynamicImage::from(
        DynamicImage::from(Drawing::new(Style::Solid, 0.0, 1.0).picture()).into_rgb8(),
    );
    for format in [
        ImageFormat::Png,
        ImageFormat::Bmp,
        ImageFormat::Gif,
        ImageFormat::Tiff,
        ImageFormat::Pnm,
        ImageFormat::WebP,
    ] {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        let sheets = Sheet::read(
            &[("plan".as_ref(), bytes.get_ref())],
            &Default::default(),
            &mut Log::default(),
        )
        .unwrap();
        assert!(sheets[0].picture() == picture.to_rgb8(), "{format:?}");
    }
}

#[test]
fn the_scale_of_an_svg_counts_its_own_pixels() {
    let path: String = WALLS.iter().map(|[a, b, c, d]| format!("M{a} {b}L{c} {d}")).collect();
    let visit = visit(&format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='280'><g transform='scale(2)'><text x='40' y='30'>Room &amp; co</text></g>\
         <path transform='translate(20 20)' d='{path}' stroke='#000' stroke-width='6' stroke-linecap='square'/></svg>"
    ));
    assert!(
        WALLS
            .iter()
            .all(|[a, b, c, d]| visit.is_solid(DVec2::new(a + c, b + d) / 2.0 + 20.0, 24.0))
    );
    let walk = visit.walk();
    assert!(ROOMS.iter().all(|&room| walk.reaches(visit.place(DVec2::from(room) + 20.0, 0.0))));
    assert!(visit.entities("misc_sign").map(|sign| sign.get("message")).eq([Some("Room & co")]));
}

#[test]
fn a_dxf_has_its_units_and_only_the_layers_of_its_walls() {
    // In centimetres, with doors of 1.2 metres, and a cupboard across one of them.
    let others =
        line("A-FURN", [50.0, 90.0, 86.0, 90.0]) + &line("S-STEM-WALL", [50.0, 90.0, 86.0, 90.0]);
    let text = dxf("", &(WALLS.map(|wall| line("site|A-WALL", wall)).concat() + &others));
    read(&[text.as_bytes()], "layer a-wall", &mut Log::default()).unwrap();
    let visit = visit(&text);
    assert_eq!(visit.scale, 0.625, "60 units to a metre, rounded up");
    let walk = visit.walk();
    let lamps = visit.entities("light").filter(|light| light.get("_color").is_some());
    let lamps: Vec<_> = lamps.map(|lamp| lamp.origin().unwrap().as_vec3().with_z(0.0)).collect();
    assert!(lamps.len() >= ROOMS.len() && lamps.iter().all(|&lamp| walk.reaches(lamp)));
    let error = read(&[text.as_bytes()], "layer Walls", &mut Log::default()).err().unwrap();
    assert_eq!(error.notes, ["the layers are: site|A-WALL, A-FURN, S-STEM-WALL"]);
}

#[test]
fn the_storeys_of_dxf_drawings_keep_their_places_and_a_block_on_a_dark_layer_its_lines() {
    let square = |[a, b, c, d]: [f64; 4]| {
        [[a, b, c, b], [c, b, c, d], [c, d, a, d], [a, d, a, b]].map(|it| line("WALL", it)).concat()
    };
    let tables = format!(
        "0 SECTION 2 TABLES 0 LAYER 2 OFF 62 -7 0 ENDSEC 0 SECTION 2 BLOCKS 0 BLOCK 2 B {}0 ENDBLK 0 ENDSEC ",
        square([300.0, 0.0, 500.0, 150.0])
    );
    let files = [dxf("", &square([0.0, 0.0, 500.0, 300.0])), dxf(&tables, "0 INSERT 8 OFF 2 B ")];
    let map = read(&files.each_ref().map(|it| it.as_bytes()), "ceiling 128", &mut Log::default())
        .unwrap()
        .to_map();
    let corners = |upper: bool| {
        let walls = map
            .faces()
            .filter(|face| face.texture == "brick" && (face.points[0].z > 140.0) == upper);
        walls.flat_map(|face| face.points).fold((DVec2::MAX, DVec2::MIN), |(min, max), at| {
            (min.min(at.truncate()), max.max(at.truncate()))
        })
    };
    let (ground, upper) = (corners(false), corners(true));
    assert!(
        (upper.1.x - ground.1.x).abs() < 3.0 && (upper.0.y - ground.0.y).abs() < 3.0,
        "in the south-east: {upper:?} on {ground:?}"
    );
    assert!(((upper.1.x - upper.0.x) / (ground.1.x - ground.0.x) - 206.0 / 506.0).abs() < 0.01);
}

#[test]
fn a_page_of_a_pdf_is_read_with_the_names_of_its_rooms() {
    let walls: String = WALLS.iter().map(|[a, b, c, d]| format!("{a} {b} m {c} {d} l ")).collect();
    let content =
        format!("1 0 0 -1 20 260 cm 6 w 2 J {walls}S BT /F 9 Tf 1 0 0 -1 40 40 Tm (Library) Tj ET");
    let pdf = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R 4 0 R]/Count 2/MediaBox[0 0 400 280]>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R>> endobj\n4 0 obj <</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n\
         5 0 obj <</Length {}>> stream\n{content}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF",
        content.len()
    );
    assert_eq!(refusal(pdf.as_bytes()).code, "blank-plan");
    assert!(
        read(&[pdf.as_bytes()], "page 3", &mut Log::default())
            .err()
            .unwrap()
            .message
            .contains("2 in all")
    );
    let visit = Visit::new(
        &read(&[pdf.as_bytes()], "page 2", &mut Log::default()).unwrap().to_map(),
        Game::Quake2,
    );
    assert!(
        WALLS
            .iter()
            .all(|[a, b, c, d]| visit.is_solid(DVec2::new(a + c, b + d) / 2.0 + 20.0, 24.0))
    );
    assert!(visit.entities("misc_sign").map(|sign| sign.get("message")).eq([Some("Library")]));
}

#[test]
fn a_drawing_that_cannot_be_read_says_what_to_export() {
    assert_eq!(refusal(b"%PDF-1.4 and no more").code, "bad-pdf");
    for start in [&b"(DWF V06.00)PK\x03\x04"[..], b"(DWF V00.55)", b"AC1027\0\0"] {
        assert!(refusal(start).help.as_ref().unwrap().contains("DXF"));
    }
    assert_eq!(refusal(b"P5 30000 30000 255 ").code, "picture-too-large");
    assert_eq!(refusal(b"<svg").code, "bad-svg");
    assert_eq!(refusal(b"0\nSECTION\n2\nENTITIES\n0\nLINE\n10\n").code, "bad-dxf");
}

#[test]
fn an_svg_that_would_take_gigabytes_or_minutes_to_paint_is_refused() {
    let square = r#"<rect width="9" height="9"/>"#;
    let tiled = r#"<rect width="9" height="9" fill="url(#p)"/>"#;
    for body in [
        [r#"<g opacity="0.9">"#.repeat(40), square.into(), "</g>".repeat(40)].concat(),
        format!(r#"<pattern id="p" width="30" height="30">{square}</pattern>{tiled}"#),
        r#"<path d="M0 0L9 9" stroke="red" stroke-dasharray="0.00002"/>"#.repeat(50),
        square.repeat(9000),
    ] {
        let svg =
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{body}</svg>"#);
        let error = refusal(svg.as_bytes());
        assert!(error.message.contains("to paint"), "{error}");
    }
}
