//! Furniture. Each piece stands on the middle of its foot and faces +x, at 32 units to a metre.

use glam::{Vec2, Vec3};

use super::shape::Workshop;
use super::stuff::{Stuff, speck};

pub(super) const OAK: Stuff = Stuff::Wood([196, 144, 88]);
pub(super) const WALNUT: Stuff = Stuff::Wood([128, 82, 52]);
pub(super) const IRON: Stuff = Stuff::Plain([62, 60, 64]);
pub(super) const BRASS: Stuff = Stuff::Plain([190, 150, 70]);
pub(super) const LINEN: Stuff = Stuff::Cloth([240, 234, 220]);

pub(super) fn corners(x: f32, y: f32) -> [[f32; 2]; 4] {
    [[x, y], [x, -y], [-x, y], [-x, -y]]
}

pub(super) fn table(shop: &mut Workshop) {
    shop.block(OAK, [-18.0, -32.0, 22.5], [18.0, 32.0, 25.0], 0.6);
    shop.block(WALNUT, [-14.5, -28.5, 19.0], [14.5, 28.5, 22.5], 0.0);
    for at in corners(13.5, 27.5) {
        shop.turned(
            WALNUT,
            at,
            8,
            &[[1.0, 0.0], [2.1, 14.0], [1.3, 16.0], [2.1, 17.5], [2.1, 22.5]],
        );
    }
}

pub(super) fn chair(shop: &mut Workshop) {
    shop.block(OAK, [-8.0, -8.0, 12.5], [8.0, 8.0, 14.0], 0.0);
    shop.block(Stuff::Dyed([170, 56, 48]), [-6.0, -7.2, 13.6], [7.4, 7.2, 15.6], 0.8);
    for [x, y] in corners(6.8, 6.8) {
        let top = if x < 0.0 { 32.0 } else { 12.5 };
        shop.block(WALNUT, [x - 0.9, y - 0.9, 0.0], [x + 0.9, y + 0.9, top], 0.0);
    }
    for y in [-6.8, 6.8] {
        shop.block(WALNUT, [-6.0, y - 0.5, 5.0], [6.0, y + 0.5, 6.2], 0.0);
    }
    for [low, high] in [[18.5, 20.5], [22.5, 24.5], [26.5, 31.0]] {
        shop.block(OAK, [-7.3, -6.0, low], [-6.3, 6.0, high], 0.0);
    }
}

pub(super) fn bench(shop: &mut Workshop) {
    for x in [-6.0, -1.0, 4.0] {
        shop.block(OAK, [x, -28.0, 13.0], [x + 4.4, 28.0, 14.5], 0.0);
    }
    for z in [18.0, 23.5] {
        shop.block(OAK, [-7.4, -28.0, z], [-6.0, 28.0, z + 4.4], 0.0);
    }
    for y in [-24.0, 22.5] {
        shop.block(IRON, [-8.8, y, 0.0], [-7.4, y + 1.5, 28.0], 0.0);
        shop.block(IRON, [6.0, y, 0.0], [7.5, y + 1.5, 11.5], 0.0);
        shop.block(IRON, [-7.4, y, 11.5], [7.5, y + 1.5, 13.0], 0.0);
    }
}

pub(super) fn sofa(shop: &mut Workshop) {
    let cover = Stuff::Dyed([70, 120, 130]);
    shop.block(cover, [-14.0, -31.0, 3.0], [13.0, 31.0, 10.0], 0.8);
    shop.block(cover, [-15.0, -32.0, 3.0], [-9.0, 32.0, 26.0], 1.6);
    for y in [-36.0, 29.0] {
        shop.block(cover, [-14.5, y, 3.0], [14.0, y + 7.0, 20.5], 2.0);
    }
    for y in [-29.0, -9.6, 9.8] {
        shop.block(cover, [-8.0, y, 9.6], [15.0, y + 19.2, 15.5], 1.8);
        shop.block(cover, [-11.0, y, 15.0], [-4.0, y + 19.2, 29.0], 2.2);
    }
    shop.block(Stuff::Cloth([232, 186, 90]), [-4.5, 16.0, 15.2], [0.0, 28.0, 25.5], 1.9);
    for at in corners(11.0, 32.0) {
        shop.turned(WALNUT, at, 6, &[[1.0, 0.0], [1.7, 3.2]]);
    }
}

pub(super) fn bed(shop: &mut Workshop) {
    shop.block(WALNUT, [-32.0, -23.0, 4.0], [32.0, 23.0, 10.0], 0.0);
    shop.block(OAK, [-33.4, -22.0, 6.0], [-31.6, 22.0, 30.0], 0.5);
    shop.block(OAK, [31.6, -22.0, 6.0], [33.4, 22.0, 18.5], 0.5);
    for [x, y] in corners(32.5, 22.5) {
        let top = if x < 0.0 { 33.0 } else { 21.0 };
        shop.block(WALNUT, [x - 1.5, y - 1.5, 0.0], [x + 1.5, y + 1.5, top], 0.6);
    }
    shop.block(LINEN, [-31.5, -22.0, 9.5], [31.0, 22.0, 16.0], 1.5);
    shop.block(Stuff::Dyed([84, 104, 168]), [-12.0, -23.6, 8.0], [31.4, 23.6, 17.2], 1.8);
    shop.block(LINEN, [-16.0, -23.9, 10.0], [-9.0, 23.9, 17.8], 1.6);
    for y in [-19.5, 1.5] {
        shop.block(LINEN, [-30.5, y, 15.4], [-19.0, y + 18.0, 20.0], 2.0);
    }
}

pub(super) fn shelf(shop: &mut Workshop) {
    const COVERS: [[u8; 3]; 4] = [[150, 48, 44], [52, 84, 128], [60, 112, 76], [206, 176, 116]];
    shop.block(WALNUT, [-6.0, -19.0, 0.0], [-5.0, 19.0, 62.0], 0.0);
    shop.block(OAK, [-6.0, -21.0, 62.0], [7.0, 21.0, 64.0], 0.0);
    for y in [-20.0, 18.5] {
        shop.block(OAK, [-6.0, y, 0.0], [6.0, y + 1.5, 62.0], 0.0);
    }
    let mut draws = (0..).map(speck);
    let mut between = |low: f32, high: f32| low + (high - low) * draws.next().unwrap_or(0.0);
    for z in [3.0, 18.0, 33.0, 48.0] {
        shop.block(OAK, [-5.0, -18.5, z - 1.5], [5.6, 18.5, z], 0.0);
        let (mut y, end) = (between(-18.4, -14.0), between(4.0, 15.0));
        while y < end {
            let (cover, next) = (COVERS[between(0.0, 4.0) as usize], y + between(1.8, 3.4));
            let far = [between(2.5, 4.5), next - 0.2, z + between(8.0, 12.0)];
            shop.block(Stuff::Plain(cover), [-4.0, y, z], far, 0.0);
            y = next;
        }
    }
}

pub(super) fn lamp(shop: &mut Workshop) {
    let stand = [
        [6.0, 0.0],
        [6.0, 0.8],
        [1.2, 2.4],
        [0.6, 5.0],
        [0.6, 24.0],
        [1.2, 25.0],
        [0.6, 26.0],
        [0.6, 44.0],
    ];
    shop.turned(BRASS, [0.0; 2], 10, &stand);
    shop.turned(Stuff::Glow([255, 226, 168]), [0.0; 2], 12, &[[8.6, 44.0], [5.2, 55.4]]);
    shop.turned(BRASS, [0.0; 2], 12, &[[8.9, 43.9], [8.9, 44.6]].map(|[r, z]| [r, z + 0.2]));
    shop.turned(BRASS, [0.0; 2], 12, &[[5.4, 55.3], [5.3, 56.0]]);
}

pub(super) fn plant(shop: &mut Workshop) {
    const GOLDEN_ANGLE: f32 = 2.4;
    const LEAVES: usize = 22;
    let pot = [[4.6, 0.0], [6.6, 10.0], [7.4, 10.0], [7.4, 12.0], [6.2, 12.0], [6.2, 10.8]];
    shop.turned(Stuff::Cloth([190, 104, 66]), [0.0; 2], 10, &pot);
    shop.turned(Stuff::Plain([50, 36, 26]), [0.0; 2], 10, &[[6.2, 10.9], [6.2, 11.2]]);
    for leaf in 0..LEAVES {
        let age = leaf as f32 / LEAVES as f32;
        let out = Vec2::from_angle(leaf as f32 * GOLDEN_ANGLE).extend(0.0);
        let edge = |step: usize, side: f32| {
            let t = step as f32 / 4.0;
            let rise = (30.0 + 4.0 * age) * t - (2.0 + 27.0 * age) * t * t;
            let spine = out * (1.0 + (4.0 + 15.0 * age) * t.powf(1.4)) + Vec3::Z * (11.0 + rise);
            let width = [0.3, 1.3, 2.4, 1.9, 0.1][step];
            (spine + Vec3::Z.cross(out) * side * width).to_array()
        };
        let green = Stuff::Leaf([[70, 138, 60], [104, 164, 72]][leaf % 2]);
        for step in 0..4 {
            shop.face(
                green,
                &[edge(step, -1.0), edge(step + 1, -1.0), edge(step + 1, 1.0), edge(step, 1.0)],
            );
        }
    }
}

pub(super) fn barrel(shop: &mut Workshop) {
    let radius = |z: f32| 11.5 - 2.5 * ((z - 15.0) / 15.0).powi(2);
    let mut staves = [0.0, 10.0, 20.0, 30.0].map(|z| [radius(z), z]).to_vec();
    staves.extend([[8.0, 30.0], [8.0, 28.5]]);
    shop.turned(OAK, [0.0; 2], 12, &staves);
    for z in [1.5, 9.0, 19.0, 26.0] {
        shop.turned(IRON, [0.0; 2], 12, &[z, z + 2.0].map(|z| [radius(z) + 0.2, z]));
    }
}

pub(super) fn brazier(shop: &mut Workshop) {
    let stand =
        [[8.0, 0.0], [7.5, 1.5], [2.4, 4.0], [1.6, 12.0], [2.8, 13.5], [1.6, 15.0], [2.2, 21.0]];
    shop.turned(IRON, [0.0; 2], 10, &stand);
    shop.turned(
        BRASS,
        [0.0; 2],
        10,
        &[[2.2, 21.0], [8.0, 24.0], [11.0, 30.0], [9.8, 30.0], [9.0, 28.0]],
    );
    shop.turned(Stuff::Glow([240, 110, 30]), [0.0; 2], 10, &[[8.8, 28.1], [4.0, 30.2]]);
}

pub(super) fn armchair(shop: &mut Workshop) {
    let cover = Stuff::Dyed([168, 92, 52]);
    shop.block(cover, [-13.0, -12.0, 4.0], [12.0, 12.0, 11.0], 0.8);
    shop.block(cover, [-14.5, -13.0, 4.0], [-7.0, 13.0, 34.0], 2.6);
    shop.block(cover, [-8.0, -10.0, 10.6], [14.0, 10.0, 16.0], 1.8);
    shop.mirrored(|shop| shop.block(cover, [-13.5, 10.0, 4.0], [13.0, 16.0, 22.0], 2.2));
    shop.block(LINEN, [-7.5, -7.0, 15.6], [-3.0, 7.0, 26.0], 1.9);
    for at in corners(10.5, 12.5) {
        shop.turned(WALNUT, at, 6, &[[1.0, 0.0], [1.7, 4.2]]);
    }
}

/// An upright, with its stool.
pub(super) fn piano(shop: &mut Workshop) {
    let ebony = Stuff::Wood([58, 38, 32]);
    shop.block(ebony, [-17.0, -24.0, 0.0], [-6.0, 24.0, 41.0], 0.5);
    shop.block(ebony, [-17.5, -25.0, 41.0], [-5.0, 25.0, 42.4], 0.4);
    shop.block(ebony, [-6.0, -24.0, 20.0], [2.6, 24.0, 23.0], 0.4);
    shop.block(Stuff::Plain([244, 240, 228]), [-4.0, -22.0, 23.0], [2.2, 22.0, 23.8], 0.0);
    for key in (0..27).filter(|key| ![2, 6].contains(&(key % 7))) {
        let y = -21.0 + key as f32 * 1.57;
        shop.block(Stuff::Plain([20; 3]), [-4.0, y, 23.8], [0.0, y + 0.9, 24.5], 0.0);
    }
    shop.block(LINEN, [-6.0, -6.0, 28.0], [-5.4, 6.0, 36.5], 0.0);
    shop.mirrored(|shop| shop.turned(ebony, [0.6, 22.0], 6, &[[1.0, 0.0], [1.7, 20.0]]));
    shop.block(Stuff::Dyed([150, 40, 44]), [8.0, -11.0, 12.0], [18.0, 11.0, 15.5], 1.2);
    for [x, y] in corners(3.6, 9.4) {
        shop.turned(ebony, [13.0 + x, y], 4, &[[0.8, 0.0], [1.3, 12.4]]);
    }
}

/// A tub on four feet.
pub(super) fn bath(shop: &mut Workshop) {
    let tub = [[3.0, 8.0], [8.0, 11.5], [19.0, 13.0], [20.5, 14.4], [21.0, 13.0], [14.0, 11.4]];
    let slice = |[z, radius]: [f32; 2]| ([0.0, 0.0, z, radius, radius + 15.0], [0; 2]);
    shop.loft(Stuff::Plain([240, 240, 234]), 16, &tub.map(slice));
    shop.loft(Stuff::Metal([130, 190, 204]), 16, &[[15.0, 11.5], [16.0, 11.9]].map(slice));
    for at in corners(6.4, 15.0) {
        shop.turned(BRASS, at, 6, &[[1.8, 0.0], [1.0, 2.0], [2.4, 6.0]]);
    }
    let tap = [[27.0, 19.0], [27.0, 27.0], [24.5, 29.0], [22.0, 26.5]];
    shop.tube(BRASS, 5, &tap.map(|[y, z]| [0.0, y, z, 0.8]));
}

/// It hangs from a hook 40 above its origin.
pub(super) fn chandelier(shop: &mut Workshop) {
    let stem =
        [[0.0, 0.0], [2.6, 3.0], [0.8, 7.0], [1.8, 12.0], [0.4, 15.0], [0.4, 38.0], [3.0, 40.0]];
    shop.turned(BRASS, [0.0; 2], 6, &stem);
    shop.around(6, |shop, _| {
        let arm = [[1.0, 7.0], [7.0, 2.5], [13.0, 3.5], [15.0, 9.0]];
        shop.tube(BRASS, 4, &arm.map(|[x, z]| [x, 0.0, z, 0.6]));
        shop.turned(Stuff::Glow([255, 232, 184]), [15.0, 0.0], 6, &[[3.4, 9.0], [2.0, 15.0]]);
    });
}
