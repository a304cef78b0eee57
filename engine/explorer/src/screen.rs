//! One frame of the explorer: the tool makes a slide, and the panes draw it.

use glam::{IVec2, Vec3};
use render::Renderer;
use ui::{INK, Lens, Painter, Pen, Rect};
use world::{Bounds, DBounds};

use super::look::brighten;
use super::panes::bars::{self, Footer};
use super::panes::scene::{self, Scene};
use super::panes::{self, Pane, Shown, race, table};
use super::pick::{Pick, outline_of};
use super::slide::Slide;
use super::tools::freeze::{self, Culled, Fate};
use super::tools::{build, locate};
use super::{Explorer, Framing, Look, Tool, tree_for};

/// A level no wider than this is always shown whole. Of a larger one, at least this much is shown.
const NEIGHBOURHOOD: f32 = 1100.0;

impl Explorer {
    /// Draws with the level's `renderer`, whose settings it changes.
    pub fn draw(&mut self, painter: &mut Painter, renderer: &mut Renderer) {
        let frame = Rect::new(IVec2::ZERO, painter.size());
        let usual = Pen { size: (frame.max.y / 29).min(frame.max.x / 54), ..painter.pen() };
        let mut pen = usual.scaled(0.75 * self.layout.text_size as f32 / 100.0);
        if self.layout.is_for_projector() {
            pen.least = pen.size;
        }
        if std::mem::replace(&mut self.window, frame) != frame {
            self.framing = Some(Framing::Step);
        }
        self.buttons.clear();
        if self.needs_recording() {
            self.workshop.need();
        }
        painter.canvas.fill(frame, INK, 255);
        let groups = self.top_buttons();
        let top = bars::draw_top(painter, &mut self.buttons, pen, groups);
        let footer = Footer::new(painter, pen, self.tool_buttons(), self.step_buttons());
        let area = frame.cut(1, footer.rect.min.y)[0].cut(1, top)[1];
        self.panes = panes::arrange(area, self.layout, pen.size / 4);

        let lightmaps_only = self.look == Look::Lightmaps;
        renderer.set_settings(render::Settings {
            pvs: true,
            lightmaps_only,
            ..renderer.settings()
        });
        let size = Some(self.panes[0]).filter(|it| it.size().min_element() > 0).unwrap_or(area);
        self.slide = self.make_slide(renderer, size, pen);
        let note = self.add_extras(size);
        self.follow(size);
        // The outside camera is to see all, even if it comes into a leaf.
        let pvs = !self.cameras.is_outside();
        renderer.set_settings(render::Settings { pvs, ..renderer.settings() });
        let table_room = self.make_room_for_table(painter, pen);
        self.draw_panes(painter, renderer, pen, note.as_deref());
        let (buttons, scene) = (&mut self.buttons, &mut self.scene);
        scene.table = painter.within(table_room, |painter| {
            table::draw(painter, buttons, (table_room, pen), &self.slide.table, &mut scene.scroll)
        });
        if self.slide.caption.is_empty() {
            self.slide.title = Look::ALL[self.look as usize].1.into();
            self.slide.caption = self.look.caption(&self.scene.observed);
        }
        footer.draw(painter, &mut self.buttons, &self.slide);
        if self.layout.shows_help {
            bars::draw_help(painter, &mut self.buttons, pen);
        }
        self.buttons.draw_hint(painter, pen);
    }

    fn table_covers_scene(&self) -> bool {
        !self.layout.is_for_projector() || self.layout.enlarged.is_some()
    }

    fn make_room_for_table(&mut self, painter: &mut Painter, pen: Pen) -> Rect {
        if self.table_covers_scene() {
            return Scene::room_for_table(self.panes[Pane::Scene as usize], pen);
        }
        let diagram = &mut self.panes[Pane::Diagram as usize];
        let height = table::height(painter, diagram.size().x, pen, &self.slide.table);
        let [above, below] = diagram.cut(1, diagram.size().y - height);
        *diagram = above;
        below
    }

    /// `pane` is where the 3D view is, or would be.
    fn make_slide(&mut self, renderer: &mut Renderer, pane: Rect, pen: Pen) -> Slide {
        let (level, eye, step) = (&*self.level, self.cameras.eye(), self.step());
        let own = (level, &self.level_tree);
        match self.tool {
            Tool::Inspect => Slide::default(),
            Tool::Build => {
                self.workshop.built.iter_mut().for_each(|built| built.grow_to(step));
                build::slide(&self.workshop, eye.position.as_dvec3(), self.pick, step)
            }
            Tool::Locate => locate::slide(level, own.1, eye.position, step),
            Tool::Collide => self.collide.slide(level, self.tree(), step),
            Tool::Draw if self.is_racing() => {
                self.slow_motion.slide(own, renderer, (&eye, race::picture_size(pane, pen)), step)
            }
            Tool::Draw => {
                let (frozen, wanted) = (&mut self.frozen, Some((eye, pane.size())));
                if std::mem::replace(&mut frozen.of, wanted) != wanted {
                    frozen.frame.take(renderer, &eye, pane.size(), |_| true);
                    frozen.culled = Culled::of(level, renderer, &frozen.frame);
                    brighten(&mut frozen.frame.picture);
                }
                let mut slide = freeze::slide(own, &frozen.frame, &frozen.culled, step);
                slide.hides_tinted_faces = frozen.hides_removed;
                if self.framing.is_some() {
                    let is_kept = |id: &world::Id<_>| {
                        frozen.culled.fates[id.index()].is_some_and(|it| it != Fate::Pvs)
                    };
                    let kept = level.world().faces.ids().filter(is_kept);
                    slide.subject =
                        kept.map(|face| outline_of(level, face).bounds()).reduce(DBounds::union);
                }
                slide
            }
        }
    }

    /// Adds the portals, the eye and the pick to the slide. Returns a note on the pick.
    fn add_extras(&mut self, pane: Rect) -> Option<String> {
        let (level, eye, slide) = (&*self.level, self.cameras.eye(), &mut self.slide);
        let tree = tree_for(self.tool, &self.level_tree, &self.workshop, &self.collide);
        let built = if self.tool == Tool::Build { self.workshop.built.as_ref() } else { None };
        let recording = built.map(|built| &built.recording).or(self.workshop.original.as_ref());
        if self.look == Look::Portals
            && let Some(recording) = recording
        {
            build::show_portals(slide, recording, eye.position.as_dvec3());
        }
        if self.cameras.is_outside()
            && matches!(self.tool, Tool::Inspect | Tool::Locate | Tool::Draw)
        {
            let lens = Lens::new(&eye, Rect::new(IVec2::ZERO, pane.size()));
            slide
                .marks
                .extend(scene::frustum(&lens, if self.tool == Tool::Draw { 224.0 } else { 32.0 }));
        }
        // A level with no PVS may have its outside too, and then its roof would hide all of it.
        let is_roofed = level.visibility.is_none();
        if self.cameras.is_outside() && (is_roofed || self.tool != Tool::Draw) {
            let overhead = slide.height.unwrap_or(eye.position.z) + 48.0;
            let top = if !is_roofed { slide.subject.map(|it| it.max.z as f32) } else { None };
            slide.lid = Some(top.map_or(overhead, |top| top.max(overhead)));
        }
        if !self.layout.shows_table {
            slide.table.rows.clear();
        }
        let (pick, is_alone) = (self.pick?, self.tool == Tool::Inspect);
        pick.show(slide, level, tree, is_alone);
        let (title, caption) = pick.describe(level, tree);
        if is_alone {
            (slide.title, slide.caption) = (title, caption);
            return None;
        }
        Some(format!("Picked: {title}"))
    }

    /// Brings what is wanted into the plan and the 3D view.
    fn follow(&mut self, pane: Rect) {
        let (eye, whole) = (self.cameras.eye().position, self.tree().bounds.as_f32());
        let is_pick = self.framing == Some(Framing::Pick);
        let subject = match (self.framing.take(), self.pick) {
            (Some(Framing::Step), _) => self.slide.subject.map(DBounds::as_f32),
            (Some(Framing::Pick), Some(Pick::Wall(face))) => {
                Some(outline_of(&self.level, face).bounds().as_f32())
            }
            (Some(Framing::Pick), Some(Pick::Part(part))) => {
                let (cell, fork) = (self.tree().cell(part), self.tree().fork(part));
                Some(
                    fork.map_or(cell.bounds(), |(plane, _)| cell.section(&plane).bounds()).as_f32(),
                )
            }
            _ => return,
        };

        let subject = subject.filter(|it| !it.is_empty()).unwrap_or(Bounds::new(eye, eye));
        let closeness = if self.tool == Tool::Locate { 4.0 } else { 2.0 };
        let least = Vec3::new(1.0, 1.0, 0.2) * NEIGHBOURHOOD / closeness;
        let around = subject.union(Bounds::new(-least, least).moved(subject.center()));
        let around = if whole.size().max_element() <= 1.5 * NEIGHBOURHOOD { whole } else { around };
        if !is_pick || !self.plan.shows(subject.center()) {
            self.plan.frame(around);
        }
        let seen = Lens::new(&self.cameras.in_use(), pane).project(subject.center());
        if is_pick && seen.is_some_and(|at| pane.contains(at.truncate().as_ivec2())) {
            return;
        }
        if self.cameras.is_outside() {
            let size = pane.size().as_vec2().max(glam::Vec2::ONE);
            let close = if self.tool == Tool::Collide { subject.grown(96.0) } else { around };
            let aside = self.table_covers_scene() && !self.slide.table.rows.is_empty();
            self.cameras.frame(close, size.x / size.y, aside);
        } else if is_pick && !subject.contains(eye) {
            // The middle of a tall cell may be far below the floor.
            self.cameras.face(subject.center().with_z(eye.z.min(subject.max.z).max(subject.min.z)));
        }
    }

    fn draw_panes(
        &mut self,
        painter: &mut Painter,
        renderer: &mut Renderer,
        pen: Pen,
        note: Option<&str>,
    ) {
        let (level, is_racing, is_frozen) = (&*self.level, self.is_racing(), self.is_frozen());
        let tree = tree_for(self.tool, &self.level_tree, &self.workshop, &self.collide);
        let picked = self.pick.map(|pick| pick.part(level, tree));
        let shown = Shown {
            level,
            tree,
            slide: &self.slide,
            look: self.look,
            eye: self.cameras.eye(),
            picked,
            pen,
        };

        for (pane, rect) in [Pane::Scene, Pane::Plan, Pane::Diagram].into_iter().zip(self.panes) {
            if rect.size().min_element() == 0 {
                continue;
            }
            let (own, buttons) = (self.pane_buttons(pane), &mut self.buttons);
            painter.within(rect, |painter| {
                let name = match pane {
                    Pane::Scene if is_racing => {
                        race::draw(painter, rect, &mut self.slow_motion, &shown);
                        let shown = Shown { look: Look::Overdraw, ..shown };
                        Scene::draw_notes(painter, rect, &shown, None);
                        "Below: how often a pixel is painted".into()
                    }
                    Pane::Scene => {
                        self.scene.draw(painter, rect, (renderer, &self.cameras.in_use()), &shown);
                        if is_frozen {
                            Scene::draw_inset(painter, rect, &self.frozen.frame, &shown);
                        }
                        Scene::draw_notes(painter, rect, &shown, note);
                        if self.cameras.is_outside() { "From outside" } else { "Your view" }.into()
                    }
                    Pane::Plan => {
                        self.plan.draw(painter, buttons, rect, &shown);
                        self.plan.title()
                    }
                    Pane::Diagram => {
                        self.diagram.draw(painter, rect, &shown);
                        "Tree: front ↙ ↘ back".into()
                    }
                };
                panes::heading(painter, buttons, (rect, pen), &name, own);
            });
        }
    }
}
