//! What a run found.

use std::collections::BTreeMap;
use std::fmt;

#[derive(PartialEq)]
pub enum Verdict {
    Passed,
    /// The backend has no way to make this call.
    Skipped,
    Failed(String),
}

pub struct Report {
    pub titles: Vec<String>,
    /// For each backend, its name and a verdict for each title.
    pub verdicts: Vec<(String, Vec<Verdict>)>,
    /// The tools that have no case.
    pub untested: Vec<String>,
}

impl Report {
    pub fn passed(&self, every_tool: bool) -> bool {
        let mut verdicts = self.verdicts.iter().flat_map(|(_, verdicts)| verdicts);
        !verdicts.any(|verdict| matches!(verdict, Verdict::Failed(_)))
            && (self.untested.is_empty() || !every_tool)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, title) in self.titles.iter().enumerate() {
            // Backends that went wrong alike are told of once.
            let mut problems = BTreeMap::<&str, Vec<&str>>::new();
            for (backend, verdicts) in &self.verdicts {
                if let Verdict::Failed(problem) = &verdicts[index] {
                    problems.entry(problem).or_default().push(backend);
                }
            }
            for (problem, backends) in problems {
                writeln!(f, "FAILED {title}\n  on {}", backends.join(", "))?;
                writeln!(f, "  {}\n", problem.replace('\n', "\n    "))?;
            }
        }
        for (backend, verdicts) in &self.verdicts {
            let count = |wanted| verdicts.iter().filter(|verdict| **verdict == wanted).count();
            let (passed, skipped) = (count(Verdict::Passed), count(Verdict::Skipped));
            write!(f, "{backend}: {passed} passed, {} failed", verdicts.len() - passed - skipped)?;
            if skipped > 0 {
                write!(f, ", {skipped} that it cannot be asked")?;
            }
            writeln!(f)?;
        }
        if !self.untested.is_empty() {
            writeln!(f, "tools without a case: {}", self.untested.join(", "))?;
        }
        Ok(())
    }
}
