//! The enemies. All have the same clips, of the same lengths; a blow or a bolt lands halfway through.

pub(super) mod ghoul;
pub(super) mod knight;
pub(super) mod monk;

use world::mesh::MeshData;

use super::gait;
use super::reel::Reel;
use super::rig::{Build, Posture, skeleton, stand_on_floor};
use super::shape::Workshop;

/// What one kind of enemy does its own way.
struct Manner {
    build: Build,
    /// From its spine to its back.
    girth: f32,
    /// Its own bearing, laid over a plain posture.
    bearing: fn(Posture) -> Posture,
    /// From standing: the wind-up, and the blow.
    melee: fn(Posture) -> [Posture; 2],
    shoot: fn(Posture) -> [Posture; 2],
    /// From standing: struck, sinking, and lying still.
    die: fn(Posture) -> [Posture; 3],
}

fn animate(shop: Workshop, manner: &Manner) -> MeshData {
    let mut reel = Reel::new(skeleton(&manner.build));
    reel.looped("idle", 4.0, |phase| (manner.bearing)(gait::idle(phase)));
    reel.looped("walk", 1.0, |phase| (manner.bearing)(gait::walk(phase)));
    reel.looped("run", 0.5, |phase| (manner.bearing)(gait::run(phase)));
    let stand = (manner.bearing)(gait::idle(0.0));
    for (name, attack) in [("melee", manner.melee), ("shoot", manner.shoot)] {
        let [ready, blow] = attack(stand);
        let keys = [(0.0, stand), (0.34, ready), (0.52, blow), (0.64, blow), (1.0, stand)];
        reel.once(name, 0.8, &keys);
    }
    let mut jolt =
        Posture { lunge: -4.0, lean: stand.lean - 26.0, twist: 16.0, nod: -34.0, ..stand };
    jolt.sides.iter_mut().for_each(|side| side.spread += 26.0);
    reel.once("flinch", 0.35, &[(0.0, stand), (0.3, jolt), (1.0, stand)]);
    let [struck, sinking, still] = (manner.die)(stand);
    let bounce = Posture { lean: still.lean - still.topple * 0.1, ..still };
    let keys = [
        (0.0, stand),
        (0.16, struck),
        (0.46, sinking),
        (0.72, still),
        (0.84, bounce),
        (1.0, still),
    ];
    reel.once("die", 1.0, &keys);
    stand_on_floor(&mut reel.skeleton, manner.girth);
    reel.finish(shop)
}
