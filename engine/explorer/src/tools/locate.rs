//! Locate: the way from the root to the leaf that the eye is in.

use explain::diagram::plane_name;
use glam::Vec3;
use ui::words::{capital, counted, grouped};
use ui::{Stroke, WHITE};
use world::Level;

use crate::slide::{Mark, Row, SIDES, Slide};
use crate::style::{Tint, YELLOW};
use crate::tree::Tree;

/// A step for each plane test of the level's own point query, and one for the leaf.
pub fn slide(level: &Level, tree: &Tree, eye: Vec3, step: usize) -> Slide {
    let (mut tests, mut leaf) = (Vec::new(), Tree::ROOT);
    level.leaf_at_observed(level.world(), eye, |number, distance| {
        let Some((plane, children)) = tree.fork(leaf) else { return };
        let side = usize::from(distance < 0.0);
        tests.push((leaf, number.index(), plane, distance, side, children[side]));
        leaf = children[side];
    });

    let mut slide = Slide::at(step, tests.len());
    slide.table.head = vec!["node", "plane", "distance", "go"];
    for (index, &(_, number, plane, distance, side, _)) in tests.iter().enumerate() {
        let (name, color) = SIDES[side];
        let cells = [number.to_string(), plane_name(plane), format!("{distance:+.1}"), name.into()];
        let swatch = Some(Tint::plain(color));
        slide.table.rows.push(Row { swatch, ..Row::of_step(cells, index, slide.step) });
    }
    let cells = [String::new(), tree.name(leaf), String::new(), String::new()];
    slide.table.rows.push(Row::of_step(cells, tests.len(), slide.step));

    let Some(&(node, _, plane, distance, side, next)) = tests.get(slide.step) else {
        slide.title = "The leaf".into();
        slide.caption = format!(
            "You are at ({:.0} {:.0} {:.0}), in {}. It took {} to find it among {} leaves: move, or step back through them.",
            eye.x,
            eye.y,
            eye.z,
            tree.name(leaf),
            counted(tests.len(), "plane test", "plane tests"),
            grouped(tree.leaves_below(Tree::ROOT)),
        );
        let cell = tree.cell(leaf);
        slide.tint(tree, leaf, Tint::plain(YELLOW));
        slide.marks.push(Mark::cell(&cell, Stroke::new(YELLOW, 2.5)));
        (slide.focus, slide.subject) = (Some(leaf), Some(cell.bounds()));
        return slide;
    };
    let ((name, color), place) = (SIDES[side], ["in front of", "behind"][side]);
    slide.title = capital(&tree.name(node));
    slide.caption = format!(
        "Your eye is {:.1} units {place} the plane of {}, so go to its {name} child. That leaves {} of {}.",
        distance.abs(),
        tree.name(node),
        grouped(tree.leaves_below(next)),
        counted(tree.leaves_below(node), "leaf", "leaves"),
    );
    slide.focus = Some(node);
    slide.show_plane(tree, node);
    slide.tint(tree, next, Tint::plain(color));
    let (eye, offset) = (eye.as_dvec3(), plane.normal * f64::from(distance));
    slide.marks.push(Mark::Arrow([eye - offset, eye], Stroke::new(WHITE, 2.0)));
    slide.marks.push(Mark::Label(eye - offset, format!("{distance:+.1}"), color));
    slide
}
