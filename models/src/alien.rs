//! The second look of the props, which shows as the deterioration meter rises. Each keeps the
//! footprint of its first.

use glam::{Vec2, Vec3};

use super::shape::Workshop;
use super::stuff::{Stuff, speck};
use super::trees::Bough;

const FLESH: Stuff = Stuff::Veined([150, 70, 150]);
const BONE: Stuff = Stuff::Hide([196, 196, 170]);
const ICHOR: Stuff = Stuff::Glow([120, 255, 150]);

/// What `make` builds, turned to flesh and sprouting.
pub(super) fn overgrown(shop: &mut Workshop, make: fn(&mut Workshop)) {
    make(shop);
    shop.restuff(|stuff| if let Stuff::Glow(_) = stuff { ICHOR } else { FLESH });
    let bounds = shop.bounds();
    let (half, height) = (bounds.size().truncate() / 2.0, bounds.max.z);
    for n in 0..6 {
        let way = Vec2::from_angle(n as f32 * 1.05 + 0.4);
        let length = height * (0.6 + 0.6 * speck(n)) + 6.0;
        tendril(shop, (way * half * 0.8).extend(0.0), way, length, 2.0);
    }
}

/// It winds up from `root`, bows towards `way`, and ends in a light.
fn tendril(shop: &mut Workshop, root: Vec3, way: Vec2, length: f32, radius: f32) {
    let point = |t: f32| {
        let sway =
            way * (0.1 * (t * 7.0).sin() + 0.22 * t * t) + way.perp() * 0.06 * (t * 5.0).sin();
        root + sway.extend(t * (1.15 - 0.25 * t * t)) * length
    };
    let path =
        [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(|t| point(t).extend(radius * (1.0 - 0.8 * t)).into());
    shop.tube(FLESH, 4, &path);
    shop.ball(ICHOR, 5, point(1.0).into(), [radius * 0.7; 3]);
}

fn eye(shop: &mut Workshop, [x, y, z]: [f32; 3], radius: f32) {
    shop.ball(Stuff::Glow([255, 206, 70]), 10, [x, y, z], [radius; 3]);
    let slit = [radius * 0.4, radius * 0.2, radius * 0.72];
    shop.ball(Stuff::Glow([10, 0, 14]), 6, [x + radius * 0.7, y, z], slit);
}

/// A stalk with one eye, and ribs where the wings were.
#[rustfmt::skip]
pub(super) fn statue(shop: &mut Workshop) {
    shop.tube(FLESH, 8, &[
        [0.0, 0.0, 0.0, 15.0], [0.0, 0.0, 10.0, 12.0], [2.0, 1.0, 24.0, 5.5], [-3.0, -1.0, 40.0, 4.4],
        [-4.0, 0.0, 54.0, 5.6], [-1.0, 0.0, 64.0, 6.0],
    ]);
    shop.ball(FLESH, 10, [0.0, 0.0, 68.0], [8.6, 10.0, 10.0]);
    eye(shop, [4.0, 0.0, 68.0], 7.0);
    shop.mirrored(|shop| {
        for n in [0.0, 1.0, 2.0, 3.0] {
            let (z, rise) = (38.0 + 7.0 * n, 7.0 * n - 4.0);
            shop.tube(BONE, 4, &[[-4.0, 2.0, z, 1.9], [-6.0, 13.0, z + rise * 0.6 + 3.0, 1.6], [0.0, 18.0, z + rise + 2.0, 1.1], [8.0, 14.0, z + rise * 1.4, 0.0]]);
        }
    });
    shop.around(5, |shop, n| tendril(shop, Vec3::new(9.0, 0.0, 2.0), Vec2::X, 22.0 + 14.0 * speck(n), 2.4));
}

/// A pod that has split open.
#[rustfmt::skip]
pub(super) fn urn(shop: &mut Workshop) {
    shop.turned(FLESH, [0.0; 2], 10, &[[8.0, 0.0], [6.4, 3.0], [10.0, 11.0], [9.4, 19.0], [6.0, 25.0]]);
    shop.ball(ICHOR, 8, [0.0, 0.0, 25.0], [5.2, 5.2, 4.6]);
    shop.around(5, |shop, _| {
        shop.tube(BONE, 4, &[[7.0, 0.0, 2.0, 1.0], [10.0, 0.0, 13.0, 1.5], [6.8, 0.0, 25.0, 1.6], [9.6, 0.0, 33.0, 0.0]]);
    });
}

/// A claw that holds the fire.
#[rustfmt::skip]
pub(super) fn brazier(shop: &mut Workshop) {
    shop.tube(FLESH, 7, &[[0.0, 0.0, 0.0, 9.0], [0.0, 0.0, 4.0, 4.0], [1.5, 1.0, 12.0, 2.4], [0.0, 0.0, 21.0, 3.6], [0.0, 0.0, 26.0, 7.0]]);
    shop.ball(ICHOR, 8, [0.0, 0.0, 27.5], [7.0, 7.0, 3.2]);
    shop.around(5, |shop, _| {
        shop.tube(BONE, 4, &[[2.0, 0.0, 20.0, 1.7], [9.6, 0.0, 26.0, 1.7], [11.4, 0.0, 33.0, 1.2], [7.4, 0.0, 40.0, 0.0]]);
    });
}

/// It has eyes for fruit.
pub(super) fn tree(shop: &mut Workshop) {
    Bough::TRUNK.grow(shop, FLESH, 2, &|shop, twig| {
        let (end, way) = (twig.from + twig.reach, twig.reach.truncate().normalize_or(Vec2::X));
        tendril(shop, twig.from, -way, 34.0, 2.2);
        let look =
            glam::Affine3A::from_translation(end) * glam::Affine3A::from_rotation_z(way.to_angle());
        shop.placed(look, |shop| eye(shop, [0.0; 3], 4.6));
    });
    shop.around(5, |shop, n| tendril(shop, Vec3::X * 8.0, Vec2::X, 24.0 + 20.0 * speck(n), 2.6));
}
