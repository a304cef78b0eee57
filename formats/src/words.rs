//! Numbers as a sentence has them.

/// `1 warning`, `2 warnings`, `3 open leaves`.
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix("leaf") {
        _ if count == 1 => format!("1 {noun}"),
        Some(kind) => format!("{count} {kind}leaves"),
        None if noun.ends_with("sh") => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}
