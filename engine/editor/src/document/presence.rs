//! Whether a thing is collidable, and whether it is seen. A model says so by keys. A brush says so
//! by the class of its entity, so that its textures are still there when it is shown again.

use std::sync::Arc;

use world::Entity;

use super::contents::{Contents, Item};
use super::edit::Refusal;
use super::thing::Thing;

/// The class that brushes of the world go back to once they are solid and seen again.
const HOME_KEY: &str = "_home_class";

fn is_on(keys: &Entity, key: &str) -> Option<bool> {
    keys.number(key).map(|value| value != 0.0)
}

impl Thing {
    fn is_solid(&self) -> bool {
        let class = self.keys.classname();
        match self.is_point() {
            true => is_on(&self.keys, "solid").unwrap_or(false),
            false => !class.contains("illusionary") && !class.starts_with("trigger_"),
        }
    }

    fn is_visible(&self) -> bool {
        is_on(&self.keys, "visible").unwrap_or(!self.keys.classname().starts_with("trigger_"))
    }
}

impl Contents {
    pub fn is_solid(&self, item: Item) -> bool {
        self.entity_of(item).is_some_and(Thing::is_solid)
    }

    pub fn is_visible(&self, item: Item) -> bool {
        self.entity_of(item).is_some_and(Thing::is_visible)
    }

    /// `None` leaves that as it is.
    pub(super) fn set_presence(
        &mut self,
        items: &[Item],
        solid: Option<bool>,
        visible: Option<bool>,
    ) -> Result<Vec<Item>, Refusal> {
        let choice = self.choose(items);
        let (mut selected, mut refusal, mut any) = (Vec::new(), None, false);
        for thing in self.touched(&choice) {
            let brushes: Vec<Item> =
                choice.brushes_of(&thing).map(|it| Item::Brush(it.id)).collect();
            let was = (thing.is_solid(), thing.is_visible());
            let wanted = (solid.unwrap_or(was.0), visible.unwrap_or(was.1));
            let is_whole = brushes.len() == thing.brushes.len();
            // One light among the things selected must not keep the others from being marked.
            match (wanted != was).then(|| keys_for(&thing, wanted)) {
                None => any = true,
                Some(Err(why)) => refusal = Some(why),
                Some(Ok(keys)) => {
                    self.take_keys(&thing, &brushes, &keys)?;
                    any = true;
                }
            }
            match items.contains(&Item::Entity(thing.id)) && self.entity(thing.id).is_some() {
                true if is_whole && (thing.is_point() || !thing.is_structure()) => {
                    selected.push(Item::Entity(thing.id));
                }
                _ => selected.extend(brushes),
            }
        }
        match refusal {
            Some(refusal) if !any => Err(refusal),
            _ => Ok(selected),
        }
    }

    /// Puts `brushes` of `thing` under `keys`: in place if it can, or else in an entity of their own.
    fn take_keys(
        &mut self,
        thing: &Arc<Thing>,
        brushes: &[Item],
        keys: &Entity,
    ) -> Result<(), Refusal> {
        let is_container = thing.is_world() || thing.is("func_group");
        if is_container && brushes.is_empty() {
            return Ok(());
        }
        let is_part = brushes.len() < thing.brushes.len() && !is_mover(thing);
        if is_container || is_part || keys.classname() == "worldspawn" {
            return self.make_entity(keys, brushes).map(drop);
        }
        for key in ["classname", "solid", "visible", HOME_KEY] {
            self.set_key(thing.id, key, keys.get(key))?;
        }
        Ok(())
    }
}

/// A door or the like, which is one thing however many brushes it has.
fn is_mover(thing: &Thing) -> bool {
    !thing.is_structure() && !thing.is("func_wall") && !thing.is("func_illusionary")
}

fn keys_for(thing: &Thing, (solid, visible): (bool, bool)) -> Result<Entity, Refusal> {
    let (class, mut keys) = (thing.keys.classname(), thing.keys.clone());
    if thing.is_point() && !thing.is("misc_model") || class.starts_with("trigger_") {
        return Err(Refusal::new(format!("Only models and brushes can be so marked, not {class}")));
    }
    if thing.is("misc_model") {
        match solid {
            true => keys.set("solid", 1),
            false => keys.remove("solid"),
        }
    } else if is_mover(thing) {
        if !solid {
            return Err(Refusal::new(format!("A {class} is always collidable")));
        }
    } else {
        let home = match thing.keys.get(HOME_KEY) {
            Some(home) => Some(home),
            None if thing.is_world() || thing.is("func_group") => {
                keys = Entity::new("");
                Some("worldspawn")
            }
            None if thing.is_structure() => {
                Some(if thing.is_solid() { class } else { "func_detail" })
            }
            None => None,
        };
        keys.set(
            "classname",
            match (solid, visible, home) {
                (true, true, Some(home)) => home,
                (false, true, Some(_)) => "func_detail_illusionary",
                (true, ..) => "func_wall",
                (false, ..) => "func_illusionary",
            },
        );
        match home {
            Some(home) if !(solid && visible) => keys.set(HOME_KEY, home),
            _ => keys.remove(HOME_KEY),
        }
    }
    match visible {
        true => keys.remove("visible"),
        false => keys.set("visible", 0),
    }
    Ok(keys)
}
