//! A small level with one of everything, put together by hand: a flooded room with a door.

use glam::{Vec3, Vec4};
use world::*;

pub const ROOM: Bounds = Bounds::new(Vec3::new(-64.0, -48.0, -32.0), Vec3::new(64.0, 48.0, 96.0));
pub const DOOR: Bounds = Bounds::new(Vec3::new(16.0, -16.0, 8.0), Vec3::new(24.0, 16.0, 72.0));
const SOLID: Child = Child::Leaf(Id::new(0));

pub fn sample(game: Game) -> LevelData {
    let mut level = LevelData { game, ..LevelData::default() };
    level.entities = vec![Entity::new("worldspawn"), Entity::new("func_door").with("model", "*1")];
    level.textures.push_all(["+0wall", "+1wall"].map(texture));
    if game == Game::Quake2 {
        level.textures[Id::new(0)].next_frame = Some(Id::new(1));
        level.textures[Id::new(1)].next_frame = Some(Id::new(0));
        level.areas = vec![Span::EMPTY; 2];
    }
    leaf(&mut level, Contents::SOLID, None, Bounds::new(Vec3::ZERO, Vec3::ZERO));

    // The air is one cluster of two leaves, which cannot see the water; the water sees both.
    let air = [(); 2].map(|()| leaf(&mut level, Contents::empty(), Some(0), ROOM));
    let water = leaf(&mut level, Contents::WATER, Some(1), ROOM);
    let air = node(&mut level, Plane::new(Vec3::new(0.6, 0.8, 0.0), 1.5), air, Span::EMPTY);
    let inside = node(&mut level, Plane::new(Vec3::Z, 0.0), [air, water], Span::EMPTY);
    model(&mut level, ROOM, [inside, SOLID]);
    let walls = level.leaf_faces.push_all(level.faces.ids());
    level.leaves.iter_mut().skip(1).for_each(|leaf| leaf.faces = walls);
    level.visibility = Some(Visibility { offsets: vec![0, 1], packed: vec![0b01, 0b11] });
    level.hearing = if game == Game::Quake2 { level.visibility.clone() } else { None };

    let door = leaf(&mut level, Contents::SOLID, None, DOOR);
    let around = leaf(&mut level, Contents::empty(), None, DOOR);
    model(&mut level, DOOR, [door, around]);
    door_brush(&mut level);
    level
}

fn texture(name: &str) -> Texture {
    let texels =
        |mip: usize| (0..(32 >> mip) * (16 >> mip)).map(|at| at as u8 ^ name.as_bytes()[1]);
    let mips = std::array::from_fn(|mip| texels(mip).collect());
    Texture { name: name.into(), width: 32, height: 16, mips, ..Texture::default() }
}

fn leaf(level: &mut LevelData, contents: Contents, cluster: Option<u32>, bounds: Bounds) -> Child {
    let area = u32::from(cluster.is_some() && level.game == Game::Quake2);
    let (faces, brushes, ambient) = (Span::EMPTY, Span::EMPTY, [0; 4]);
    Child::Leaf(level.leaves.push(Leaf {
        contents,
        cluster,
        area,
        bounds,
        faces,
        brushes,
        ambient,
    }))
}

fn node(level: &mut LevelData, plane: Plane, children: [Child; 2], faces: Span<Face>) -> Child {
    let plane = level.planes.push(plane);
    Child::Node(level.nodes.push(Node { plane, children, bounds: ROOM, faces }))
}

/// A box: the room, which is seen from within, or else the door.
fn model(level: &mut LevelData, bounds: Bounds, [mut inside, outside]: [Child; 2]) {
    let hollow = outside == SOLID;
    let first_face = level.faces.len();
    let corner = |bits: usize| {
        let high = glam::BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
        Vec3::select(high, bounds.max, bounds.min)
    };
    let first_vertex = level.vertices.push_all((0..8).map(corner)).range().start;
    let [mut hull, beyond] = [Contents::empty(), Contents::SOLID].map(ClipChild::Leaf);
    for (axis, high) in (0..6).map(|side| (side / 2, side % 2 == 1)) {
        let [own, u, v] = [0, 1, 2].map(|turn| 1 << ((axis + turn) % 3));
        let mut bits = [0, v, u | v, u].map(|bits| bits | if high { own } else { 0 });
        let back = high == hollow;
        if back {
            bits.reverse();
        }
        let plane = Plane::new(Vec3::AXES[axis], corner(bits[0])[axis]);
        let children = if high { [outside, inside] } else { [inside, outside] };
        inside = node(level, plane, children, Span::new(level.faces.len(), 1));
        let plane = Id::new(level.planes.len() - 1);
        face(level, plane, back, bits.map(|bits| Id::new(first_vertex + bits)), axis);
        if level.game == Game::Quake1 {
            let children = if high { [beyond, hull] } else { [hull, beyond] };
            hull = ClipChild::Node(level.clip_nodes.push(ClipNode { plane, children }));
        }
    }
    let (root, faces) = (Id::new(level.nodes.len() - 1), level.faces.since(first_face));
    // The second hull is a part of the first, as when a compiler shares subtrees.
    let part = ClipChild::Node(Id::new(level.clip_nodes.len().saturating_sub(3)));
    let hulls = [hull, part].into_iter().cycle().take(level.game.target().hulls.len()).collect();
    level.models.push(Model { bounds, root, faces, brushes: Span::EMPTY, hulls });
}

fn face(level: &mut LevelData, plane: Id<Plane>, back: bool, corners: [Id<Vec3>; 4], axis: usize) {
    let axes = [1, 2].map(|turn| Vec4::AXES[(axis + turn) % 3] + Vec4::W * 3.5);
    let (texture, flags) = (Id::new(0), SurfaceFlags::empty());
    let face = Face {
        plane,
        back,
        corners: level.corners.push_all(corners),
        surface: level.surfaces.push(Surface { axes, texture, flags, value: 0 }),
        styles: [0, 5, NO_STYLE, NO_STYLE],
        lightmap: Some(level.luxels.len() as u32),
        own_lightmap: None,
        line: 0,
    };
    let luxels = 0..2 * level.lightmap_extent(&face).count();
    level.luxels.extend(luxels.map(|at| [at as u8, 40, axis as u8]));
    level.faces.push(face);
}

fn door_brush(level: &mut LevelData) {
    let sides = (0..3).flat_map(|axis| {
        let normal = Vec3::AXES[axis];
        [Plane::new(-normal, -DOOR.min[axis]), Plane::new(normal, DOOR.max[axis])]
    });
    let sides = sides.chain([Plane::new(Vec3::new(0.0, 0.6, 0.8), 64.0)]);
    let side = |plane| BrushSide { plane: level.planes.push(plane), surface: None };
    let sides = level.brush_sides.push_all(sides.map(side));
    let brush = level.brushes.push(Brush { sides, contents: Contents::SOLID, line: 0 });
    level.models[Id::new(1)].brushes = level.brushes.since(0);
    if level.game == Game::Quake2 {
        level.leaves[Id::new(4)].brushes = level.leaf_brushes.push_all([brush]);
    }
}
