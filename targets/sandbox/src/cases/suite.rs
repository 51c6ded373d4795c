//! Loads a folder of case files, and checks them against the package before anything runs.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use capsmith::{Declaration, Failure};
use capsmith_cli::case::{Case, CaseFile};
use jsonschema::Validator;

use super::broken;
use super::script::Step;

/// A case, ready to run.
pub struct Test {
    /// Where the case is, and its name.
    pub title: String,
    pub case: Case,
    pub steps: Arc<[Step]>,
    pub output_schema: Option<Arc<Validator>>,
}

pub fn load(folder: &Path, declaration: &Declaration) -> Result<Vec<Test>, Failure> {
    let mut validators = HashMap::new();
    for tool in &declaration.tools {
        if let Some(schema) = &tool.output_schema {
            let validator = jsonschema::validator_for(schema).map_err(|error| {
                broken(format_args!("use the output schema of {}", tool.id), error)
            })?;
            validators.insert(&tool.name, Arc::new(validator));
        }
    }
    let mut tests = Vec::new();
    let unreadable = |error| invalid(format!("cannot read {}: {error}", folder.display()));
    for path in files(folder).map_err(unreadable)? {
        for (index, case) in CaseFile::read(&path)?.cases.into_iter().enumerate() {
            let name = case.name.as_ref().unwrap_or(&case.tool);
            let title = format!("{}, case {} ({name})", path.display(), index + 1);
            let steps = check(&case, declaration)
                .and_then(|()| case.http.iter().map(|it| Step::new(it, folder)).collect())
                .map_err(|problem| invalid(format!("{title}: {problem}")))?;
            let output_schema = validators.get(&case.tool).cloned();
            tests.push(Test { title, case, steps, output_schema });
        }
    }
    if tests.is_empty() {
        return Err(invalid(format!("{} holds no cases", folder.display())));
    }
    Ok(tests)
}

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> =
        folder.read_dir()?.map(|it| Ok(it?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    Ok(paths)
}

fn check(case: &Case, declaration: &Declaration) -> Result<(), String> {
    let Some(tool) = declaration.tool(&case.tool) else {
        return Err(format!("{} has no tool `{}`", declaration.id, case.tool));
    };
    let is_known = |handle: &&String| tool.credentials.iter().any(|it| it.handle == **handle);
    match case.missing_secrets.iter().find(|handle| !is_known(handle)) {
        Some(handle) => Err(format!("{} has no credential `{handle}`", tool.id)),
        None => Ok(()),
    }
}

fn invalid(message: String) -> Failure {
    Failure::input("invalid_case", message)
}
