//! What `bspc plan` costs, from a picture to its finished level. It has no peer.

use std::fs;
use std::path::Path;

use image::imageops::FilterType;

use crate::run::{self, Cost};
use crate::{Result, table};

/// Each picture is also read at this many times its pixels.
const ENLARGED: f64 = 10.0;

/// Times each picture in `folder` that has labels beside it.
pub fn measure(folder: &Path, turns: u32) -> Result {
    let scratch = tempfile::tempdir()?;
    let (level, large) = (scratch.path().join("plan.bsp"), scratch.path().join("large.png"));
    let cost = |picture: &Path| -> Result<[String; 2]> {
        let mut cost = Cost::WORST;
        for _ in 0..turns {
            cost = cost.best(run::timed(run::bspc(), &[&"plan", &picture, &"-o", &level])?);
        }
        Ok([format!("{:.2}", cost.seconds), format!("{:.0}", cost.peak_megabytes)])
    };
    let mut paths: Vec<_> = fs::read_dir(folder)?.flatten().map(|it| it.path()).collect();
    paths.sort();
    let mut rows = Vec::new();
    for path in paths.iter().filter(|it| it.with_extension("json").exists()) {
        let Ok(picture) = image::open(path) else { continue };
        let size = [picture.width(), picture.height()];
        let [width, height] = size.map(|side| (f64::from(side) * ENLARGED.sqrt()) as u32);
        picture.resize_exact(width, height, FilterType::Triangle).save(&large)?;
        let start = [run::name_of(path), format!("{}x{}", size[0], size[1])];
        rows.push([start, cost(path)?, cost(&large)?].concat());
    }
    let heads = ["plan", "pixels", "s", "peak MB", "at ten times the pixels, s", "peak MB"];
    table::print("Floor plans", &heads, rows);
    Ok(())
}
