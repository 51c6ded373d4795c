//! Mistakes in a declaration, each with its place and what would work.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use miette::{Diagnostic, LabeledSpan, NamedSource, Severity, SourceCode};

/// A stretch of one file.
#[derive(Debug, Clone)]
pub struct Place {
    pub(crate) file: Arc<NamedSource<String>>,
    pub(crate) span: Range<usize>,
}

#[derive(Debug, Clone)]
struct Problem {
    severity: Severity,
    place: Place,
    message: String,
    help: String,
}

/// Every problem found in one run. It displays as a line each; miette shows the source too.
#[derive(Debug, Clone, Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub(crate) fn error(&mut self, at: Place, message: impl Into<String>, help: impl Into<String>) {
        self.add(Severity::Error, at, message.into(), help.into());
    }

    pub(crate) fn warn(&mut self, at: Place, message: impl Into<String>, help: impl Into<String>) {
        self.add(Severity::Warning, at, message.into(), help.into());
    }

    fn add(&mut self, severity: Severity, place: Place, message: String, help: String) {
        // A shared credential or schema is checked once for each tool that uses it.
        let repeated = self.0.iter().any(|known| {
            known.place.span == place.span
                && known.message == message
                && known.place.file.name() == place.file.name()
        });
        if !repeated {
            self.0.push(Problem { severity, place, message, help });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn errors(&self) -> usize {
        self.0.iter().filter(|problem| problem.severity == Severity::Error).count()
    }

    pub(crate) fn without_warnings(mut self) -> Self {
        self.0.retain(|problem| problem.severity == Severity::Error);
        self
    }

    /// Each problem by itself, for rendering one report after another.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Diagnostic> {
        self.0.iter().map(|problem| problem as &dyn Diagnostic)
    }
}

/// "did you mean", if one of `known` is close to `word`.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let distances = known.into_iter().map(|candidate| {
        (strsim::damerau_levenshtein(&word, &candidate.to_lowercase()), candidate)
    });
    distances.min().filter(|(distance, _)| *distance <= word.len() / 4).map(|(_, found)| found)
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, Problem { severity, place, message, help }) in self.0.iter().enumerate() {
            let line = 1 + place.file.inner()[..place.span.start].matches('\n').count();
            let gap = if at == 0 { "" } else { "\n" };
            let level = if *severity == Severity::Error { "error" } else { "warning" };
            write!(f, "{gap}{}:{line}: {level}: {message} ({help})", place.file.name())?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}

impl Diagnostic for Problems {
    fn severity(&self) -> Option<Severity> {
        Some(if self.errors() == 0 { Severity::Warning } else { Severity::Error })
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn Diagnostic> + 'a>> {
        Some(Box::new(self.iter()))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

impl Diagnostic for Problem {
    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(&self.help))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&*self.place.file)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::new_primary_with_span(None, self.place.span.clone());
        Some(Box::new([label].into_iter()))
    }
}
