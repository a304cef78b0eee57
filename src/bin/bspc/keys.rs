//! The flags that stand for keys of `worldspawn`.

use world::Entity;

#[derive(clap::Args)]
pub struct SetArgs {
    /// Overrule a key of worldspawn, such as _bounce=1; may be given more than once
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub struct LightKeyArgs {
    #[command(flatten)]
    set: SetArgs,

    /// Add a grid of the light in the air, by which engines light models
    #[arg(long)]
    light_grid: bool,

    /// Add the normals of each face's corners, for engines that add light of their own
    #[arg(long)]
    normals: bool,

    /// Add lightmaps with a luxel every so many units, whatever the scale of the textures
    #[arg(long, value_name = "UNITS", value_parser = luxel_size)]
    luxel_size: Option<f32>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("write it as _bounce=1")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn luxel_size(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|size| (0.25..=1024.0).contains(size))
        .ok_or("give a number from 0.25 to 1024")
}

/// Gives `key` a value that wins over any other spelling of it, as the last one does.
pub fn overrule(world: &mut Entity, key: &str, value: impl ToString) {
    world.remove(key);
    world.set(key, value);
}

impl SetArgs {
    pub fn apply(&self, world: &mut Entity) {
        self.set.iter().for_each(|(key, value)| overrule(world, key, value));
    }
}

impl LightKeyArgs {
    pub fn apply(&self, world: &mut Entity) {
        self.set.apply(world);
        let asked = [
            ("_lightgrid", self.light_grid.then_some(1.0)),
            ("_wrnormals", self.normals.then_some(1.0)),
            ("_world_units_per_luxel", self.luxel_size),
        ];
        for (key, value) in asked {
            value.into_iter().for_each(|value| overrule(world, key, value));
        }
    }
}
