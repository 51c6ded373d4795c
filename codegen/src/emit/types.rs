//! Has typify write the types, from a shape-only copy of the schemas.
//!
//! Given whole schemas, typify drops some rules, adds others and panics on a few. It also confuses
//! an absent list with an empty one, and two properties that share a Rust name. So in the copy
//! every field is required and numbered, and `refine` gives it back its name and presence.

use serde_json::{Map, Value, json};
use syn::parse::{ParseStream, Parser};
use typify::{TypeSpace, TypeSpaceSettings};

use super::refine::{Fields, Refiner};
use super::shape::{Definition, Field, Shape, Shapes};

/// Gives `emit` one item at a time: the syntax tree of a thousand tools would take 200 MB.
pub(super) fn items(shapes: &Shapes, mut emit: impl FnMut(syn::Item)) {
    let mut fields = Fields::default();
    let definitions: Map<_, _> = shapes
        .definitions
        .iter()
        .map(|(name, (definition, _))| (name.clone(), schema_of(name, definition, &mut fields)))
        .collect();

    let mut settings = TypeSpaceSettings::default();
    settings.with_map_type("::std::collections::BTreeMap");
    let mut space = TypeSpace::new(&settings);
    let root = serde_json::from_value(json!({ "definitions": definitions }));
    space.add_root_schema(root.expect("shapes are schemas")).expect("typify takes every shape");
    let mut refiner = Refiner::new(shapes, &fields);
    let refine_each = |written: ParseStream| {
        while !written.is_empty() {
            refiner.refine(written.parse()?).into_iter().for_each(&mut emit);
        }
        Ok(())
    };
    refine_each.parse2(space.to_stream()).expect("typify writes Rust");
}

fn schema_of<'a>(name: &str, definition: &'a Definition, fields: &mut Fields<'a>) -> Value {
    let mut object = |own: &'a [Field], tag: Option<(&str, &str)>| {
        let numbered = fields.number(name, own).into_iter().zip(own);
        let tag =
            tag.map(|(tag, value)| (tag.to_owned(), json!({ "type": "string", "enum": [value] })));
        let properties: Map<_, _> =
            numbered.map(|(key, field)| (key, schema_of_shape(&field.shape))).chain(tag).collect();
        let required: Vec<_> = properties.keys().collect();
        json!({
            "type": "object",
            "required": required,
            "properties": properties,
            "additionalProperties": false,
        })
    };
    match definition {
        Definition::Struct(own) => object(own, None),
        Definition::Words(words) => json!({ "type": "string", "enum": words }),
        Definition::Tagged { tag, variants } => {
            let branches = variants.iter().map(|(value, own)| object(own, Some((tag, value))));
            json!({ "oneOf": Value::from_iter(branches) })
        }
        Definition::Alias(shape) => schema_of_shape(shape),
    }
}

fn schema_of_shape(shape: &Shape) -> Value {
    match shape {
        Shape::Any => json!({}),
        Shape::Scalar(kind) => json!({ "type": kind }),
        Shape::Nullable(inner) => json!({ "oneOf": [schema_of_shape(inner), { "type": "null" }] }),
        Shape::List(item) => json!({ "type": "array", "items": schema_of_shape(item) }),
        Shape::Map(value) => {
            json!({ "type": "object", "additionalProperties": schema_of_shape(value) })
        }
        Shape::Named(name) => json!({ "$ref": format!("#/definitions/{name}") }),
    }
}
