//! The models of Quake's and Quake 2's own entities.

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// It turns, this far above the floor.
    Item(f32),
    /// It stands, with its origin this far above the floor.
    Monster(f32),
    /// It plays this clip.
    Flame(usize),
}

pub fn stock_model(class: &str) -> Option<&'static str> {
    model_of(class).map(|(file, ..)| file)
}

/// The file, the skin and the kind of a class.
pub(super) fn model_of(class: &str) -> Option<(&'static str, usize, Kind)> {
    let item = |name| (name, 0, Kind::Item(0.0));
    let held = |name| (name, 0, Kind::Item(24.0));
    let item2 = |name| (name, 0, Kind::Item(16.0));
    let monster = |name| (name, 0, Kind::Monster(24.0));
    Some(match class {
        "light_torch_small_walltorch" => ("progs/flame.mdl", 0, Kind::Flame(0)),
        "light_flame_small_yellow" | "light_flame_small_white" => {
            ("progs/flame2.mdl", 0, Kind::Flame(0))
        }
        "light_flame_large_yellow" => ("progs/flame2.mdl", 0, Kind::Flame(1)),
        "item_armor1" => item("progs/armor.mdl"),
        "item_armor2" => ("progs/armor.mdl", 1, Kind::Item(0.0)),
        "item_armorInv" => ("progs/armor.mdl", 2, Kind::Item(0.0)),
        "weapon_supershotgun" => item("progs/g_shot.mdl"),
        "weapon_nailgun" => item("progs/g_nail.mdl"),
        "weapon_supernailgun" => item("progs/g_nail2.mdl"),
        "weapon_grenadelauncher" => item("progs/g_rock.mdl"),
        "weapon_rocketlauncher" => item("progs/g_rock2.mdl"),
        "weapon_lightning" => item("progs/g_light.mdl"),
        "item_artifact_envirosuit" => held("progs/suit.mdl"),
        "item_artifact_invisibility" => held("progs/invisibl.mdl"),
        "item_artifact_invulnerability" => held("progs/invulner.mdl"),
        "item_artifact_super_damage" => held("progs/quaddama.mdl"),
        "item_sigil" => held("progs/end1.mdl"),
        "monster_army" => monster("progs/soldier.mdl"),
        "monster_demon1" => monster("progs/demon.mdl"),
        "monster_dog" => monster("progs/dog.mdl"),
        "monster_enforcer" => monster("progs/enforcer.mdl"),
        "monster_hell_knight" => monster("progs/hknight.mdl"),
        "monster_knight" => monster("progs/knight.mdl"),
        "monster_ogre" => monster("progs/ogre.mdl"),
        "monster_shambler" => monster("progs/shambler.mdl"),
        "monster_zombie" => monster("progs/zombie.mdl"),
        "item_armor_body" => item2("models/items/armor/body/tris.md2"),
        "item_armor_combat" => item2("models/items/armor/combat/tris.md2"),
        "item_armor_jacket" => item2("models/items/armor/jacket/tris.md2"),
        "item_armor_shard" => item2("models/items/armor/shard/tris.md2"),
        "item_quad" => item2("models/items/quaddama/tris.md2"),
        "weapon_chaingun" => item2("models/weapons/g_chain/tris.md2"),
        "weapon_machinegun" => item2("models/weapons/g_machn/tris.md2"),
        "weapon_railgun" => item2("models/weapons/g_rail/tris.md2"),
        "weapon_shotgun" => item2("models/weapons/g_shotg/tris.md2"),
        _ => return None,
    })
}
