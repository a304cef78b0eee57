//! Build: the compiler's recording, step by step.

use std::mem::discriminant;

use explain::diagram::plane_name;
use explain::{Counts, Fate, Flood, Heuristic, Recipe, Recording, Split, Step};
use glam::DVec3;
use ui::words::{capital, grouped};
use ui::{Button, GREY, Stroke, WHITE};
use world::{DBounds, DPlane, Id, Level};

use super::workshop::{Built, Workshop, name_of};
use crate::Action;
use crate::pick::Pick;
use crate::slide::{Mark, Row, Slide, Table};
use crate::style::{
    AIR, BLUE, CANDIDATE, CUT, DIM, GREEN, GROUND, PORTAL, SKY, Tint, VERMILION, YELLOW,
};

/// More candidates than this are listed, but not drawn.
const MOST_CANDIDATES_DRAWN: usize = 6;
/// More entities than this are dots with no names.
const MOST_ENTITIES_NAMED: usize = 6;

/// The parts of the story, each with the kinds of step that it has.
const CHAPTERS: [(&str, &[Step]); 6] = [
    ("Brushes", &[Step::Brushes, Step::Walls]),
    ("Splits", &[Step::Split(Id::new(0))]),
    ("Tree", &[Step::Tree]),
    ("Portals", &[Step::Portals]),
    ("Flood", &[Step::Flood(0), Step::Verdict]),
    ("PVS", &[Step::Pvs(Id::new(0))]),
];

impl Built {
    fn step(&self, number: usize) -> Step {
        self.steps[number.min(self.steps.len() - 1)]
    }

    /// Undoes or redoes splits, until the tree is as it is at the end of a step.
    pub fn grow_to(&mut self, step: usize) {
        self.tree.grown = match self.step(step) {
            Step::Brushes | Step::Walls => 0,
            Step::Split(split) => self.splits[split.index()].index() + 1,
            _ => usize::MAX,
        };
    }

    /// The recipe for this tree, but with `plane` at the split of `step`, if it can go there.
    pub fn recipe_with(&self, step: usize, plane: DPlane) -> Option<Recipe> {
        let Step::Split(split) = self.step(step) else { return None };
        self.recording.pick(split, plane)
    }

    /// The compiler's own plane for a face, which the level has only as `f32`s.
    fn plane_of(&self, level: &Level, pick: Pick) -> Option<DPlane> {
        let Pick::Wall(face) = pick else { return None };
        let near = level.face_plane(&level.faces[face]).as_f64();
        let mut planes = self.recording.walls.iter().map(|wall| wall.plane);
        planes.find(|it| {
            it.normal.abs_diff_eq(near.normal, 1e-5) && (it.dist - near.dist).abs() < 0.01
        })
    }
}

pub fn buttons(
    workshop: &Workshop,
    level: &Level,
    step: usize,
    pick: Option<Pick>,
    is_brief: bool,
) -> Vec<Vec<Button<Action>>> {
    let Some(built) = &workshop.built else { return Vec::new() };
    let chapters = CHAPTERS.map(|(name, kinds)| {
        let has = |step: &Step| kinds.iter().any(|kind| discriminant(kind) == discriminant(step));
        let first = built.steps.iter().position(has);
        Button::new(name, Action::GoTo(first.unwrap_or(0)), "Go to this stage of the compile.")
            .on(has(&built.step(step)))
            .enabled(first.is_some())
    });
    let recipe = &built.recording.recipe;
    let as_loaded = Button::new("As loaded", Action::Rebuild(None), "The tree that the level has.");
    let heuristics = Heuristic::ALL.map(|it| {
        let button = Button::new(capital(it.name()), Action::Rebuild(Some(it)), it.about());
        button.on(recipe.heuristic == Some(it) && !recipe.has_picks())
    });
    // Where room is short, one button leads from each heuristic to the next.
    let next = recipe.heuristic.map_or(0, |it| it as usize + 1) % heuristics.len();
    let another = Button { label: "Heuristic ▸".into(), ..heuristics[next].clone() };
    let heuristics = if is_brief { vec![another] } else { heuristics.into() };
    let picks =
        Button::new("Your picks", Action::OwnPicks, "The tree with the planes that you picked.");
    let picks = workshop.picks.as_ref().map(|_| picks.on(recipe.has_picks()));
    let plane = pick.and_then(|pick| built.plane_of(level, pick));
    let plane = plane.filter(|&plane| built.recipe_with(step, plane).is_some());
    let own = Button::new(
        "Split on my wall",
        plane.map_or(Action::GoTo(step), Action::SplitOn),
        "Click a wall whose plane crosses this cell, and then this. Or click a row of the table.",
    );
    vec![
        chapters.into(),
        [as_loaded.on(recipe.heuristic.is_none())]
            .into_iter()
            .chain(heuristics)
            .chain(picks)
            .collect(),
        vec![own.enabled(plane.is_some())],
    ]
}

pub fn slide(workshop: &Workshop, eye: DVec3, pick: Option<Pick>, step: usize) -> Slide {
    let mut slide = match &workshop.built {
        Some(built) => of_step(workshop, built, eye, pick, step),
        None => Slide::default(),
    };
    if workshop.is_busy() {
        slide.title = "Compiling…".into();
        slide.caption =
            "The compiler is building the tree, and each of its steps is recorded.".into();
    } else if let Some(problem) = &workshop.problem {
        slide.caption = format!("That tree could not be built: {problem}.");
    }
    slide
}

fn of_step(
    workshop: &Workshop,
    built: &Built,
    eye: DVec3,
    pick: Option<Pick>,
    step: usize,
) -> Slide {
    let (recording, tree) = (&*built.recording, &built.tree);
    let mut slide = Slide::at(step, built.steps.len() - 1);
    let mut step = built.step(step);
    slide.subject = Some(recording.bounds);
    slide.summary = summary(&recording.counts, workshop.original.as_ref().map(|it| &it.counts));
    match step {
        Step::Brushes => slide.marks.extend(
            (recording.brushes.iter())
                .map(|it| Mark::Solid(it.sides.clone(), Stroke::new(SKY, 1.5))),
        ),
        Step::Walls => slide.marks.extend(
            (recording.walls.iter())
                .map(|it| Mark::Outline(it.winding.clone(), Stroke::new(WHITE, 1.5))),
        ),
        Step::Split(split) => show_split(&mut slide, built, split, eye),
        Step::Tree => {
            slide.table = comparison(workshop, &recording.recipe);
            for &leaf in built.leaves.iter().filter(|&&leaf| !tree.is_solid(leaf)) {
                slide.tint(tree, leaf, Tint::plain(crate::look::color_of(tree, leaf)));
            }
        }
        Step::Portals => {
            let stroke = Stroke::new(PORTAL, if recording.portals.len() < 200 { 3.0 } else { 1.5 });
            let mark = if recording.portals.len() < 40 { Mark::Sheet } else { Mark::Outline };
            slide.marks.extend(recording.portals.iter().map(|it| mark(it.winding.clone(), stroke)));
        }
        Step::Flood(wave) => {
            recording.flood.iter().for_each(|it| show_flood(&mut slide, it, Some(wave), eye))
        }
        Step::Verdict => {
            recording.flood.iter().for_each(|it| show_flood(&mut slide, it, None, eye))
        }
        Step::Pvs(start) => {
            let picked = built.leaves.iter().position(|&leaf| pick == Some(Pick::Part(leaf)));
            let mut choices = picked.map(Id::new).into_iter().chain([recording.leaf_at(eye)]);
            let from = choices.find(|&leaf| recording.leaves[leaf].is_open()).unwrap_or(start);
            show_pvs(&mut slide, built, from);
            step = Step::Pvs(from);
        }
    }
    (slide.title, slide.caption) = (recording.title(step), recording.caption(step));
    slide
}

fn summary(counts: &Counts, original: Option<&Counts>) -> String {
    let figure = |of: fn(&Counts) -> usize| match original.map(of).filter(|&was| was != of(counts))
    {
        Some(was) => format!("{} (was {})", grouped(of(counts)), grouped(was)),
        None => grouped(of(counts)),
    };
    let [nodes, depth, cuts] = [figure(|it| it.nodes), figure(|it| it.depth), figure(|it| it.cuts)];
    format!("When done: nodes {nodes}, depth {depth}, cuts {cuts}")
}

/// The counts of every tree that has been built so far.
fn comparison(workshop: &Workshop, current: &Recipe) -> Table {
    let rows = workshop.history.iter().enumerate().map(|(index, (name, counts))| {
        let loose = if index > 0 && workshop.hurries() { "≤ " } else { "" };
        let cells = [
            name.clone(),
            grouped(counts.nodes),
            grouped(counts.depth),
            grouped(counts.cuts),
            counts.faces.map_or("-".into(), grouped),
            grouped(counts.portals),
            counts.mean_visible.map_or("-".into(), |mean| format!("{loose}{mean:.1}")),
        ];
        Row { is_current: *name == name_of(current), ..Row::new(cells) }
    });
    let head = vec!["tree", "nodes", "depth", "cuts", "faces", "portals", "PVS"];
    Table { head, rows: rows.collect(), note: "PVS: the open leaves in one, on average." }
}

fn show_split(slide: &mut Slide, built: &Built, id: Id<Split>, eye: DVec3) {
    let (recording, tree, part) = (&built.recording, &built.tree, built.splits[id.index()]);
    let (split, cell) = (&recording.splits[id], tree.cell(part));
    slide.focus = Some(part);
    slide.marks.push(Mark::cell(&cell, Stroke::new(GREY, 1.5)));
    slide.table.head =
        ["click a plane to use it"].into_iter().chain(explain::SPLIT_COLUMNS).collect();
    slide.table.note = explain::SPLIT_NOTE;
    let mut labels = Vec::new();
    for (rank, candidate) in split.candidates.iter().enumerate() {
        let is_chosen = split.chosen == Some(rank);
        let letter = ('A'..).take(MOST_CANDIDATES_DRAWN).nth(rank);
        let cells = [
            format!("{}  {}", letter.unwrap_or(' '), plane_name(candidate.plane)),
            candidate.front.to_string(),
            candidate.back.to_string(),
            candidate.cuts.to_string(),
            format!("{:.2}", candidate.score.total()),
        ];
        slide.table.rows.push(Row {
            is_current: is_chosen,
            swatch: Some(Tint::plain(if is_chosen { YELLOW } else { CANDIDATE })),
            action: Some(Action::SplitOn(candidate.plane)),
            ..Row::new(cells)
        });
        let sheet = cell.section(&candidate.plane);
        if !sheet.is_empty()
            && let Some(letter) = letter
        {
            let place = candidate.wall.as_ref().unwrap_or(&sheet).center();
            labels.push(Mark::Label(
                place,
                letter.into(),
                if is_chosen { YELLOW } else { CANDIDATE },
            ));
            slide.marks.extend(
                (!is_chosen).then_some(Mark::Outline(sheet, Stroke::new(CANDIDATE, 1.5).dashed())),
            );
        }
    }
    slide.show_sides(tree, part);
    slide
        .marks
        .extend(split.used.iter().map(|it| Mark::Outline(it.clone(), Stroke::new(WHITE, 2.0))));
    for &ends in &split.cuts {
        slide.marks.push(Mark::Line(ends, Stroke::new(CUT, 4.0)));
        slide.marks.push(Mark::Dot((ends[0] + ends[1]) / 2.0, CUT));
    }
    slide.marks.extend(labels);
    let DBounds { min, max } = cell.bounds();
    slide.height =
        (min.z < max.z && !(min.z..max.z).contains(&eye.z)).then_some((min.z + max.z) as f32 / 2.0);
}

/// Shows the flood up to and with `wave`, or else what it found.
fn show_flood(slide: &mut Slide, flood: &Flood, wave: Option<u32>, eye: DVec3) {
    let leak = flood.leak.as_ref();
    let height = leak.filter(|leak| leak.trail.len() > 2).map_or(eye.z, |leak| leak.gap.z);
    slide.height = Some(height as f32);
    let tint = |fate| match (fate, wave) {
        (Fate::Solid, _) => Tint::plain(GROUND),
        (Fate::Outside(came), _) if came <= wave.unwrap_or(u32::MAX) => Tint::striped(BLUE),
        (Fate::Inside, None) => Tint::plain(GREEN),
        _ => Tint::plain(AIR),
    };
    let section = flood.section(height).into_iter();
    slide.regions = section.map(|(polygon, fate)| (polygon, tint(fate))).collect();
    let dry = if wave.is_some() { (AIR, "dry so far") } else { (GREEN, "inside") };
    let key = [
        (Tint::striped(BLUE), "flooded"),
        (Tint::plain(dry.0), dry.1),
        (Tint::plain(YELLOW), "dots: entities, to keep dry"),
    ];
    let rows = key.map(|(tint, name)| Row { swatch: Some(tint), ..Row::new([name.into()]) });
    slide.table = Table { head: vec!["the flood"], rows: rows.into(), note: "" };
    let gates = flood.gates.iter().filter(|(came, _)| Some(*came) == wave);
    slide.marks.extend(gates.map(|(_, gate)| Mark::Outline(gate.clone(), Stroke::new(SKY, 2.0))));
    for (name, place) in &flood.entities {
        slide.marks.push(Mark::Dot(*place, YELLOW));
        if flood.entities.len() <= MOST_ENTITIES_NAMED {
            slide.marks.push(Mark::Label(
                *place + DVec3::new(0.0, 28.0, 28.0),
                name.clone(),
                YELLOW,
            ));
        }
    }
    if wave.is_none()
        && let Some(leak) = leak
    {
        let stroke = Stroke::new(VERMILION, 4.0);
        slide.marks.extend(leak.trail.array_windows().map(|&ends| Mark::Arrow(ends, stroke)));
        slide.marks.push(Mark::Label(leak.gap, "gap".into(), VERMILION));
        slide.subject = Some(DBounds::around(leak.trail.iter().copied()));
    }
}

fn show_pvs(slide: &mut Slide, built: &Built, from: Id<explain::Leaf>) {
    // To the colour-blind, green would be the grey of a leaf with no tint.
    const SEEN: Tint = Tint::plain(SKY);
    const UNSEEN: Tint = Tint::striped(DIM);
    let (recording, tree, own) = (&built.recording, &built.tree, built.leaves[from.index()]);
    let (seen, mut all) = (recording.visible_from(from), DBounds::EMPTY);
    for (index, leaf) in recording.leaves.iter().enumerate().filter(|(_, leaf)| leaf.is_open()) {
        slide.tint(tree, built.leaves[index], if seen[index] { SEEN } else { UNSEEN });
        all = if seen[index] { all.union(leaf.bounds) } else { all };
    }
    slide.tint(tree, own, Tint::plain(YELLOW));
    let others = seen.iter().enumerate().filter(|&(leaf, &seen)| seen && leaf != from.index());
    let others = others.count();
    let key = [
        (Tint::plain(YELLOW), "this one", 1),
        (SEEN, "others in its PVS", others),
        (UNSEEN, "never seen from it", recording.counts.open_leaves.saturating_sub(others + 1)),
    ];
    let rows = key.map(|(tint, name, count)| Row {
        swatch: Some(tint),
        ..Row::new([name.into(), grouped(count)])
    });
    slide.table = Table { head: vec!["open leaves", ""], rows: rows.into(), note: "" };
    slide.marks.push(Mark::cell(&tree.cell(own), Stroke::new(YELLOW, 2.5)));
    (slide.focus, slide.subject) = (Some(own), Some(all));
    slide.height = Some(recording.leaves[from].center.z as f32);
}

/// Adds the portals of the leaves that `eye` may see. Those of its own leaf are filled in.
pub fn show_portals(slide: &mut Slide, recording: &Recording, eye: DVec3) {
    let own = recording.leaf_at(eye);
    let seen = recording.visible_from(own);
    for explain::Portal { leaves, winding } in &recording.portals {
        if leaves.contains(&own) {
            slide.marks.push(Mark::Sheet(winding.clone(), Stroke::new(SKY, 3.0)));
        } else if leaves.iter().all(|leaf| seen[leaf.index()]) {
            slide.marks.push(Mark::Outline(winding.clone(), Stroke::new(PORTAL, 1.5)));
        }
    }
}
