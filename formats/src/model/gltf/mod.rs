//! glTF 2, as .gltf or .glb. Every node becomes a joint, so skins and moving parts are one case.

mod animation;
mod document;

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use serde_json::Value;
use world::mesh::{Bone, Finish, JointPose, MeshData, Patch, Skeleton, Weights};

use self::document::{Document, floats, index, items};
use super::companions::{Paint, Source};
use super::{CREASE, Companions, damaged, limits};
use crate::Diagnostic;

pub(super) fn read(bytes: &[u8], files: &mut Companions) -> Result<MeshData, Diagnostic> {
    let document = &Document::open(bytes, files)?;
    let nodes = items(&document.json["nodes"]);
    let (mut skeleton, joints) = joints(nodes)?;
    let mut pieces = Vec::new();
    let mut first_bones = vec![None; items(&document.json["skins"]).len()];
    for node in shown(document, &skeleton, &joints) {
        let (own, skin) = (joints[node], &nodes[node]["skin"]);
        let skinned = match index(skin).and_then(|skin| first_bones.get_mut(skin)) {
            Some(first @ None) => {
                Some(*first.insert(add_bones(document, skin, &joints, &mut skeleton)?))
            }
            Some(first) => *first,
            None => None,
        };
        let primitives = items(&document.member("meshes", &nodes[node]["mesh"])["primitives"]);
        pieces.push((primitives, own as u16, skinned));
    }
    let mirrored = mirrored_joints(&skeleton);
    let clips = animation::sample(document, &joints, &mut skeleton)?;
    let mut data = MeshData { skeleton: Some(skeleton), clips, ..MeshData::default() };
    let (mut finishes, mut vertices, mut triangles) = (rustc_hash::FxHashMap::default(), 0, 0);
    for (primitives, own, skinned) in pieces {
        for primitive in primitives {
            let material = document.member("materials", &primitive["material"]);
            let patch = patch(document, primitive, color_map(material).0, own, skinned)?;
            vertices = limits::VERTICES.check(vertices + patch.positions.len().max(1))?;
            triangles = limits::TRIANGLES.check(triangles + patch.triangles.len())?;
            let key = index(&primitive["material"]);
            let finish = match finishes.get(&key) {
                Some(known) => Finish::clone(known),
                None => finish(document, material, &mut data, files)?,
            };
            finishes.insert(key, finish.clone());
            let first_part = data.parts.len();
            data.add(patch, finish);
            // Only now, as any missing normals are found from the order that the file gives.
            if skinned.is_none() && mirrored[usize::from(own)] {
                let added = data.parts[first_part..].iter_mut().flat_map(|it| &mut it.triangles);
                added.for_each(|corners| corners.reverse());
            }
        }
    }
    Ok(data)
}

/// A skeleton at rest with a bone for each joint, and the joint that each node became.
fn joints(nodes: &[Value]) -> Result<(Skeleton, Vec<usize>), Diagnostic> {
    let mut parents = vec![None; limits::JOINTS.check(nodes.len())?];
    let children = |node: usize| items(&nodes[node]["children"]).iter().filter_map(index);
    for node in 0..nodes.len() {
        for child in children(node) {
            if parents.get_mut(child).is_none_or(|parent| parent.replace(node).is_some()) {
                return Err(damaged("its nodes do not form a tree"));
            }
        }
    }
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
    let (mut skeleton, mut joints) = (Skeleton::default(), vec![0; nodes.len()]);
    for joint in 0..nodes.len() {
        let &node = order.get(joint).ok_or_else(|| damaged("its nodes form a ring"))?;
        order.extend(children(node));
        joints[node] = joint;
        skeleton.parents.push(parents[node].map(|parent| joints[parent]));
        skeleton.frames.push(rest_pose(&nodes[node]));
        skeleton.bones.push(Bone { joint, inverse_bind: Affine3A::IDENTITY });
    }
    Ok((skeleton, joints))
}

/// Whether each joint is a mirror image at rest, which reverses the order of a triangle's corners.
fn mirrored_joints(skeleton: &Skeleton) -> Vec<bool> {
    let mut mirrored: Vec<bool> = Vec::new();
    for (pose, parent) in skeleton.frames.iter().zip(&skeleton.parents) {
        let is_mirror = pose.scale.element_product() < 0.0;
        mirrored.push(is_mirror != parent.is_some_and(|parent| mirrored[parent]));
    }
    mirrored
}

fn rest_pose(node: &Value) -> JointPose {
    if node["matrix"].is_array() {
        let matrix = Mat4::from_cols_array(&floats(&node["matrix"], [0.0; 16]));
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
        return JointPose { rotation, translation, scale };
    }
    JointPose {
        rotation: Quat::from_array(floats(&node["rotation"], [0.0, 0.0, 0.0, 1.0])),
        translation: floats(&node["translation"], [0.0; 3]).into(),
        scale: floats(&node["scale"], [1.0; 3]).into(),
    }
}

/// The nodes of the file's main scene, or all if it has none.
fn shown(document: &Document, skeleton: &Skeleton, joints: &[usize]) -> Vec<usize> {
    let roots = &document.json["scenes"][index(&document.json["scene"]).unwrap_or(0)]["nodes"];
    let mut is_shown = vec![roots.is_null(); joints.len()];
    let roots = items(roots).iter().filter_map(|root| joints.get(index(root)?));
    roots.for_each(|&joint| is_shown[joint] = true);
    for (joint, parent) in skeleton.parents.iter().enumerate() {
        is_shown[joint] |= parent.is_some_and(|parent| is_shown[parent]);
    }
    (0..joints.len()).filter(|&node| is_shown[joints[node]]).collect()
}

/// Adds the bones of a skin, and gives the number of the first.
fn add_bones(
    document: &Document,
    skin: &Value,
    joints: &[usize],
    skeleton: &mut Skeleton,
) -> Result<u16, Diagnostic> {
    let (skin, first) = (document.member("skins", skin), skeleton.bones.len());
    let matrices = document.read::<16>(&skin["inverseBindMatrices"])?;
    for (number, node) in items(&skin["joints"]).iter().enumerate() {
        let joint = index(node).and_then(|node| joints.get(node));
        let joint = *joint.ok_or_else(|| damaged("a skin's joint is not there"))?;
        let matrix = matrices.get(number).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        skeleton.bones.push(Bone { joint, inverse_bind: Affine3A::from_mat4(matrix) });
    }
    limits::JOINTS.check(skeleton.bones.len() / 2)?;
    Ok(first as u16)
}

fn patch(
    document: &Document,
    primitive: &Value,
    map: &Value,
    own_bone: u16,
    first_bone: Option<u16>,
) -> Result<Patch, Diagnostic> {
    let attributes = &primitive["attributes"];
    let vectors = |name: &str| -> Result<Vec<Vec3>, Diagnostic> {
        Ok(document.read::<3>(&attributes[name])?.into_iter().map(Vec3::from).collect())
    };
    let positions = vectors("POSITION")?;
    let corners: Vec<u32> = match &primitive["indices"] {
        Value::Null => (0..positions.len() as u32).collect(),
        indices => document.read(indices)?.into_iter().map(|[corner]| corner as u32).collect(),
    };
    let weights = match first_bone {
        Some(first) if !attributes["JOINTS_0"].is_null() => {
            let bones = document.read::<4>(&attributes["JOINTS_0"])?.into_iter();
            let pairs = bones.zip(document.read::<4>(&attributes["WEIGHTS_0"])?);
            let bone = |number: f32| first.saturating_add(number as u16);
            pairs
                .map(|(bones, shares)| Weights::new(bones.map(bone).into_iter().zip(shares)))
                .collect()
        }
        _ => vec![Weights::only(own_bone); positions.len()],
    };
    let set = format!("TEXCOORD_{}", index(&map["texCoord"]).unwrap_or(0));
    let transform = &map["extensions"]["KHR_texture_transform"];
    let offset = Vec2::from(floats(&transform["offset"], [0.0; 2]));
    let scale = Vec2::from(floats(&transform["scale"], [1.0; 2]));
    let turn = Vec2::from_angle(-transform["rotation"].as_f64().unwrap_or(0.0) as f32);
    let uvs = document.read::<2>(&attributes[set])?.into_iter();
    Ok(Patch {
        positions,
        normals: vectors("NORMAL")?,
        uvs: uvs.map(|uv| turn.rotate(Vec2::from(uv) * scale) + offset).collect(),
        weights,
        triangles: triangles(&corners, index(&primitive["mode"])),
        crease: CREASE,
    })
}

/// Points and lines give none.
fn triangles(corners: &[u32], mode: Option<usize>) -> Vec<[u32; 3]> {
    const LIST: usize = 4;
    const STRIP: usize = 5;
    const FAN: usize = 6;
    let windows = corners.array_windows();
    match mode.unwrap_or(LIST) {
        LIST => corners.as_chunks().0.to_vec(),
        STRIP => windows.enumerate().map(|(n, &[a, b, c])| [[a, b, c], [a, c, b]][n % 2]).collect(),
        FAN => windows.map(|&[_, b, c]| [corners[0], b, c]).collect(),
        _ => Vec::new(),
    }
}

/// A material's texture, and the colour that multiplies it.
fn color_map(material: &Value) -> (&Value, &Value) {
    let usual = &material["pbrMetallicRoughness"];
    match &material["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
        Value::Null => (&usual["baseColorTexture"], &usual["baseColorFactor"]),
        older => (&older["diffuseTexture"], &older["diffuseFactor"]),
    }
}

fn finish(
    document: &Document,
    material: &Value,
    data: &mut MeshData,
    files: &mut Companions,
) -> Result<Finish, Diagnostic> {
    let (map, factor) = color_map(material);
    let image = document.member("images", &document.member("textures", &map["index"])["source"]);
    let source = match image["uri"].as_str() {
        _ if image.is_null() => Source::White,
        None => Source::Embedded(document.view(&image["bufferView"])?.to_vec()),
        Some(uri) => document::inline(uri)
            .map_or_else(|| Source::File(document::file_name(uri)), Source::Embedded),
    };
    if let Source::Embedded(bytes) = &source {
        document.spend(bytes.len())?;
    }
    // The factor is linear, and a skin is not.
    let color = Vec3::from(floats(factor, [1.0; 3])).max(Vec3::ZERO).powf(1.0 / 2.2);
    let holes = matches!(material["alphaMode"].as_str(), Some("MASK" | "BLEND"));
    let skin = files.skin(data, Paint { source, color, holes })?;
    Ok(Finish { two_sided: material["doubleSided"] == true, ..Finish::of(skin) })
}
