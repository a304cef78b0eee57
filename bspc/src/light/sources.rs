//! Whose keys each face and each brush is lit by.

use world::{Entity, LevelData};

use crate::input::entities::used_model;

pub struct Sources<'a> {
    /// The world, its groups, and the entity of each brush model.
    pub entities: Vec<&'a Entity>,
    /// For each face, the number of its entity among those.
    pub face_entity: Vec<u32>,
    /// The same for each brush, and for each model.
    pub brush_entity: Vec<u32>,
    pub model_entity: Vec<u32>,
}

impl<'a> Sources<'a> {
    pub fn of(level: &'a LevelData) -> Self {
        let provenance = &level.provenance;
        let mut entities: Vec<_> =
            level.entities.iter().take(1).chain(&provenance.groups).collect();
        let in_world = |group: Option<usize>| group.map_or(0, |group| group as u32 + 1);
        let mut face_entity: Vec<_> =
            (0..level.faces.len()).map(|it| in_world(provenance.group_of_face(it))).collect();
        let mut brush_entity: Vec<_> =
            (0..level.brushes.len()).map(|it| in_world(provenance.group_of_brush(it))).collect();
        let mut model_entity = vec![0; level.models.len()];
        for entity in level.entities.iter().skip(1).filter(|it| used_model(it).is_none()) {
            let Some(number) =
                entity.brush_model().filter(|it| (1..level.models.len()).contains(it))
            else {
                continue;
            };
            if model_entity[number] == 0 {
                let (model, own) = (&level.models[world::Id::new(number)], entities.len() as u32);
                face_entity[model.faces.range()].fill(own);
                brush_entity[model.brushes.range()].fill(own);
                model_entity[number] = own;
                entities.push(entity);
            }
        }
        Self { entities, face_entity, brush_entity, model_entity }
    }
}
