use glam::vec3;

use super::*;

fn clip(frames: Range<usize>) -> Clip {
    Clip { name: "Wave".into(), seconds: frames.len() as f32, frames, rate: 1.0 }
}

/// One triangle, whose first corner is at (1, 0, 0).
fn triangle(skeleton: Option<Skeleton>, weights: Vec<Weights>) -> MeshData {
    let mut data = MeshData { skeleton, skins: vec![Skin::plain([9; 3])], ..Default::default() };
    let positions = vec![Vec3::X, Vec3::Y, Vec3::ZERO];
    let patch = Patch { positions, weights, triangles: vec![[0, 1, 2]], ..Default::default() };
    data.add(patch, Finish::of(0));
    data
}

fn corner(mesh: &Mesh, cues: &[Cue]) -> Vec3 {
    let mut posed = Posed::default();
    mesh.pose(cues, &mut posed);
    assert!(posed.positions.iter().all(|&at| mesh.bounds().grown(0.5).contains(at)));
    posed.positions[0]
}

#[test]
fn keyframes_blend_wrap_and_hold() {
    let mut data = triangle(None, Vec::new());
    data.normals = data.normals.repeat(3);
    let rest = data.positions.clone();
    data.positions
        .extend([4.0, 10.0].iter().flat_map(|&z| rest.iter().map(move |at| at.with_z(z))));
    data.clips = vec![clip(0..2), clip(2..3)];
    let mesh = Mesh::new(data).unwrap();
    let height = |cues: &[Cue]| corner(&mesh, cues).z;
    assert_eq!(mesh.clip("wave"), Some(0));
    assert_eq!(height(&[]), 0.0);
    assert_eq!(height(&[Cue::looping(0, 0.25)]), 1.0);
    assert_eq!(height(&[Cue::looping(0, 2001.25)]), 3.0);
    assert_eq!(height(&[Cue { looping: false, ..Cue::looping(0, 7.5) }]), 4.0);
    assert_eq!(height(&[Cue::looping(0, 1.0), Cue::looping(1, 0.0)]), 7.0);
}

#[test]
fn a_child_joint_swings_round_its_parent_by_the_short_way() {
    let still = JointPose::new(Vec3::ZERO, Quat::IDENTITY);
    let turned = JointPose::new(Vec3::ZERO, -Quat::from_rotation_z(90f32.to_radians()));
    let raised = JointPose::new(Vec3::Z * 2.0, Quat::IDENTITY);
    let skeleton = Skeleton {
        parents: vec![None, Some(0)],
        frames: vec![still, raised, turned, raised],
        bones: [0, 1].map(|joint| Bone { joint, inverse_bind: Affine3A::IDENTITY }).into(),
        weights: Vec::new(),
    };
    let mut data = triangle(Some(skeleton), vec![Weights::new([(0, 1.0), (1, 3.0)]); 3]);
    data.clips.push(clip(0..2));
    data.transform(Quat::IDENTITY, 2.0);
    let halfway = corner(&Mesh::new(data.clone()).unwrap(), &[Cue::looping(0, 0.5)]);
    assert!(halfway.abs_diff_eq(vec3(2f32.sqrt(), 2f32.sqrt(), 3.0), 1e-5), "{halfway}");

    data.skeleton.as_mut().unwrap().parents[0] = Some(1);
    assert_eq!(Mesh::new(data), Err(InvalidMesh("a joint comes before its parent")));
}

#[test]
fn a_fold_is_smooth_only_below_the_crease_angle() {
    for (crease, vertices) in [(80.0, 6), (100.0, 4)] {
        let mut data = MeshData::default();
        let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let triangles = vec![[0, 1, 2], [0, 2, 3]];
        data.add(Patch { positions, triangles, crease, ..Default::default() }, Finish::of(0));
        assert_eq!(data.normals.len(), vertices);
        let expected = if vertices == 6 { Vec3::Z } else { vec3(1.0, 0.0, 1.0).normalize() };
        assert!(data.normals[0].abs_diff_eq(expected, 1e-6));
    }
}
