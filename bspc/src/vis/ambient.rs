//! Quake 1's ambient sound: water murmurs and the wind blows wherever their faces may be seen.

use world::{Face, Id, LevelData, SurfaceFlags};

pub fn fill(level: &mut LevelData, is_silent: impl Fn(Id<Face>) -> bool) {
    let Some(visibility) = &level.visibility else { return };
    // For each cluster, one bit for each of the four sounds.
    let mut sources = vec![0u8; visibility.clusters()];
    for leaf in level.leaves.iter() {
        let Some(cluster) = leaf.cluster else { continue };
        for &face in level.leaf_faces[leaf.faces].iter().filter(|&&face| !is_silent(face)) {
            let surface = &level.surfaces[level.faces[face].surface];
            let name = &level.textures[surface.texture].name;
            let starts = |start: &str| {
                name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
            };
            // Engines have no sound for slime or lava. Other compilers give slime that of water.
            let water = starts("*water") || starts("*04water") || starts("*slime");
            let wind = surface.flags.contains(SurfaceFlags::SKY);
            sources[cluster as usize] |=
                u8::from(water) | u8::from(wind) << 1 | u8::from(starts("*lava")) << 3;
        }
    }
    let heard =
        |cluster| visibility.row(cluster).iter().fold(0, |all, seen| all | sources[seen as usize]);
    let heard: Vec<u8> = (0..visibility.clusters() as u32).map(heard).collect();
    for leaf in level.leaves.iter_mut() {
        let sounds = leaf.cluster.map_or(0, |cluster| heard[cluster as usize]);
        leaf.ambient = [0, 1, 2, 3].map(|sound| (sounds >> sound & 1) * u8::MAX);
    }
}
