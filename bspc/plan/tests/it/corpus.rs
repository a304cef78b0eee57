//! The clean plans of the corpus, against their own pixels.

use std::path::PathBuf;

use formats::Log;
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;
use world::Game;

use super::understand;
use super::visit::Visit;

#[test]
#[ignore = "needs the corpus"]
fn clean_plans_match_their_pixels_and_can_be_walked() {
    let plans = PathBuf::from(std::env::var_os("HALFSPACE_CORPUS").unwrap()).join("plans");
    for name in [
        "stage/simple_rooms.png",
        "stage/hospital_section.png",
        "stage/SRI-AIC-kwing.png",
        "hamlin-architecture/karnak.png",
    ] {
        let picture = image::open(plans.join(name)).unwrap();
        let plan = understand(&[picture.to_rgba8()], "", &mut Log::default()).unwrap();
        let (visit, greys) = (Visit::new(&plan.to_map(), Game::Quake2), picture.into_luma8());
        let centre = |pixel: &IVec2| pixel.as_dvec2() + 0.5;
        let is_white = |p: IVec2| {
            greys.get_pixel_checked(p.x as u32, p.y as u32).is_some_and(|grey| grey[0] > 192)
        };
        // Where a square that reaches so many pixels each way can be pushed to from the start.
        let flood = |reach: i32| {
            let fits = |p: IVec2| {
                (-reach..=reach).all(|x| (-reach..=reach).all(|y| is_white(p + IVec2::new(x, y))))
            };
            let mut open = vec![visit.pixel(visit.start()).as_ivec2()];
            let mut seen = FxHashSet::default();
            while let Some(pixel) = open.pop() {
                if !seen.contains(&pixel) && fits(pixel) {
                    seen.insert(pixel);
                    open.extend(
                        [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| pixel + step),
                    );
                }
            }
            seen
        };
        let black = greys.enumerate_pixels().filter(|(.., grey)| grey[0] < 64);
        let walls = visit.solid_share(black.map(|(x, y, _)| DVec2::new(x.into(), y.into()) + 0.5));
        let floor = 1.0 - visit.solid_share(flood(0).iter().map(centre));
        let (walk, roomy) = (visit.walk(), flood((20.0 / visit.scale).ceil() as i32));
        let reached =
            roomy.iter().filter(|pixel| walk.reaches(visit.place(centre(pixel), 0.0))).count();
        let reached = reached as f64 / roomy.len() as f64;
        println!("{name}: walls {walls:.3} solid, floor {floor:.3} open, {reached:.3} reached");
        assert!(walls >= 0.9 && floor >= 0.9 && reached >= 0.99, "{name}");
    }
}
