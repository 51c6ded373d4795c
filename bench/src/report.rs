//! Markdown tables on stdout, and the figures that have a target.

use std::fmt::Display;

/// Starts a table. Its rows are printed as they are measured.
pub fn table(title: &str, columns: &[&str]) {
    println!("\n## {title}\n");
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(name: impl Display, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
}

/// Three significant digits, and a prefix from 10,000 up.
pub fn number(value: f64) -> String {
    match value {
        1e6.. => number(value / 1e6) + "M",
        1e4.. => number(value / 1e3) + "k",
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

pub fn millis(seconds: f64) -> String {
    number(seconds * 1e3)
}

pub fn micros(seconds: f64) -> String {
    number(seconds * 1e6)
}

#[derive(Default)]
pub struct Targets(Vec<(String, [String; 4])>);

impl Targets {
    pub fn at_most(&mut self, name: &str, value: f64, [must, aim]: [f64; 2]) {
        self.add(name, [value, must, aim], "≤", f64::le);
    }

    pub fn at_least(&mut self, name: &str, value: f64, [must, aim]: [f64; 2]) {
        self.add(name, [value, must, aim], "≥", f64::ge);
    }

    /// `growth` is how many times longer ten times the work took. Caches account for some of it.
    pub fn linear(&mut self, name: &str, growth: f64) {
        self.at_most(
            &format!("{name}: times the cost at ten times the size"),
            growth,
            [15.0, 11.0],
        );
    }

    fn add(&mut self, name: &str, figures: [f64; 3], sign: &str, meets: fn(&f64, &f64) -> bool) {
        let [value, must, aim] = figures;
        let verdict = match (meets(&value, &must), meets(&value, &aim)) {
            (_, true) => "aim met",
            (true, _) => "met",
            _ => "MISSED",
        };
        let bound = |limit| format!("{sign} {}", number(limit));
        self.0.push((name.to_owned(), [number(value), bound(must), bound(aim), verdict.into()]));
    }

    pub fn print(self) {
        if !self.0.is_empty() {
            table("Targets", &["Figure", "Measured", "Must reach", "Aim", "Verdict"]);
        }
        self.0.into_iter().for_each(|(name, cells)| row(name, cells));
    }
}
