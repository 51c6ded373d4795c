use capsmith::http::Request;
use capsmith::{Failure, Http, capability};

use crate::{{{Tool}}Input, {{Tool}}Output};

const ITEMS: &str = "https://{{host}}/items";

#[capability]
fn {{function}}(input: {{Tool}}Input, http: Http) -> Result<{{Tool}}Output, Failure> {
    let request = Request::get(ITEMS).segment(&input.id)?;
    let item = http.send(request)?.success()?.json()?;
    Ok({{Tool}}Output { item })
}
