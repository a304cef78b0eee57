//! Our light against that of another compiler, on id's maps.

use std::path::PathBuf;

use world::{Face, NO_STYLE, SurfaceFlags};

use super::*;
use crate::rooms::GAMES;

fn all_styles(level: &Level, face: &Face, point: Vec3) -> f32 {
    let styles = face.styles.iter().filter(|&&style| style != NO_STYLE);
    styles.map(|&style| level.light_on(face, point, style).max_element()).sum()
}

/// Our light and theirs in the middle of each of their walls.
fn pairs(ours: &Level, theirs: &Level) -> Vec<[f32; 2]> {
    let pair = |face: &Face| {
        let unlit = SurfaceFlags::SKY | SurfaceFlags::WARP;
        (!theirs.surfaces[face.surface].flags.intersects(unlit)).then_some(())?;
        let point = theirs.face_points(face).sum::<Vec3>() / face.corners.len() as f32;
        let normal = theirs.face_plane(face).normal;
        let leaf = &ours.leaves[ours.leaf_at(point + normal * 0.5)];
        let mut faces = ours.leaf_faces[leaf.faces].iter().map(|&face| &ours.faces[face]);
        let our_face = faces.find(|face| covers(ours, face, point, normal, 0.1))?;
        Some([all_styles(ours, our_face, point), all_styles(theirs, face, point)])
    };
    theirs.faces[theirs.world().faces].iter().filter_map(pair).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn ids_maps_are_as_bright_as_another_compiler_made_them() {
    let quake = PathBuf::from(std::env::var_os("HALFSPACE_CORPUS").unwrap()).join("quake");
    for (name, game) in
        ["dm3", "e1m1", "e1m3"].into_iter().flat_map(|it| GAMES.map(|game| (it, game)))
    {
        let (path, log) = (quake.join(format!("{name}.map")), &mut Log::default());
        let map = formats::map::parse(&std::fs::read(&path).unwrap(), log).unwrap();
        let mut search = TextureSearch::new(Some(&path), &[], None, Builtin::EMPTY).unwrap();
        let mut options = Options::default();
        options.target = Some(game);
        let ours = bspc::compile(&map, &mut search, &options, &(), log).unwrap().level;
        let theirs = std::fs::read(quake.join(format!("bsp/{name}.bsp"))).unwrap();
        let theirs = formats::bsp::read(&theirs, log).unwrap().level;

        let pairs = pairs(&ours, &theirs);
        let total = |of: fn(&[f32; 2]) -> f32| pairs.iter().map(of).sum::<f32>();
        let ratio = total(|pair| pair[0]) / total(|pair| pair[1]);
        let error = total(|pair| (pair[0] - pair[1]).abs()) / pairs.len() as f32;
        println!("{name} {game:?}: {} faces, {ratio:.3} as bright, {error:.1} apart", pairs.len());
        assert!(pairs.len() * 4 > theirs.world().faces.len() * 3);
        assert!((0.93..1.07).contains(&ratio) && error < 8.0);
    }
}
