//! C's conversions of numbers, on which maps, saves and games rely.

use glam::Vec3;

/// A cast to `int` on x86, where what does not fit becomes the top bit: games use it as a flag.
#[inline]
pub(crate) fn int(value: f32) -> i32 {
    if value.abs() < 2_147_483_648.0 { value as i32 } else { i32::MIN }
}

/// The number that `text` starts with, or 0, as `atof` has it: `10s` is 10.
pub(crate) fn leading_number(text: &[u8]) -> f64 {
    /// No number needs more, and it bounds the search for the longest.
    const LONGEST: usize = 64;
    let text = text.trim_ascii_start();
    let in_number = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
    let len = text.iter().take(LONGEST).take_while(in_number).count();
    (1..=len).rev().find_map(|len| str::from_utf8(&text[..len]).ok()?.parse().ok()).unwrap_or(0.0)
}

/// Three numbers with one space between. As in Quake, a second space stands for a 0.
pub(crate) fn leading_vector(text: &[u8]) -> Vec3 {
    let mut numbers = text.split(|&byte| byte == b' ').map(|word| leading_number(word) as f32);
    Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_end_where_c_ends_them() {
        for (text, number) in [
            (" 10s", 10.0),
            ("-.5", -0.5),
            ("1e2e", 100.0),
            ("3-4", 3.0),
            ("1.2.3", 1.2),
            ("x", 0.0),
        ] {
            assert_eq!(leading_number(text.as_bytes()), number, "{text}");
        }
        assert_eq!(leading_vector(b"1 2"), Vec3::new(1.0, 2.0, 0.0));
    }
}
