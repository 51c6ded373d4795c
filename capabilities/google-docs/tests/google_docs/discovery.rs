//! Checks requests against Google's own description of the API.

use std::sync::LazyLock;

use google_docs_emulator::Logged;
use serde_json::{Value, json};

use crate::support::{corpus, read_json};

static API: LazyLock<Option<Value>> =
    LazyLock::new(|| corpus("google-docs/docs.v1.discovery.json").map(read_json));

pub fn check(request: &Logged) {
    let Some(api) = &*API else { return };
    if let Err(problem) = fits(api, request) {
        panic!("{} {}: {problem}", request.method, request.path);
    }
}

fn fits(api: &Value, request: &Logged) -> Result<(), String> {
    let name = match (&*request.method, request.path.strip_prefix("/v1/documents")) {
        ("POST", Some("")) => "create",
        ("POST", Some(rest)) if rest.ends_with(":batchUpdate") => "batchUpdate",
        ("GET", Some(_)) => "get",
        _ => return Err("no such method".to_owned()),
    };
    let method = &api["resources"]["documents"]["methods"][name];
    for (name, value) in request.query.split('&').filter_map(|pair| pair.split_once('=')) {
        method["parameters"].get(name).or(api["parameters"].get(name)).ok_or(name)?;
        if name == "fields" {
            mask_fits(api, &method["response"], value)?;
        }
    }
    method.get("request").map_or(Ok(()), |schema| value_fits(api, schema, &request.body))
}

fn resolve<'a>(api: &'a Value, schema: &'a Value) -> &'a Value {
    schema["$ref"].as_str().map_or(schema, |name| &api["schemas"][name])
}

fn value_fits(api: &Value, schema: &Value, value: &Value) -> Result<(), String> {
    let schema = resolve(api, schema);
    match (schema["type"].as_str().unwrap(), value) {
        ("object", Value::Object(fields)) => fields.iter().try_for_each(|(key, field)| {
            value_fits(api, schema["properties"].get(key).ok_or(key.as_str())?, field)?;
            // An update's mask names fields of the style that stands beside it.
            let Some(mask) = field.as_str().filter(|_| key == "fields") else { return Ok(()) };
            let style = fields.keys().find(|key| key.ends_with("Style")).ok_or("no style")?;
            mask_fits(api, &schema["properties"][style], mask)
        }),
        ("array", Value::Array(items)) => {
            items.iter().try_for_each(|item| value_fits(api, &schema["items"], item))
        }
        ("string", Value::String(_))
            if schema["enum"].as_array().is_none_or(|all| all.contains(value)) =>
        {
            Ok(())
        }
        ("integer", _) if value.as_i64().is_some_and(|n| i32::try_from(n).is_ok()) => Ok(()),
        ("number", Value::Number(_)) | ("boolean", Value::Bool(_)) => Ok(()),
        (wanted, _) => Err(format!("{value} is no valid {wanted}")),
    }
}

fn mask_fits(api: &Value, schema: &Value, mask: &str) -> Result<(), String> {
    let mut parents = vec![schema];
    for part in mask.split_inclusive([',', '(', ')']) {
        let name = part.trim_end_matches([',', '(', ')']);
        let field = resolve(api, parents[parents.len() - 1])["properties"].get(name);
        if !name.is_empty() && field.is_none() {
            return Err(name.to_owned());
        }
        if part.ends_with('(') {
            parents.extend(field.map(|field| field.get("items").unwrap_or(field)));
        } else if part.ends_with(')') {
            parents.pop();
        }
    }
    Ok(())
}

#[test]
fn the_check_can_fail() {
    let Some(api) = &*API else { return };
    let (request, document) = (json!({"$ref": "Request"}), json!({"$ref": "Document"}));
    assert!(value_fits(api, &request, &json!({"insertText": {"txt": "a"}})).is_err());
    assert!(
        value_fits(api, &request, &json!({"createParagraphBullets": {"bulletPreset": "X"}}))
            .is_err()
    );
    assert_eq!(
        mask_fits(api, &document, "tabs(tabProperties(title)),tabId"),
        Err("tabId".to_owned())
    );
}
