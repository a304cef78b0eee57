//! The files of ericw-tools' `-aliasdef` and `-texturedefs`, which give a map's names other meanings.

use world::{Contents, SurfaceFlags};

use crate::map::{self, FaceFlags, Map};
use crate::{Diagnostic, Log, text};

/// Gives each entity of a class that `file` names the class and the missing keys that it lists:
/// `torch { "classname" "misc_model" "model" "torch.mdl" }`.
pub fn apply_to_entities(map: &mut Map, file: &[u8], log: &mut Log) -> Result<(), Diagnostic> {
    const ALIAS: &str = "alias of";
    // With each name moved inside its braces, it is a list of entities on the same lines.
    let (mut entities, mut name, mut is_inside) = (String::new(), String::new(), false);
    let mut is_quoted = false;
    for line in text::read(file).lines() {
        let mut letters = line.chars().peekable();
        while let Some(letter) = letters.next() {
            is_quoted ^= letter == '"';
            match letter {
                '/' if !is_quoted && letters.peek() == Some(&'/') => break,
                '{' if !is_inside => {
                    entities +=
                        &format!("{{ \"{ALIAS}\" \"{}\" ", std::mem::take(&mut name).trim());
                    is_inside = true;
                }
                _ if is_inside => {
                    entities.push(letter);
                    is_inside = is_quoted || letter != '}';
                }
                '"' => {}
                _ => name.push(letter),
            }
        }
        entities.push('\n');
    }
    for alias in map::parse_entities(&text::encode(&entities), log)? {
        let class = alias.keys.get(ALIAS);
        for entity in map.entities.iter_mut().filter(|it| Some(it.keys.classname()) == class) {
            for (key, value) in alias.keys.pairs().filter(|(key, _)| *key != ALIAS) {
                if key == "classname" || entity.keys.get(key).is_none() {
                    entity.keys.set(key, value);
                }
            }
        }
    }
    Ok(())
}

/// Each line of `file` has a texture, the one to use in its place, and perhaps Quake 2's three numbers.
pub fn apply_to_textures(map: &mut Map, file: &[u8]) -> Result<(), Diagnostic> {
    let text = text::read(file);
    let mut aliases = rustc_hash::FxHashMap::default();
    for (number, line) in (1..).zip(text.lines()) {
        let words: Vec<_> =
            line.split("//").next().unwrap_or_default().split_whitespace().collect();
        let bad =
            || Diagnostic::error("bad-alias", "expected two textures, and up to three numbers");
        let (from, to, numbers) = match &words[..] {
            [] => continue,
            [from, to, numbers @ ..] => (*from, *to, numbers),
            [_] => return Err(bad().at_line(number)),
        };
        let numbers: Result<Vec<i64>, _> = numbers.iter().map(|word| word.parse()).collect();
        let numbers = numbers.map_err(|_| bad().at_line(number))?;
        let at = |place: usize| numbers.get(place).copied().unwrap_or(0);
        let flags = (!numbers.is_empty()).then(|| FaceFlags {
            contents: Contents::from_bits_retain(at(0) as u32),
            surface: SurfaceFlags::from_bits_retain(at(1) as u32),
            value: at(2) as i32,
        });
        aliases.insert(from, (to, flags));
    }
    for face in map.faces_mut() {
        if let Some(&(to, flags)) = aliases.get(face.texture.as_str()) {
            (face.texture, face.flags) = (to.to_owned(), face.flags.or(flags));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_maps_own_keys_win_but_for_the_class() {
        let log = &mut Log::default();
        let mut map = map::parse(br#"{ "classname" "torch" "model" "own.mdl" }"#, log).unwrap();
        let file = b"torch // a comment\n{\n\"classname\" \"misc_model\"\n\"model\" \"a}.mdl\" \"skin\" \"2\"\n}";
        apply_to_entities(&mut map, file, log).unwrap();
        let pairs: Vec<_> = map.entities[0].keys.pairs().collect();
        assert_eq!(pairs, [("classname", "misc_model"), ("model", "own.mdl"), ("skin", "2")]);
    }
}
