//! What sets off what: a `target` in one entity, and the same word as `targetname` in others.

use rustc_hash::{FxHashMap, FxHashSet};

use world::Entity;

use super::contents::Contents;
use super::edit::{Edit, Refusal};
use super::thing::{EntityId, Thing};

/// The key that names an entity, and then those that point at a name.
const NAME_KEYS: [&str; 8] = [
    "targetname",
    "target",
    "target2",
    "target3",
    "target4",
    "killtarget",
    "pathtarget",
    "_switchableshadow_target",
];

/// The starts of the classes whose `target` is the one place that they go to or aim at.
const AIMED: [&str; 7] = [
    "path_",
    "light",
    "func_train",
    "trigger_teleport",
    "misc_teleporter",
    "trigger_push",
    "misc_light",
];

fn name_of(thing: &Thing) -> Option<&str> {
    thing.keys.get(NAME_KEYS[0]).filter(|name| !name.is_empty())
}

impl Contents {
    /// Each entity that points at another, with that other.
    pub fn links(&self) -> Vec<(EntityId, EntityId)> {
        let mut named: FxHashMap<&str, Vec<EntityId>> = FxHashMap::default();
        for thing in self.entities() {
            name_of(thing)
                .into_iter()
                .for_each(|name| named.entry(name).or_default().push(thing.id));
        }
        let mut links = Vec::new();
        for thing in self.entities() {
            let targets = NAME_KEYS[1..].iter().filter_map(|key| named.get(thing.keys.get(key)?));
            links.extend(targets.flatten().map(|&target| (thing.id, target)));
        }
        links
    }

    pub(super) fn link(&mut self, from: EntityId, to: EntityId) -> Result<(), Refusal> {
        let (source, target) = self.entity(from).zip(self.entity(to)).ok_or_else(Refusal::gone)?;
        if from == to {
            return Err(Refusal::new("An entity cannot be its own target"));
        }
        if source.is_structure() || target.is_structure() {
            return Err(Refusal::new(
                "Only entities can be linked: make the brush a door or a trigger",
            ));
        }
        let (source, target) = (source.clone(), target.clone());
        let stem = target.keys.classname().rsplit('_').next().unwrap_or_default();
        let name = name_of(&target).map_or_else(|| self.unused_name(stem), str::to_owned);
        let is_in_use = |old: &&str| self.entities().any(|thing| name_of(thing) == Some(old));
        let Some(old) = source.keys.get("target").filter(is_in_use).filter(|old| *old != name)
        else {
            self.set_key(to, "targetname", Some(&name))?;
            return self.set_key(from, "target", Some(&name));
        };
        if AIMED.iter().any(|start| source.keys.classname().starts_with(start)) {
            let advice = "and can have only one: remove its `target` first";
            return Err(Refusal::new(format!("It has the target {old}, {advice}")));
        }
        let points_at_old = |thing: &&std::sync::Arc<Thing>| {
            NAME_KEYS[1..].iter().any(|key| thing.keys.get(key) == Some(old))
        };
        if name_of(&target).is_none() && self.entities().filter(points_at_old).count() == 1 {
            return self.set_key(to, "targetname", Some(old));
        }
        // Both names mean something to others, so a relay for each stands between.
        self.set_key(to, "targetname", Some(&name))?;
        let both = self.unused_name("relay");
        let middle = |thing: &Thing| Some(thing.brushes.first()?.bounds.center());
        let place = source.keys.origin().or_else(|| middle(&source)).unwrap_or_default().round();
        for (target, above) in [(old, 16.0), (&name, 32.0)] {
            let origin = format!("{} {} {}", place.x, place.y, place.z + above);
            let keys = Entity::new("trigger_relay").with("origin", origin);
            // It does nothing where it stands, so it must not count in the search for leaks.
            let keys = keys.with("targetname", &both).with("target", target).with("_nofill", 1);
            Edit::AddEntity { keys }.make(self)?;
        }
        self.set_key(from, "target", Some(&both))
    }

    /// Where a trigger has been copied with its door, the copy gets the copied door.
    pub(super) fn rename_links(&mut self, copies: &[EntityId]) -> Result<(), Refusal> {
        let targets: Vec<String> =
            NAME_KEYS[1..].iter().flat_map(|key| self.values(copies, key)).collect();
        for old in self.values(copies, "targetname").iter().filter(|name| targets.contains(name)) {
            let new = self.unused_name(old.trim_end_matches(|c: char| c.is_ascii_digit()));
            self.rename(copies, &NAME_KEYS, old, &new)?;
        }
        Ok(())
    }

    /// The values that these entities have for `key`, each once.
    pub(super) fn values(&self, ids: &[EntityId], key: &str) -> Vec<String> {
        let values = ids.iter().filter_map(|&id| self.entity(id)?.keys.get(key));
        let mut values: Vec<String> =
            values.filter(|it| !it.is_empty()).map(str::to_owned).collect();
        values.sort();
        values.dedup();
        values
    }

    /// In these entities, gives each of `keys` that has the value `old` the value `new`.
    pub(super) fn rename(
        &mut self,
        ids: &[EntityId],
        keys: &[&str],
        old: &str,
        new: &str,
    ) -> Result<(), Refusal> {
        let says = |thing: &&std::sync::Arc<Thing>| thing.keys.pairs().any(|(_, it)| it == old);
        let things: Vec<_> = self.entities().filter(says).cloned().collect();
        for thing in things.iter().filter(|thing| ids.contains(&thing.id)) {
            for key in keys.iter().filter(|key| thing.keys.get(key) == Some(old)) {
                self.set_key(thing.id, key, Some(new))?;
            }
        }
        Ok(())
    }

    fn unused_name(&self, stem: &str) -> String {
        let used =
            self.entities().flat_map(|it| NAME_KEYS.iter().filter_map(|key| it.keys.get(key)));
        let used: FxHashSet<&str> = used.collect();
        let mut names = (1u32..).map(|number| format!("{stem}{number}"));
        names.find(|name| !used.contains(name.as_str())).unwrap_or_default()
    }
}
