//! .rad: the textures that give light. Each line has a name, and then a brightness, a colour, or a
//! colour and a brightness.

use crate::{Diagnostic, text};

#[derive(Clone, Debug, PartialEq)]
pub struct TextureLight {
    pub texture: String,
    /// One, three or four numbers.
    pub light: Vec<f32>,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<TextureLight>, Diagnostic> {
    let mut lights = Vec::new();
    for (number, line) in (1..).zip(text::read(bytes).lines()) {
        let mut words = line.split("//").next().unwrap_or_default().split_whitespace();
        let Some(texture) = words.next() else { continue };
        let value = |word: &str| word.parse().ok().filter(|value: &f32| value.abs() < 1e7);
        let light: Option<Vec<f32>> = words.map(value).collect();
        let Some(light) = light.filter(|light| matches!(light.len(), 1 | 3 | 4)) else {
            let message = format!("`{texture}` is not followed by one, three or four numbers");
            let error = Diagnostic::error("bad-rad", message).at_line(number);
            return Err(error.with_help("write a line as: TEXTURE RED GREEN BLUE BRIGHTNESS"));
        };
        lights.push(TextureLight { texture: texture.trim_matches('"').to_owned(), light });
    }
    Ok(lights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_passed_over_and_a_bad_line_is_named() {
        let lights = parse(b"// lamps\r\n+0~LIGHT\t255 128 0 500 // warm\r\n\r\nsign 40").unwrap();
        assert_eq!(
            (&*lights[0].texture, &*lights[0].light),
            ("+0~LIGHT", &[255., 128., 0., 500.][..])
        );
        assert_eq!(lights[1].light, [40.0]);
        assert_eq!(parse(b"a 1\nb 1 2").unwrap_err().line, Some(2));
    }
}
