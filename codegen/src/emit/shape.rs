//! Reduces schemas to their shapes: the Rust types that can hold every valid value whole.
//!
//! A shape may admit more than its schema does, never less. The validator has the last word.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::keywords::{
    constant, description, distinct, has_properties, is_closed, is_named_type, types, words,
};
use super::names::{TAKEN_TYPES, pascal};
use crate::json_text::{child_pointer, steps};
use crate::schema::{broken_defaults, has_inner_id, local_pointer};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Shape {
    Any,
    /// `string`, `integer`, `number` or `boolean`.
    Scalar(String),
    Nullable(Box<Shape>),
    List(Box<Shape>),
    Map(Box<Shape>),
    Named(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Definition {
    Struct(Vec<Field>),
    Words(Vec<String>),
    /// Objects told apart by the value of the property `tag`.
    Tagged {
        tag: String,
        variants: Vec<(String, Vec<Field>)>,
    },
    Alias(Shape),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Field {
    pub property: String,
    pub description: String,
    pub shape: Shape,
    pub presence: Presence,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Presence {
    Required,
    Optional,
    Default(Value),
    /// Not one property, but all those that the schema allows without naming them.
    Rest,
}

/// The named types of one package.
pub(super) struct Shapes {
    /// Each with its description.
    pub definitions: BTreeMap<String, (Definition, String)>,
    reserved: HashSet<String>,
}

impl Shapes {
    pub fn new(reserved: impl Iterator<Item = String>) -> Self {
        let reserved = reserved.chain(TAKEN_TYPES.iter().map(|name| name.to_string())).collect();
        Self { definitions: BTreeMap::new(), reserved }
    }

    /// Defines the type `name`, which must be reserved, for a whole schema.
    pub fn add(&mut self, name: &str, schema: &Value, is_object: bool) {
        let mut reducer = Reducer {
            root: schema,
            follows_references: !has_inner_id(schema),
            broken_defaults: broken_defaults(schema),
            shapes: self,
            open: HashMap::from([(String::new(), None)]),
            finished: HashMap::new(),
        };
        let definition = if (is_object || schema["type"] == "object")
            && schema.get("$ref").is_none()
        {
            reducer.open.insert(String::new(), Some(name.to_owned()));
            reducer.tagged("", name).unwrap_or_else(|| Definition::Struct(reducer.fields("", name)))
        } else {
            Definition::Alias(reducer.unnamed("", name))
        };
        self.definitions.insert(name.to_owned(), (definition, description(schema)));
    }

    /// `wanted`, or the first numbered name that is free or already means `definition`.
    fn name_for(&self, wanted: &str, definition: Option<&Definition>) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let fits = |name: &String| {
            let known = self.definitions.get(name).map(|(known, _)| known);
            known.is_some() && known == definition
                || known.is_none() && !self.reserved.contains(name)
        };
        [wanted.to_owned()].into_iter().chain(numbered).find(fits).expect("numbers never run out")
    }
}

struct Reducer<'a> {
    root: &'a Value,
    follows_references: bool,
    broken_defaults: Vec<String>,
    shapes: &'a mut Shapes,
    /// The schemas being reduced, by pointer, with a name once one turns out to contain itself.
    open: HashMap<String, Option<String>>,
    finished: HashMap<String, Shape>,
}

impl<'a> Reducer<'a> {
    fn at(&self, pointer: &str) -> &'a Value {
        self.root.pointer(pointer).unwrap_or(&Value::Null)
    }

    /// The shape of the schema at `pointer`. Unless it has a name of its own, it takes `hint`.
    fn shape(&mut self, pointer: &str, hint: &str) -> Shape {
        if let Some(shape) = self.finished.get(pointer) {
            return shape.clone();
        }
        let schema = self.at(pointer);
        let is_definition = pointer.starts_with("/$defs/") || pointer.starts_with("/definitions/");
        let key = steps(pointer).nth(1).filter(|_| is_definition && steps(pointer).count() == 2);
        let own_name = key.as_deref().or(schema["title"].as_str()).and_then(pascal);
        let wanted = own_name.as_deref().unwrap_or(hint);
        if let Some(name) = self.open.get_mut(pointer) {
            if name.is_none() && (pointer.is_empty() || !is_named_type(schema)) {
                return Shape::Any;
            }
            let name = name.get_or_insert_with(|| self.shapes.name_for(wanted, None)).clone();
            self.shapes.reserved.insert(name.clone());
            return Shape::Named(name);
        }
        self.open.insert(pointer.to_owned(), None);
        let shape = self.unnamed(pointer, wanted);
        self.open.remove(pointer);
        self.finished.insert(pointer.to_owned(), shape.clone());
        shape
    }

    fn unnamed(&mut self, pointer: &str, name: &str) -> Shape {
        let schema = self.at(pointer);
        if let Some(reference) = schema["$ref"].as_str() {
            let target = local_pointer(reference).filter(|_| self.follows_references);
            return target.map_or(Shape::Any, |target| self.shape(&target, name));
        }
        let mut types = types(schema);
        let nullable = types.contains(&"null");
        types.retain(|kind| *kind != "null");
        let shape = match types[..] {
            [] if !nullable => return self.combination(pointer, name),
            ["string"] => match words(schema) {
                Some(words) => self.define(pointer, name, Definition::Words(words)),
                None => Shape::Scalar("string".to_owned()),
            },
            [kind @ ("integer" | "number" | "boolean")] => Shape::Scalar(kind.to_owned()),
            ["array"] if schema["items"].is_object() && schema.get("prefixItems").is_none() => {
                Shape::List(self.shape(&format!("{pointer}/items"), &format!("{name}Item")).into())
            }
            ["array"] => Shape::List(Shape::Any.into()),
            ["object"] => self.object(pointer, name),
            _ => return Shape::Any,
        };
        if nullable { Shape::Nullable(shape.into()) } else { shape }
    }

    /// A schema with no type of its own.
    fn combination(&mut self, pointer: &str, name: &str) -> Shape {
        if let Some(tagged) = self.tagged(pointer, name) {
            return self.define(pointer, name, tagged);
        }
        let is_null = |branch: &Value| branch["type"] == "null" && branch.get("$ref").is_none();
        for keyword in ["allOf", "anyOf", "oneOf"] {
            let (at, nullable) = match self.at(pointer)[keyword].as_array().map(Vec::as_slice) {
                Some([_]) => (0, false),
                Some([_, second]) if is_null(second) => (0, true),
                Some([first, _]) if is_null(first) => (1, true),
                _ => continue,
            };
            return match self.shape(&format!("{pointer}/{keyword}/{at}"), name) {
                shape @ (Shape::Any | Shape::Nullable(_)) => shape,
                shape if nullable => Shape::Nullable(shape.into()),
                shape => shape,
            };
        }
        Shape::Any
    }

    fn object(&mut self, pointer: &str, name: &str) -> Shape {
        let schema = self.at(pointer);
        if let Some(tagged) = self.tagged(pointer, name) {
            self.define(pointer, name, tagged)
        } else if has_properties(schema) || is_closed(schema) {
            let fields = self.fields(pointer, name);
            self.define(pointer, name, Definition::Struct(fields))
        } else {
            self.rest(pointer, name)
        }
    }

    /// The map that holds an object's unnamed properties.
    fn rest(&mut self, pointer: &str, name: &str) -> Shape {
        if self.at(pointer).get("patternProperties").is_some() {
            return Shape::Map(Shape::Any.into());
        }
        let values = format!("{pointer}/additionalProperties");
        Shape::Map(self.shape(&values, &format!("{name}Value")).into())
    }

    /// The required properties in the schema's order, then the others.
    fn fields(&mut self, pointer: &str, name: &str) -> Vec<Field> {
        let schema = self.at(pointer);
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let rank = |property: &str| required.iter().position(|name| name == property);
        let mut fields = Vec::new();
        for (property, inner) in schema["properties"].as_object().into_iter().flatten() {
            let at = child_pointer(&format!("{pointer}/properties"), property);
            let hint = pascal(&format!("{name} {property}")).expect("it starts with a name");
            let shape = self.shape(&at, &hint);
            let presence = match inner.get("default") {
                _ if rank(property).is_some() => Presence::Required,
                Some(value) if !self.broken_defaults.contains(&at) => {
                    Presence::Default(value.clone())
                }
                _ => Presence::Optional,
            };
            let referred = inner["$ref"].as_str().and_then(local_pointer).map(|to| self.at(&to));
            let described =
                referred.filter(|_| inner.get("description").is_none()).unwrap_or(inner);
            let (property, description) = (property.clone(), description(described));
            fields.push(Field { property, description, shape, presence });
        }
        fields.sort_by_key(|field| rank(&field.property).unwrap_or(usize::MAX));
        if !is_closed(schema) {
            fields.push(Field {
                property: "extra".to_owned(),
                description: "The properties that the schema does not name.".to_owned(),
                shape: self.rest(pointer, name),
                presence: Presence::Rest,
            });
        }
        fields
    }

    /// A `oneOf` of closed objects that each require their own constant in one property.
    fn tagged(&mut self, pointer: &str, name: &str) -> Option<Definition> {
        let schema = self.at(pointer);
        let branches = schema["oneOf"].as_array().filter(|all| all.len() > 1)?;
        let branches: Vec<_> = (0..branches.len())
            .map(|at| match branches[at]["$ref"].as_str() {
                Some(reference) => local_pointer(reference).filter(|_| self.follows_references),
                None => Some(format!("{pointer}/oneOf/{at}")),
            })
            .collect::<Option<_>>()?;
        let tags = |tag: &String| {
            let values = branches.iter().map(|branch| constant(self.at(branch), tag));
            Some((tag.clone(), distinct(values.collect::<Option<_>>()?)?))
        };
        let (tag, values) =
            self.at(&branches[0])["properties"].as_object()?.keys().find_map(tags)?;
        let variants = values.into_iter().zip(&branches).map(|(value, branch)| {
            let hint = pascal(&format!("{name} {value}")).expect("it starts with a name");
            // Reducing the tag itself would leave an unused type behind.
            self.finished.insert(child_pointer(&format!("{branch}/properties"), &tag), Shape::Any);
            let mut fields = self.fields(branch, &hint);
            fields.retain(|field| field.property != tag);
            (value, fields)
        });
        Some(Definition::Tagged { variants: variants.collect(), tag })
    }

    fn define(&mut self, pointer: &str, wanted: &str, definition: Definition) -> Shape {
        let promised = self.open.get(pointer).cloned().flatten();
        let name = promised.unwrap_or_else(|| self.shapes.name_for(wanted, Some(&definition)));
        let described = (definition, description(self.at(pointer)));
        self.shapes.definitions.entry(name.clone()).or_insert(described);
        Shape::Named(name)
    }
}
