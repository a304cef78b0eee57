//! .lit: the coloured light of a Quake 1 level, a colour for each grey byte in its .bsp. A .lux has
//! the same layout, and holds the way that the light comes from.

use glam::Vec3;

use crate::Diagnostic;

const HEADER: &[u8] = b"QLIT\x01\0\0\0";
const HDR_HEADER: &[u8] = b"QLIT\x01\0\x01\0";

/// The luxel that an HDR colour of 1 stands for.
const HDR_ONE: f32 = 128.0;

/// Reads the colours of a level that has `luxels` of them. It can do without, so `Err` is a warning.
pub(crate) fn read(bytes: &[u8], luxels: usize) -> Result<Vec<[u8; 3]>, Diagnostic> {
    let fault = match (bytes.strip_prefix(HEADER), bytes.strip_prefix(HDR_HEADER)) {
        (Some(colors), _) if colors.len() == 3 * luxels => {
            return Ok(colors.as_chunks().0.to_vec());
        }
        (_, Some(colors)) if colors.len() == 4 * luxels => return Ok(from_hdr(colors)),
        (None, None) => "it is not a .lit file of version 1",
        _ => "it was made for another build of the level",
    };
    Err(Diagnostic::warning("bad-lit", format!("the coloured light is left out: {fault}")))
}

pub(crate) fn write(luxels: &[[u8; 3]]) -> Vec<u8> {
    [HEADER, luxels.as_flattened()].concat()
}

pub(crate) fn write_hdr(luxels: &[u32]) -> Vec<u8> {
    HDR_HEADER.iter().copied().chain(luxels.iter().flat_map(|it| it.to_le_bytes())).collect()
}

/// Whether Quake 1's own grey light would lose anything.
pub(crate) fn has_color(luxels: &[[u8; 3]]) -> bool {
    luxels.iter().any(|[red, green, blue]| red != green || red != blue)
}

/// `light`, on the scale of a luxel, as `E5BGR9`: three times nine bits, and an exponent for all.
pub fn to_hdr(light: Vec3) -> u32 {
    let light = (light / HDR_ONE).max(Vec3::ZERO).min(Vec3::splat(65408.0));
    let scaled = |exponent: u32| (light * (24.0 - exponent as f32).exp2()).round().as_uvec3();
    let least = (light.max_element().log2().floor() + 16.0) as u32;
    let exponent = least + u32::from(scaled(least).max_element() > 511);
    let color = scaled(exponent);
    exponent << 27 | color.z << 18 | color.y << 9 | color.x
}

/// Luxels from `E5BGR9`. One that is too bright keeps its hue.
pub(crate) fn from_hdr(bytes: &[u8]) -> Vec<[u8; 3]> {
    let luxel = |word: &[u8; 4]| {
        let word = u32::from_le_bytes(*word);
        let color = Vec3::from([0, 9, 18].map(|shift| (word >> shift & 511) as f32));
        let light = color * ((word >> 27) as f32 - 24.0).exp2() * HDR_ONE;
        (light * (255.0 / light.max_element().max(255.0)) + 0.5).to_array().map(|it| it as u8)
    };
    bytes.as_chunks().0.iter().map(luxel).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hdr_is_opengls_shared_exponent_format() {
        // By EXT_texture_shared_exponent, 1.0 is 256 with an exponent of 16.
        assert_eq!(to_hdr(Vec3::new(128.0, 64.0, 0.0)), 16 << 27 | 128 << 9 | 256);
        assert_eq!(to_hdr(Vec3::ZERO), 0);
        assert_eq!(from_hdr(&to_hdr(Vec3::new(1020.0, 510.0, 4.0)).to_le_bytes()), [[255, 128, 1]]);
    }
}
