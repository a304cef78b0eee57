//! Floor plans and height maps, made into maps; and a plan that is revised on the page.

use formats::{Log, hgts};
use image::{ImageFormat, Rgb, RgbImage};
use plan::terrain::{self, HeightMap};
use plan::{Plan, Sheet, Survey};

use super::{Outcome, page, text};
use crate::{Case, samples};

const SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="2400" height="40" viewBox="0 0 2400 40">
<g transform="scale(1)"><rect x="30" y="15" width="8" height="8" fill="#f00"/>
<path d="M5 5H395V35H5ZM100 5V15" fill="none" stroke="#000" stroke-width="3"/></g></svg>"##;

const PDF: &str = "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 2400 40]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 150>> stream
3 w 5 5 390 30 re S [2 1] 0 d 100 5 m 100 15 l S BT /F 9 Tf 40 16 Td (Lab) Tj ET
q 9 0 0 9 200 9 cm BI /W 2 /H 2 /BPC 8 /CS /G ID 0123 EI Q
endstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF";

const DECISIONS: &str =
    "version 2\nmetres 40\ncrop 0 0 500 40\nfloor 1\nruin no\nroom 1 50 20 kind=office Lab 1
draw 1 200 5 200 20 3\nerase 1 300 0 300 10 12";

const REVISION: &str = r#"{"kind": "revise", "draft": {"scale": 16, "wallHeight": 96, "threshold": 0.5,
    "walls": "", "openSky": false,
    "colours": [{"rgb": [255, 0, 0], "meaning": "wall", "height": 24, "texture": "", "yaw": 90, "solid": true}],
    "strokes": [{"storey": 0, "ends": [[3, 3], [6, 3]], "width": 1, "erases": false, "colour": [9, 9, 9]}]}}
{"kind": "export", "format": "hgts"}"#;

/// Two rooms with a door between them, and a patch of each other colour in [`text::HEIGHTS`].
/// The paper is wide, since a small picture is enlarged, and that takes ten times as long.
fn drawing() -> RgbImage {
    RgbImage::from_fn(132, 12, |x, y| {
        Rgb(match (x, y) {
            (48.., _) => [255; 3],
            (20, 4..8) => [128, 64, 0],
            (0 | 20 | 47, _) | (_, 0 | 11) => [0; 3],
            (4, 6) => [0, 176, 0],
            (8..12, 1..4) => [240, 144, 0],
            (12..15, 1..4) => [255, 0, 0],
            (30..34, 4..8) => [32, 96, 224],
            _ => [255; 3],
        })
    })
}

pub fn seeds() -> Vec<Case> {
    // Unpacked, so that damage changes the drawing and does not only break the file.
    let picture = samples::encoded(&drawing(), ImageFormat::Bmp);
    let hills: Vec<u8> = (0..81u8).map(|at| at % 9 * (at / 9) * 3).collect();
    vec![
        Case::of("plan.bmp", picture.clone()).with("plan.hgts", text::HEIGHTS),
        Case::of("plan.bmp", picture).with("orders.json", REVISION),
        Case::of("plan.svg", SVG).with("plan.hgts", DECISIONS),
        Case::of("plan.pdf", PDF),
        Case::of("plan.dxf", text::drawing()),
        Case::of("land.raw", hills.clone()),
        Case::of("land.pgm", [&b"P5 9 9 255 "[..], &hills].concat()),
    ]
}

pub fn run(case: &Case) -> Outcome {
    let ((_, bytes), log) = (case.first(), &mut Log::default());
    let heights = match case.ending() {
        _ if case.find(".json").is_some() => return page::run(case),
        "raw" => HeightMap::from_raw(bytes, None)?,
        "pgm" => HeightMap::from_picture(bytes)?,
        _ => {
            let mut decisions = hgts::parse(case.find(".hgts").unwrap_or_default(), log)?;
            // The network takes a hundred times as long, so it gets one case in sixteen.
            if bytes.iter().fold(0, |sum, byte| sum ^ byte) % 16 != 0 {
                decisions.settings.light_on_dark.get_or_insert(false);
            }
            let sheets = Sheet::read(&[("plan".as_ref(), bytes)], &decisions.settings, log)?;
            Plan::new(&Survey::new(sheets, &decisions.settings), &decisions, log)?.to_map();
            return Ok(());
        }
    };
    terrain::to_map(&heights, &terrain::Settings::default(), log).map(drop)
}
