//! Terrain stays in one piece.

use std::collections::HashMap;

use formats::Severity;
use formats::search::{Builtin, TextureSearch};
use glam::{DVec2, Vec3, dvec2};
use plan::terrain::{HeightMap, Settings};
use world::Sweep;

use super::super::Stroke;
use super::*;

fn tops(document: &Document) -> Vec<[DVec3; 3]> {
    let land = document.to_map().entities.into_iter().find(|it| it.keys.get("_name").is_some());
    land.unwrap().brushes.iter().map(|brush| brush.faces.last().unwrap().points).collect()
}

fn height(document: &Document, at: DVec2) -> f64 {
    let under = |top: &&[DVec3; 3]| {
        (0..3)
            .all(|i| (top[(i + 1) % 3] - top[i]).truncate().perp_dot(at - top[i].truncate()) <= 0.0)
    };
    let tops = tops(document);
    let plane = world::DPlane::through(*tops.iter().find(under).unwrap()).unwrap();
    -plane.distance(at.extend(0.0)) / plane.normal.z
}

/// Every side but those of the rim is, to the last bit, the side of one other triangle too.
fn assert_watertight(document: &Document) {
    let tops = tops(document);
    let all = DBounds::around(tops.iter().flatten().copied());
    let bits = |point: DVec3| point.to_array().map(f64::to_bits);
    let sides = || tops.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let known: HashMap<_, _> = sides().map(|(a, b)| ((bits(a), bits(b)), ())).collect();
    assert_eq!(known.len(), 3 * tops.len());
    for (a, b) in sides() {
        let on_rim = (0..2).any(|i| a[i] == b[i] && (a[i] == all.min[i] || a[i] == all.max[i]));
        assert!(on_rim || known.contains_key(&(bits(b), bits(a))), "{a} to {b}");
    }
    assert!(document.brushes().all(|(_, brush)| brush.sides.len() == brush.faces.len()));
}

#[test]
fn generated_land_stays_watertight_under_any_strokes() {
    let mut settings = Settings::default();
    (settings.size, settings.relief, settings.error) = (Some(2048.0), 200.0, 40.0);
    let map = plan::terrain::to_map(&HeightMap::generate(1), &settings, &mut Log::default());
    let mut document = open(map.unwrap().to_text());
    let (mut rng, first) = (fastrand::Rng::with_seed(5), tops(&document).len());
    for _ in 0..40 {
        let center = dvec3(rng.f64() - 0.5, rng.f64() - 0.5, 0.0) * 2048.0;
        let raise = Stroke::Raise(rng.f64() * 600.0 - 300.0);
        let stroke = if rng.u8(..4) == 0 { Stroke::Smooth(rng.f64()) } else { raise };
        document.apply(&Edit::Sculpt { center, radius: 32.0 + rng.f64() * 200.0, stroke }).unwrap();
    }
    assert!(tops(&document).len() > first);
    assert_watertight(&document);

    // And what falls from the sky stops where the file says that the land is.
    let mut options = bspc::Options::default();
    options.light = bspc::LightQuality::None;
    let search = &mut TextureSearch::in_memory(Builtin::EMPTY);
    let compiled = bspc::compile(&document.to_map(), search, &options, &(), &mut Log::default());
    let (level, tops) = (compiled.unwrap().level, tops(&document));
    assert!(bspc::check(&level).iter().all(|message| message.severity < Severity::Error));
    for middle in tops.iter().map(|top| (top.iter().sum::<DVec3>() / 3.0).as_vec3()) {
        let fall =
            Sweep::ray(middle + Vec3::Z * 8.0, middle - Vec3::Z * 8.0, world::Contents::SOLID);
        assert!(level.trace(&fall).end.distance(middle) < 1.0, "{middle}");
    }
}

#[test]
fn a_stroke_raises_lowers_and_smooths_only_what_is_under_it() {
    let mut document = Document::room();
    let bounds = DBounds::new(dvec3(-512.0, -512.0, 0.0), dvec3(512.0, 512.0, 32.0));
    document.apply(&Edit::AddTerrain { bounds, cell: 512.0 }).unwrap();
    let center = dvec2(256.0, 256.0);
    let mut height_after = |stroke| {
        document
            .apply(&Edit::Sculpt { center: center.extend(0.0), radius: 100.0, stroke })
            .unwrap();
        assert_watertight(&document);
        assert_eq!(height(&document, dvec2(60.0, 250.0)), 32.0);
        height(&document, center).round()
    };
    assert_eq!(height_after(Stroke::Raise(40.0)), 72.0);
    assert!((33.0..60.0).contains(&height_after(Stroke::Smooth(1.0))));
    assert_eq!(height_after(Stroke::Raise(-500.0)), 1.0, "it stops above its own bottom");
}
