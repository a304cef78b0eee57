//! Collide: a trace on its way down the tree.

use bspc::Cell;
use glam::{DVec3, Vec3};
use render::Camera;
use ui::words::{capital, counted};
use ui::{Button, GREY, Stroke, WHITE};
use world::{
    Brush, Contents, DBounds, Id, Level, PLAYER_BOX, Placement, Sweep, Trace, TraceObserver,
};

use crate::Action;
use crate::slide::{Mark, Row, SIDES, Slide};
use crate::style::{SKY, Tint, VERMILION, YELLOW};
use crate::tree::{Part, Tree};

/// A move to try.
#[derive(Default)]
pub struct Collide {
    pub ends: [Vec3; 2],
    /// It is the player's box that moves, and not a point.
    pub is_box: bool,
    /// The tree that a box goes down in a Quake 1 level, once it has been wanted.
    hull: Option<Tree>,
}

/// A node or a leaf that part of the move came to.
pub struct Visit {
    pub part: Id<Part>,
    pub ends: [DVec3; 2],
    /// The brushes that the box was tested against here, and whether one stopped it.
    brushes: usize,
    stopped: bool,
}

struct Notes<'a> {
    tree: &'a Tree,
    /// The last part that was reached at each depth.
    trail: Vec<Id<Part>>,
    visits: Vec<Visit>,
}

impl TraceObserver for Notes<'_> {
    fn descend(&mut self, depth: usize, side: usize, ends: [DVec3; 2]) {
        let fork = self.trail.get(depth).and_then(|&node| self.tree.fork(node));
        let Some((_, children)) = fork else { return };
        self.trail.truncate(depth + 1);
        self.trail.push(children[side]);
        self.visits.push(Visit { part: children[side], ends, brushes: 0, stopped: false });
    }

    fn brush(&mut self, _: Id<Brush>, stops: bool) {
        if let Some(visit) = self.visits.last_mut() {
            (visit.brushes, visit.stopped) = (visit.brushes + 1, visit.stopped || stops);
        }
    }
}

impl Collide {
    /// Starts where a player with this eye stands, and ends a little past the wall ahead.
    pub fn aim(&mut self, level: &Level, eye: &Camera) {
        const EYE_HEIGHT: f32 = 21.0;
        let ahead = Placement::new(Vec3::ZERO, eye.angles).rotation * Vec3::X;
        let far = eye.position + ahead * 1024.0;
        let wall = level.trace(&Sweep::ray(eye.position, far, Contents::BLOCKS_PLAYER)).end;
        self.ends = [eye.position, wall + ahead * 40.0].map(|end| end - Vec3::Z * EYE_HEIGHT);
    }

    pub fn set_box(&mut self, level: &Level, is_box: bool) {
        self.is_box = is_box;
        if is_box && let Some(&root) = level.world().hulls.first() {
            self.hull.get_or_insert_with(|| Tree::of_hull(level, root));
        }
    }

    /// The tree that the move goes down, if it is not the level's own.
    pub fn tree(&self) -> Option<&Tree> {
        if self.is_box { self.hull.as_ref() } else { None }
    }

    pub fn buttons(&self) -> Vec<Button<Action>> {
        vec![
            Button::new(
                "Aim from here",
                Action::Aim,
                "Trace from where you stand to the wall ahead.",
            ),
            Button::new("A point", Action::Box(false), "Trace a point, as for a shot.")
                .on(!self.is_box),
            Button::new("The player's box", Action::Box(true), "Trace a box, as for a step.")
                .on(self.is_box),
        ]
    }

    pub fn sweep(&self) -> Sweep {
        let [start, end] = self.ends;
        match self.is_box {
            true => Sweep::player(start, end),
            false => Sweep::ray(start, end, Contents::BLOCKS_PLAYER),
        }
    }

    /// Runs the level's own trace, and notes where it goes.
    pub fn follow(&self, level: &Level, tree: &Tree) -> (Trace, Vec<Visit>) {
        let ends = self.ends.map(|end| end.as_dvec3());
        let root = Visit { part: Tree::ROOT, ends, brushes: 0, stopped: false };
        let mut notes = Notes { tree, trail: vec![Tree::ROOT], visits: vec![root] };
        let trace =
            level.trace_observed(level.world(), &Placement::default(), &self.sweep(), &mut notes);
        (trace, notes.visits)
    }

    /// A step for each visit, and one for the answer.
    pub fn slide(&self, level: &Level, tree: &Tree, step: usize) -> Slide {
        let (trace, visits) = self.follow(level, tree);
        let mut slide = Slide::at(step, visits.len());
        let [start, end] = self.ends.map(|end| end.as_dvec3());
        slide.height = Some(self.ends[0].z);
        slide.handles =
            vec![(self.ends[0], Action::DragEnd(0)), (self.ends[1], Action::DragEnd(1))];
        slide.marks.push(Mark::Arrow([start, end], Stroke::new(GREY, 2.0).dashed()));
        slide.table.head = vec!["reaches", "and"];
        for (index, visit) in visits.iter().enumerate() {
            let (verdict, caption) = self.explain(tree, visit, &trace);
            let cells = [tree.name(visit.part), verdict.into()];
            slide.table.rows.push(Row::of_step(cells, index, slide.step));
            if index == slide.step {
                (slide.title, slide.caption) = (capital(&tree.name(visit.part)), caption);
            }
            if index <= slide.step && tree.fork(visit.part).is_none() {
                let stops = self.is_stopped(tree, visit);
                let tint = if stops { Tint::striped(VERMILION) } else { Tint::plain(SKY) };
                slide.tint(tree, visit.part, tint);
            }
        }
        let answer = ["the answer".into(), format!("{:.0}% of the way", trace.fraction * 100.0)];
        slide.table.rows.push(Row::of_step(answer, visits.len(), slide.step));
        match visits.get(slide.step) {
            Some(visit) => self.show_visit(&mut slide, tree, visit),
            None => self.show_answer(&mut slide, tree, &trace, &visits),
        }
        slide.subject = Some(DBounds::around([start, end]));
        slide
    }

    fn tests_brushes(&self) -> bool {
        self.is_box && self.tree().is_none()
    }

    fn is_stopped(&self, tree: &Tree, visit: &Visit) -> bool {
        let blocks = |contents: Contents| contents.intersects(Contents::BLOCKS_PLAYER);
        visit.stopped || !self.tests_brushes() && tree.contents(visit.part).is_some_and(blocks)
    }

    /// A few words on what becomes of a visit, and a caption.
    fn explain(&self, tree: &Tree, visit: &Visit, trace: &Trace) -> (&'static str, String) {
        let Some((plane, _)) = tree.fork(visit.part) else {
            let brushes = counted(visit.brushes, "brush", "brushes");
            return match (self.is_stopped(tree, visit), visit.brushes) {
                (false, 0) => ("passes", "Nothing in this leaf is in the way. The trace takes up the next part of the move, if one is waiting.".into()),
                (true, 0) => ("stops", "This leaf blocks the way, so the move ends on the plane that it came in through. All that lies further on is never looked at.".into()),
                (false, _) => ("passes", format!("The box is tested against the {brushes} of this leaf, and meets nothing sooner than it had.")),
                (true, _) => ("stops", format!("The box is tested against the {brushes} of this leaf, and meets one. Only leaves that it touches before then are still visited.")),
            };
        };
        if trace.start_solid && !self.tests_brushes() {
            return ("starts inside", "The start is found first, and it is inside a wall.".into());
        }
        let [from, to] = visit.ends.map(|end| plane.distance(end));
        let reach = match self.tests_brushes() {
            true => plane.normal.abs().dot(PLAYER_BOX.size().as_dvec3()) / 2.0 + 1.0,
            false => 0.0,
        };
        let side = usize::from(from + to < 0.0);
        let numbers =
            format!("This part of the move runs from {from:+.1} to {to:+.1} units off the plane");
        if from.min(to) >= reach - 1e-4 || from.max(to) <= 1e-4 - reach {
            let (name, _) = SIDES[side];
            (
                ["goes in front", "goes behind"][side],
                format!("{numbers}. It is all on one side, so only the {name} child matters."),
            )
        } else if self.tests_brushes() {
            (
                "goes both ways",
                format!(
                    "{numbers}, and the box reaches {reach:.0} to each side. It touches both, so both children are asked, the nearer first."
                ),
            )
        } else {
            (
                "is cut in two",
                format!(
                    "{numbers}, so it is cut where it crosses. The near piece goes down first, and the far one waits."
                ),
            )
        }
    }

    fn show_visit(&self, slide: &mut Slide, tree: &Tree, visit: &Visit) {
        slide.focus = Some(visit.part);
        if tree.fork(visit.part).is_some() {
            slide.show_plane(tree, visit.part);
        } else {
            slide.marks.push(Mark::cell(&tree.cell(visit.part), Stroke::new(YELLOW, 2.0)));
        }
        slide.marks.push(Mark::Line(visit.ends, Stroke::new(WHITE, 5.0)));
        slide.marks.extend(visit.ends.map(|end| Mark::Dot(end, WHITE)));
    }

    fn show_answer(&self, slide: &mut Slide, tree: &Tree, trace: &Trace, visits: &[Visit]) {
        let nodes = visits.iter().filter(|visit| tree.fork(visit.part).is_some()).count();
        let work = format!(
            "It took {} in a tree of {}{}",
            counted(nodes, "plane test", "plane tests"),
            counted(tree.leaves_below(Tree::ROOT) - 1, "node", "nodes"),
            match self.tree() {
                Some(_) => ", whose walls the compiler moved out by the size of the box",
                None => ": drag an end in the plan, or step back through them",
            }
        );
        let (at, mover) = (trace.end, if self.is_box { "box" } else { "point" });
        slide.title = "The answer".into();
        slide.caption = match (trace.start_solid, trace.hit()) {
            (true, _) => format!(
                "The {mover} starts inside a wall, so it goes nowhere. Drag its start in the plan, or move and aim again."
            ),
            (_, true) => format!(
                "The {mover} stops at ({:.0} {:.0} {:.0}), {:.0}% of the way. {work}.",
                at.x,
                at.y,
                at.z,
                trace.fraction * 100.0
            ),
            _ => format!("Nothing is in the way, and the {mover} makes the whole move. {work}."),
        };
        let last = visits.iter().rfind(|visit| self.is_stopped(tree, visit)).or(visits.last());
        slide.focus = last.map(|visit| visit.part);
        let at = at.as_dvec3();
        slide.marks.push(Mark::Line([self.ends[0].as_dvec3(), at], Stroke::new(WHITE, 5.0)));
        if trace.hit() {
            let out = at + trace.normal.as_dvec3() * 32.0;
            slide.marks.push(Mark::Arrow([at, out], Stroke::new(VERMILION, 3.0)));
            slide.marks.push(Mark::Dot(at, VERMILION));
        }
        if self.is_box {
            let shape = DBounds::new(PLAYER_BOX.min.as_dvec3(), PLAYER_BOX.max.as_dvec3());
            slide.marks.push(Mark::cell(&Cell::of_box(shape.moved(at)), Stroke::new(WHITE, 2.0)));
        }
    }
}
