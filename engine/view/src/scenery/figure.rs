//! Models, made ready for the renderer.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use render::Picture;
use world::Bounds;
use world::mesh::{Mesh, Posed, Skin};

/// A model, shared by all that show it.
pub struct Figure {
    pub mesh: Mesh,
    pub rest: Posed,
    pub rest_bounds: Bounds,
    /// One for each of the mesh's skins.
    pictures: Vec<Arc<Picture>>,
}

impl Figure {
    pub fn new(mesh: Mesh) -> Self {
        let mut rest = Posed::default();
        mesh.pose(&[], &mut rest);
        let rest_bounds = Bounds::around(rest.positions.iter().copied());
        Self { pictures: mesh.skins.iter().map(picture).collect(), mesh, rest, rest_bounds }
    }
}

/// A figure in one choice of skin and colour.
#[derive(Clone)]
pub struct Outfit {
    pub figure: Arc<Figure>,
    /// One for each of the mesh's parts.
    pictures: Arc<[Arc<Picture>]>,
}

impl Outfit {
    /// `color` replaces that of the parts which are meant to be tinted.
    pub fn new(figure: Arc<Figure>, skin: usize, color: Option<Vec3>) -> Self {
        let pictures = figure.mesh.parts.iter().map(|part| {
            let skin = part.finish.skins.start + skin % part.finish.skins.len();
            match color {
                Some(color) if part.finish.tinted => {
                    picture(&bleached(&figure.mesh.skins[skin]).tinted(color))
                }
                _ => figure.pictures[skin].clone(),
            }
        });
        Self { pictures: pictures.collect(), figure }
    }

    /// The same figure, all in one colour.
    pub fn dyed(&self, color: Vec3) -> Self {
        let mesh = &self.figure.mesh;
        let skins = mesh.parts.iter().map(|part| &mesh.skins[part.finish.skins.start]);
        let pictures = skins.map(|skin| picture(&bleached(skin).tinted(color))).collect();
        Self { pictures, figure: self.figure.clone() }
    }

    pub fn meshes<'a>(
        &'a self,
        posed: &'a Posed,
        transform: Affine3A,
    ) -> impl Iterator<Item = render::Mesh<'a>> {
        let mesh = &self.figure.mesh;
        mesh.parts.iter().zip(&*self.pictures).map(move |(part, skin)| render::Mesh {
            transform,
            positions: &posed.positions[part.vertices.clone()],
            normals: &posed.normals[part.vertices.clone()],
            uvs: &mesh.uvs[part.vertices.clone()],
            triangles: &part.triangles,
            skin,
            two_sided: part.finish.two_sided,
            fullbright: part.finish.fullbright,
            highlight: false,
            alpha: 1.0,
            shading: render::Shading::Soft,
        })
    }
}

fn picture(skin: &Skin) -> Arc<Picture> {
    Arc::new(Picture::new(skin.width, skin.height, skin.pixels.as_flattened()))
}

/// The same weave in greys, of which the lightest is white.
fn bleached(skin: &Skin) -> Skin {
    let level = |&[red, green, blue, _]: &[u8; 4]| u32::from(red.max(green).max(blue));
    let lightest = skin.pixels.iter().map(level).fold(1, u32::max);
    let pixels = skin.pixels.iter().map(|pixel| {
        let grey = (level(pixel) * 255 / lightest) as u8;
        [grey, grey, grey, pixel[3]]
    });
    Skin { pixels: pixels.collect(), ..*skin }
}
