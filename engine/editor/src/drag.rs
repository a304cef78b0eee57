//! Drags that change the map. Each works out one edit from all the way that the pointer has come,
//! so nothing drifts, and the whole drag is one step to undo.

use glam::{DAffine3, DVec3, Vec2};
use world::{DBounds, Entity};

use super::Editor;
use super::document::{BrushId, Edit, Item, Shape};
use super::gesture::Gesture;
use super::gizmo::{Gizmo, Handle};
use super::grid::{about, nearest_axis, snap, turn};
use super::panels::Tab;
use super::pick::{Guide, Hit, Ray};
use super::selection::Selection;
use super::tool::{Form, Tool};

/// Below this sine, a plane is seen too nearly edge on to drag anything over it.
const GRAZING: f64 = 0.05;
/// The same for a ring, whose far side is much further off than its near one.
const EDGE_ON: f64 = 0.25;
const LAND_CELL: f64 = 64.0;

pub(super) struct Drag {
    kind: Kind,
    pub handle: Option<Handle>,
    guide: Guide,
    /// The point of the guide at which it was taken up.
    anchor: DVec3,
    /// How far the drag had come by then.
    before: DVec3,
    /// How far it has come in all.
    offset: DVec3,
    /// With Alt, a drag over a plane goes along the plane's normal.
    plane_normal: Option<DVec3>,
    /// The last edit that was tried.
    edit: Option<Edit>,
    /// What is shown beside the pointer.
    pub readout: String,
}

enum Kind {
    Move,
    /// A ring that is seen edge on is turned in the picture: `grip` is then the way from its centre
    /// to the pointer when the drag began.
    Turn {
        axis: usize,
        center: DVec3,
        grip: Option<Vec2>,
    },
    Stretch {
        axis: usize,
        is_high: bool,
        bounds: DBounds,
    },
    Face {
        brush: BrushId,
        face: usize,
        point: DVec3,
        normal: DVec3,
    },
    Draw {
        form: Form,
        corner: DVec3,
        out: DVec3,
    },
}

impl Drag {
    fn new(kind: Kind, guide: Guide, ray: &Ray) -> Self {
        let (Guide::Line { through, .. } | Guide::Plane { through, .. }) = guide;
        Self {
            kind,
            handle: None,
            guide,
            anchor: guide.meet(ray).unwrap_or(through),
            before: DVec3::ZERO,
            offset: DVec3::ZERO,
            plane_normal: None,
            edit: None,
            readout: String::new(),
        }
    }

    fn over_plane(kind: Kind, through: DVec3, normal: DVec3, ray: &Ray) -> Self {
        let guide = flat_guide(through, normal, ray);
        Self { plane_normal: Some(normal), ..Self::new(kind, guide, ray) }
    }

    fn follow(&mut self, ray: &Ray, alt: bool) {
        if let Some(point) = self.guide.meet(ray) {
            self.offset = self.before + point - self.anchor;
        }
        let Some(normal) = self.plane_normal else { return };
        if alt != matches!(self.guide, Guide::Line { way, .. } if way == normal) {
            let through = self.anchor + self.offset - self.before;
            self.guide = match alt {
                true => Guide::Line { through, way: normal },
                false => flat_guide(through, normal, ray),
            };
            (self.anchor, self.before) = (self.guide.meet(ray).unwrap_or(through), self.offset);
        }
    }
}

/// The plane; or, where that is edge on, the line in it that runs across the picture.
fn flat_guide(through: DVec3, normal: DVec3, ray: &Ray) -> Guide {
    match ray.way.dot(normal).abs() > GRAZING {
        true => Guide::Plane { through, normal },
        false => Guide::Line { through, way: nearest_axis(ray.way.cross(normal)) },
    }
}

impl Editor {
    /// What a drag from the pixel `at` is to do.
    pub(super) fn begin_drag(&mut self, at: Vec2) -> Option<Gesture> {
        let ray = Ray::through(&self.lens(), at);
        let gizmo =
            if self.tool != Tool::Select || !self.modifiers.shift { self.gizmo() } else { None };
        let grabbed = gizmo.and_then(|gizmo| Some((gizmo.handle_at(at)?, gizmo)));
        let hit = self.object_at(&ray);
        let is_held = |hit: &Hit| match self.scene.solid_of(hit.item) {
            Some(solid) => self.selection.holds(solid),
            None => self.selection.contains(hit.item),
        };
        let mut drag = if let Some((handle, gizmo)) = grabbed {
            Drag { handle: Some(handle), ..self.grab(handle, &gizmo, at, &ray) }
        } else if let Some(form) = self.form_to_draw() {
            let (point, normal) = self.surface_at(&ray);
            let out = if form == Form::Land { DVec3::Z } else { nearest_axis(normal) };
            Drag::over_plane(Kind::Draw { form, corner: point, out }, point, out, &ray)
        } else if self.picks_faces() && !self.modifiers.ctrl {
            self.grab_face(hit?, &ray)?
        } else if let Some(hit) = hit.filter(is_held) {
            Drag::over_plane(Kind::Move, hit.point, DVec3::Z, &ray)
        } else {
            let by_face = self.picks_faces();
            if !self.modifiers.ctrl {
                return None;
            }
            let first = hit?;
            self.selection.add(self.picked(first.item, by_face));
            return Some(Gesture::Sweep { by_face });
        };
        drag.follow(&ray, self.modifiers.alt);
        if self.modifiers.ctrl && matches!(drag.kind, Kind::Move) {
            let items = self.selection.items().to_vec();
            let copies = self.document.extend(&Edit::Duplicate { items });
            self.select_made(copies);
        }
        Some(Gesture::Drag(Box::new(drag)))
    }

    fn grab(&self, handle: Handle, gizmo: &Gizmo, at: Vec2, ray: &Ray) -> Drag {
        let Gizmo { center, bounds, .. } = *gizmo;
        let (kind, axis) = match handle {
            Handle::Arrow(axis) => (Kind::Move, axis),
            Handle::Knob { axis, is_high } => (Kind::Stretch { axis, is_high, bounds }, axis),
            Handle::Ring(axis) => {
                let grip = (ray.way[axis].abs() < EDGE_ON).then(|| at - self.pixel_of(center));
                let guide = Guide::Plane { through: center, normal: DVec3::AXES[axis] };
                return Drag::new(Kind::Turn { axis, center, grip }, guide, ray);
            }
        };
        Drag::new(kind, Guide::Line { through: center, way: DVec3::AXES[axis] }, ray)
    }

    fn grab_face(&mut self, Hit { item, point, normal, .. }: Hit, ray: &Ray) -> Option<Drag> {
        let Item::Face(brush, face) = *self.picked(item, true).first()? else { return None };
        if !self.selection.holds(self.scene.solid(brush)?) {
            self.selection = Selection::new([item]);
        }
        let guide = Guide::Line { through: point, way: normal };
        Some(Drag::new(Kind::Face { brush, face, point, normal }, guide, ray))
    }

    fn pixel_of(&self, point: DVec3) -> Vec2 {
        self.lens().project(point.as_vec3()).unwrap_or_default().truncate()
    }

    /// The wheel sets the height of what is being drawn.
    pub(super) fn go_on_dragging(&mut self, notches: f64) {
        let Some(Gesture::Drag(mut drag)) = self.gesture.take() else { return };
        if let Kind::Draw { out, .. } = drag.kind {
            drag.before += out * self.grid * notches;
        }
        drag.follow(&self.ray(), self.modifiers.alt);
        let (edit, readout) = self.edit_for(&drag);
        if drag.edit.as_ref() != Some(&edit) {
            drag.readout = match self.document.drag(&edit) {
                Ok(made) if matches!(drag.kind, Kind::Draw { .. }) => {
                    self.selection = Selection::new(made);
                    readout
                }
                Ok(_) => readout,
                Err(refusal) => refusal.to_string(),
            };
            drag.edit = Some(edit);
        }
        self.gesture = Some(Gesture::Drag(drag));
        self.catch_up();
    }

    fn edit_for(&self, drag: &Drag) -> (Edit, String) {
        let transform = |by| Edit::Transform { items: self.selection.items().to_vec(), by };
        match drag.kind {
            Kind::Move => {
                let by = snap(drag.offset, self.grid);
                let readout = format!("{:+}  {:+}  {:+}", by.x, by.y, by.z);
                (transform(DAffine3::from_translation(by)), readout)
            }
            Kind::Turn { axis, center, grip } => {
                let angle = match grip {
                    // The picture's y runs down, so its angles run clockwise.
                    Some(grip) => {
                        let clockwise = grip.angle_to(self.pointer() - self.pixel_of(center));
                        f64::from(clockwise) * (center - self.ray().from)[axis].signum()
                    }
                    None => {
                        let (from, to) = (drag.anchor - center, drag.anchor + drag.offset - center);
                        from.cross(to)[axis].atan2(from.dot(to))
                    }
                };
                let step = if self.modifiers.shift { 1.0 } else { 15.0 };
                let degrees = f64::from((angle.to_degrees() / step).round() as i32) * step;
                (transform(about(center, turn(axis, degrees))), format!("{degrees}°"))
            }
            Kind::Stretch { axis, is_high, bounds } => {
                let (center, factors) = self.stretch(bounds, axis, is_high, drag.offset[axis]);
                let by = about(center, DAffine3::from_scale(factors));
                (transform(by), measures(bounds.size() * factors))
            }
            Kind::Face { brush, face, point, normal } => {
                // A square face lands on the grid. A slanted one moves by whole steps of it.
                let is_square = normal.abs().max_element() == 1.0;
                let from = if is_square { normal.dot(point) } else { 0.0 };
                let to = ((from + normal.dot(drag.offset)) / self.grid).round() * self.grid;
                let by = ((to - from) * 1024.0).round() / 1024.0 + 0.0;
                (Edit::MoveFace { brush, face, by }, format!("{by:+}"))
            }
            Kind::Draw { form, corner, out } => {
                let bounds = self.drawn_bounds(form, corner, out, drag.offset);
                let is_on_wall = out.z == 0.0;
                let rises = if is_on_wall { -out } else { nearest_axis(drag.offset.with_z(0.0)) };
                let shape = match form {
                    Form::Wedge => Shape::Wedge { rises: rises.truncate() },
                    _ => Shape::Box,
                };
                let texture = match form {
                    Form::Entity(class) => self.texture_of_class(class),
                    _ => None,
                };
                let texture = texture.unwrap_or_else(|| self.texture.clone());
                (Edit::AddBrush { shape, bounds, texture }, measures(bounds.size()))
            }
        }
    }

    /// The point that stays still, and the factor along each axis.
    fn stretch(&self, bounds: DBounds, axis: usize, is_high: bool, by: f64) -> (DVec3, DVec3) {
        let (size, outwards) = (bounds.size()[axis].max(1e-3), if is_high { by } else { -by });
        if let Some(origin) = self.lone_point().and_then(Entity::origin) {
            // A model has one scale, and no sides to put on the grid.
            let factor = ((1.0 + outwards / size) * 20.0).round().max(1.0) / 20.0;
            return (origin, DVec3::splat(factor));
        }
        let (mut center, mut sides) = (bounds.center(), 2.0);
        if !self.modifiers.alt {
            (center[axis], sides) = (if is_high { bounds.min } else { bounds.max }[axis], 1.0);
            center.z = if axis == 2 { center.z } else { bounds.min.z };
        }
        let grown = (outwards / self.grid).round() * self.grid * sides;
        let factor = (size + grown).max(size.min(self.grid)) / size;
        let mut factors = DVec3::splat(if self.modifiers.shift { factor } else { 1.0 });
        factors[axis] = factor;
        (center, factors)
    }

    /// All the cells of the grid that the drag has touched, and out from the surface by a height.
    fn drawn_bounds(&self, form: Form, corner: DVec3, out: DVec3, offset: DVec3) -> DBounds {
        let grid = if form == Form::Land { self.grid.max(LAND_CELL) } else { self.grid };
        let ends = DBounds::around([corner, corner + offset]);
        let (mut min, mut max) = (snap(ends.min, grid), snap(ends.max, grid));
        max = max.max(min + grid);
        let usual = match form {
            Form::Land => 32.0,
            _ if out.z > 0.0 => self.height,
            _ => self.grid,
        };
        let height = (((usual + offset.dot(out)) / self.grid).round()).max(1.0) * self.grid;
        let axis = out.abs().max_position();
        let base = corner[axis].round() + 0.0;
        let top = base + out[axis] * height;
        (min[axis], max[axis]) = (base.min(top), base.max(top));
        DBounds::new(min, max)
    }

    pub(super) fn finish_drag(&mut self, drag: Drag) {
        // A Ctrl+click that slips must not leave a copy that lies unseen on its original.
        if matches!(drag.kind, Kind::Move) && snap(drag.offset, self.grid) == DVec3::ZERO {
            return self.abandon();
        }
        let (Kind::Draw { form, out, .. }, Some(Edit::AddBrush { bounds, .. })) =
            (drag.kind, drag.edit)
        else {
            return self.document.commit();
        };
        self.tool = Tool::Select;
        match form {
            Form::Land => {
                self.document.cancel();
                self.apply_all(&[Edit::AddTerrain { bounds, cell: self.grid.max(LAND_CELL) }]);
                self.selection = Selection::default();
                return self.tool = Tool::Sculpt(super::tool::Dab::Raise);
            }
            Form::Entity(class) => {
                let items = self.selection.items().to_vec();
                self.apply_all(&[Edit::MakeEntity { keys: Entity::new(class), items }]);
                self.panels.open(Tab::Keys);
            }
            Form::Box | Form::Wedge => self.document.commit(),
        }
        if out.z > 0.0 {
            self.height = bounds.size().z;
        }
    }
}

/// Such as `128 × 64 × 16`.
pub(super) fn measures(size: DVec3) -> String {
    let DVec3 { x, y, z } = (size * 10.0).round() / 10.0;
    format!("{x} × {y} × {z}")
}
