//! Markdown tables.

/// Prints a table whose first column is a name, and whose others are figures.
pub fn print(title: &str, heads: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("\n### {title}\n\n| {} |", heads.join(" | "));
    println!("| --- |{}", " ---: |".repeat(heads.len() - 1));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}
