//! The one `Level`: flat arrays joined by typed indices, whichever file it came from or goes to.

use std::ops::Deref;

use glam::{Vec2, Vec3, Vec4};

use crate::{
    Bounds, Contents, Entity, Game, Id, InvalidLevel, LightGrid, Lightmap, Palette, Plane,
    Provenance, Span, SurfaceFlags, Table, Texture, Visibility, validate,
};

/// A level that has been validated: every index is in range, and every tree is a tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Level(LevelData);

impl Level {
    pub fn new(data: LevelData) -> Result<Self, InvalidLevel> {
        validate::check(&data)?;
        Ok(Self(data))
    }

    pub fn with_files(self, files: Vec<(String, Vec<u8>)>) -> Self {
        Self(LevelData { files, ..self.0 })
    }

    pub fn into_data(self) -> LevelData {
        self.0
    }
}

impl Deref for Level {
    type Target = LevelData;
    #[inline]
    fn deref(&self) -> &LevelData {
        &self.0
    }
}

/// The arrays of a [`Level`], open to change while it is being compiled or read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelData {
    pub game: Game,
    /// The first is `worldspawn`.
    pub entities: Vec<Entity>,
    /// The first is the world; the others belong to brush entities.
    pub models: Table<Model>,
    pub planes: Table<Plane>,
    pub nodes: Table<Node>,
    pub leaves: Table<Leaf>,
    pub leaf_faces: Table<Id<Face>>,
    pub leaf_brushes: Table<Id<Brush>>,
    pub faces: Table<Face>,
    pub corners: Table<Id<Vec3>>,
    pub vertices: Table<Vec3>,
    pub surfaces: Table<Surface>,
    pub textures: Table<Texture>,
    pub palette: Palette,
    /// All lightmaps. Empty in an unlit level, which is drawn at full brightness.
    pub luxels: Vec<[u8; 3]>,
    /// The lightmaps that have a mapping of their own.
    pub lightmaps: Table<Lightmap>,
    /// For each luxel, its light before it was cut off at 255, as `E5BGR9` with 1 for 128. Or empty.
    pub hdr_luxels: Vec<u32>,
    /// For each luxel, the way that its light comes from: along the texture's right, its up, and
    /// the face's normal, with 128 for 0. Or empty.
    pub light_directions: Vec<[u8; 3]>,
    /// The light in the air, for models.
    pub light_grid: Option<LightGrid>,
    /// For each of `corners`, its normal, tangent and bitangent as the light took them. Or empty.
    pub corner_normals: Vec<[Vec3; 3]>,
    /// `None` if everything is to count as visible.
    pub visibility: Option<Visibility>,
    /// Quake 2's potentially hearable set.
    pub hearing: Option<Visibility>,
    /// Empty in a Quake 1 level from a compiler that does not keep them.
    pub brushes: Table<Brush>,
    pub brush_sides: Table<BrushSide>,
    /// Quake 1's clip hulls.
    pub clip_nodes: Table<ClipNode>,
    /// Quake 2's areas, each as its doorways. Area 0 is unused.
    pub areas: Vec<Span<AreaPortal>>,
    pub area_portals: Table<AreaPortal>,
    /// Empty in a level that was read only to be played.
    pub provenance: Provenance,
    /// The mapper's own pictures, models and sounds that its entities name, by their names.
    pub files: Vec<(String, Vec<u8>)>,
}

/// The world, or the brushes of one entity, with a tree of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub bounds: Bounds,
    pub root: Id<Node>,
    pub faces: Span<Face>,
    pub brushes: Span<Brush>,
    /// The roots of the trees that stop each of its [`Target`](crate::Target)'s boxes, or none.
    pub hulls: Vec<ClipChild>,
}

/// No tree is deeper than this, so that a walk may recurse, or keep a stack of fixed size.
pub const MAX_TREE_DEPTH: usize = 1024;

/// A plane that cuts a convex cell of space in two.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub plane: Id<Plane>,
    /// In front of the plane, and behind it.
    pub children: [Child; 2],
    /// Holds every face and every open leaf from here down.
    pub bounds: Bounds,
    /// These lie on the plane and within the cell, so a walk of the tree sorts them by depth.
    pub faces: Span<Face>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    Node(Id<Node>),
    Leaf(Id<Leaf>),
}

/// A convex cell that is filled with one thing. Many nodes may share one solid leaf.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    pub contents: Contents,
    /// Its row of the PVS. `None` where nothing can be seen from, and in brush models.
    pub cluster: Option<u32>,
    pub area: u32,
    pub bounds: Bounds,
    /// The faces to draw when this leaf is visible.
    pub faces: Span<Id<Face>>,
    /// The brushes that fill it. Only Quake 2 files keep these.
    pub brushes: Span<Id<Brush>>,
    /// Quake 1's volumes of ambient sound: water, wind, slime, lava.
    pub ambient: [u8; 4],
}

/// A convex polygon that is drawn, from its front only.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub plane: Id<Plane>,
    /// It faces the back of its plane.
    pub back: bool,
    /// Clockwise from the front. Some may lie in a line, where they mend T-junctions.
    pub corners: Span<Id<Vec3>>,
    pub surface: Id<Surface>,
    /// The light style of each of its lightmaps, up to the first [`NO_STYLE`](crate::NO_STYLE).
    pub styles: [u8; 4],
    /// Where its classic lightmaps start in `luxels`, one after another, each row by row.
    pub lightmap: Option<u32>,
    /// The same light, by a mapping of its own. A face may have either, both or neither.
    pub own_lightmap: Option<Id<Lightmap>>,
    /// The line of the brush side that it comes from; 0 if that is not known.
    pub line: u32,
}

/// A texture, and how it is laid on faces: Quake's `texinfo`.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// `axis · (x, y, z, 1)` is a point's column, then its row, in texels.
    pub axes: [Vec4; 2],
    pub texture: Id<Texture>,
    pub flags: SurfaceFlags,
    pub value: i32,
}

impl Surface {
    #[inline]
    pub fn texel(&self, point: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| axis.dot(point.extend(1.0))))
    }
}

/// A convex solid, kept for collision: all that is behind each of its sides.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    /// The first six are its box: -x, +x, -y, +y, -z, +z. Bevels are among them, so that moving
    /// each side out by a box's reach gives exactly the places where that box touches the brush.
    pub sides: Span<BrushSide>,
    pub contents: Contents,
    /// Its line in the source; 0 if that is not known.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BrushSide {
    /// Faces out of the brush.
    pub plane: Id<Plane>,
    pub surface: Option<Id<Surface>>,
}

/// A node of a clip hull: a tree of the places where the origin of a box can be.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipNode {
    pub plane: Id<Plane>,
    /// In front of the plane, and behind it. Nodes may share a subtree.
    pub children: [ClipChild; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClipChild {
    Node(Id<ClipNode>),
    Leaf(Contents),
}

/// A doorway from one area to another, which the game can close.
#[derive(Clone, Debug, PartialEq)]
pub struct AreaPortal {
    /// The `style` key of its `func_areaportal`.
    pub number: u32,
    pub other_area: u32,
}

impl LevelData {
    #[inline]
    pub fn world(&self) -> &Model {
        &self.models[Id::new(0)]
    }

    /// The colours that the texels of `texture` stand for.
    pub fn palette_of<'a>(&'a self, texture: &'a Texture) -> &'a Palette {
        texture.palette.as_deref().unwrap_or(&self.palette)
    }

    /// The corners of a face, clockwise from its front.
    #[inline]
    pub fn face_points(&self, face: &Face) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        self.corners[face.corners].iter().map(|&vertex| self.vertices[vertex])
    }

    /// The plane of a face, turned the way that the face looks.
    #[inline]
    pub fn face_plane(&self, face: &Face) -> Plane {
        let plane = self.planes[face.plane];
        if face.back { plane.flipped() } else { plane }
    }
}
