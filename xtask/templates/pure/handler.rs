use capsmith::{Failure, capability};

use crate::{{{Tool}}Input, {{Tool}}Output};

#[capability]
fn {{function}}(input: {{Tool}}Input) -> Result<{{Tool}}Output, Failure> {
    let greeting = format!("Hello, {}!", input.name);
    Ok({{Tool}}Output { greeting })
}
