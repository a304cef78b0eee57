//! Each kind of file that a plan comes in.

use std::io::Cursor;

use formats::Log;
use glam::DVec2;
use image::{DynamicImage, ImageFormat};
use plan::{Plan, Settings, Sheet};
use world::Game;

use super::drawing::{Drawing, ROOMS, Style, WALLS};
use super::visit::Visit;

fn visit(text: &str) -> Visit {
    let log = &mut Log::default();
    let sheet = Sheet::read(text.as_bytes(), &[], log).unwrap();
    Visit::new(&Plan::new(&[sheet], &[], &Settings::default(), log).unwrap().to_map(), Game::Quake2)
}

#[test]
fn every_picture_format_gives_the_same_colours() {
    let picture = DynamicImage::from(
        DynamicImage::from(Drawing::new(Style::Solid, 0.0, 1.0).picture()).into_rgb8(),
    );
    for format in
        [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::Tiff, ImageFormat::Pnm]
    {
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        let colours = Sheet::read(bytes.get_ref(), &[], &mut Log::default()).unwrap().colours();
        assert_eq!(colours.iter().map(|rule| rule.colour).collect::<Vec<_>>(), [[255; 3], [0; 3]]);
    }
}

#[test]
fn the_scale_of_an_svg_counts_its_own_pixels() {
    let path: String = WALLS.iter().map(|[a, b, c, d]| format!("M{a} {b}L{c} {d}")).collect();
    let visit = visit(&format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='280'><text y='60'>Hall</text>\
         <path transform='translate(20 20)' d='{path}' stroke='#000' stroke-width='6' stroke-linecap='square'/></svg>"
    ));
    assert!(
        WALLS
            .iter()
            .all(|[a, b, c, d]| visit.is_solid(DVec2::new(a + c, b + d) / 2.0 + 20.0, 24.0))
    );
    let walk = visit.walk();
    assert!(ROOMS.iter().all(|&room| walk.reaches(visit.place(DVec2::from(room) + 20.0, 0.0))));
}

#[test]
fn a_dxf_has_its_units_and_only_the_layers_of_its_walls() {
    // In centimetres, with doors of 1.2 metres, and a cupboard across one of them.
    let line = |layer: &str, wall: [f64; 4]| {
        let [a, b, c, d] = wall.map(|part| part * 4.0);
        format!("0 LWPOLYLINE 8 {layer} 43 24 10 {a} 20 {b} 10 {c} 20 {d} ")
    };
    let entities =
        WALLS.map(|wall| line("A-WALL", wall)).concat() + &line("A-FURN", [50.0, 90.0, 86.0, 90.0]);
    let text = format!(
        "0 SECTION 2 HEADER 9 $INSUNITS 70 5 0 ENDSEC 0 SECTION 2 ENTITIES {entities}0 ENDSEC 0 EOF"
    )
    .replace(' ', "\n");
    let visit = visit(&text);
    assert_eq!(visit.scale, 0.625, "60 units to a metre, rounded up");
    let walk = visit.walk();
    let lamps = visit.entities("light").filter(|light| light.get("_color").is_some());
    let lamps: Vec<_> = lamps.map(|lamp| lamp.origin().unwrap().as_vec3().with_z(0.0)).collect();
    assert!(lamps.len() >= ROOMS.len() && lamps.iter().all(|&lamp| walk.reaches(lamp)));
    let error =
        Sheet::read(text.as_bytes(), &["Walls".to_owned()], &mut Log::default()).unwrap_err();
    assert_eq!(error.notes, ["the layers are: A-WALL, A-FURN"]);
}

#[test]
fn a_drawing_that_cannot_be_read_says_what_to_export() {
    let refusal = |bytes: &[u8]| Sheet::read(bytes, &[], &mut Log::default()).unwrap_err();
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
        let error = Sheet::read(svg.as_bytes(), &[], &mut Log::default()).unwrap_err();
        assert!(error.message.contains("to paint"), "{error}");
    }
}
