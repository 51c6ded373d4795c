//! Fills a type straight from a JSON object, one key at a time.
//!
//! Google wraps most values in objects that mean nothing to us. Derived types would need a struct
//! and a conversion for each wrapper, and a copy of serde's code for each struct, at a cost in the
//! guest's size and fuel. Here a wrapper is one more [`Next::merge`] into the same value, and one
//! visitor serves every type.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// A string that borrows from the reply unless it had escapes.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&Text<'_>> for String {
    fn from(text: &Text) -> Self {
        Self::from(&**text)
    }
}

pub(crate) trait Fields<'a> {
    /// Takes or skips the value of `key`.
    fn field(&mut self, key: Text<'a>, value: &mut dyn Next<'a>);
}

/// Writes [`Fields`] for a type as `key => what to do`. Any other key is skipped.
macro_rules! fields {
    ($type:ty, |$this:ident, $value:ident| { $($key:pat => $action:expr,)* }) => {
        impl<'a> Fields<'a> for $type {
            fn field(&mut self, key: Text<'a>, $value: &mut dyn Next<'a>) {
                let $this = self;
                match &*key {
                    $($key => $action,)*
                    _ => $value.skip(),
                }
            }
        }
    };
}
pub(crate) use fields;

/// Reads a whole text, which is one object.
pub(crate) fn parse<'a>(json: &'a str, target: &mut dyn Fields<'a>) -> serde_json::Result<()> {
    let mut reader = serde_json::Deserializer::from_str(json);
    Object(target).deserialize(&mut reader)?;
    reader.end()
}

/// The value after a key, to be read in exactly one of these ways. If it is something else, the
/// result is a default, and the whole parse fails as soon as [`Fields::field`] returns.
pub(crate) trait Next<'a> {
    fn skip(&mut self);
    fn text(&mut self) -> Text<'a>;
    fn texts(&mut self) -> Vec<Text<'a>>;
    fn flag(&mut self) -> bool;
    fn count(&mut self) -> u32;
    fn number(&mut self) -> f64;
    fn json(&mut self) -> serde_json::Value;
    /// Reads an object into `target`.
    fn merge(&mut self, target: &mut dyn Fields<'a>);
    /// Reads an array of objects onto the end of `items`.
    fn append(&mut self, items: &mut dyn Items<'a>);
}

impl<'a> dyn Next<'a> + '_ {
    pub(crate) fn read<T: Fields<'a> + Default>(&mut self) -> T {
        let mut object = T::default();
        self.merge(&mut object);
        object
    }

    pub(crate) fn string(&mut self) -> String {
        String::from(&self.text())
    }
}

pub(crate) trait Items<'a> {
    fn add(&mut self) -> &mut dyn Fields<'a>;
    fn finish(&mut self);
}

impl<'a, T: Fields<'a> + Default> Items<'a> for Vec<T> {
    fn add(&mut self) -> &mut dyn Fields<'a> {
        self.push_mut(T::default())
    }

    /// Most arrays are short, and a guest's memory has no room for their slack.
    fn finish(&mut self) {
        self.shrink_to_fit();
    }
}

struct Entries<'a, M: MapAccess<'a>> {
    map: M,
    error: Option<M::Error>,
}

impl<'a, M: MapAccess<'a>> Entries<'a, M> {
    fn take<S: DeserializeSeed<'a, Value: Default>>(&mut self, seed: S) -> S::Value {
        self.map.next_value_seed(seed).unwrap_or_else(|error| {
            self.error = Some(error);
            Default::default()
        })
    }
}

impl<'a, M: MapAccess<'a>> Next<'a> for Entries<'a, M> {
    fn skip(&mut self) {
        self.take(PhantomData::<IgnoredAny>);
    }

    fn text(&mut self) -> Text<'a> {
        self.take(PhantomData)
    }

    fn texts(&mut self) -> Vec<Text<'a>> {
        self.take(PhantomData)
    }

    fn flag(&mut self) -> bool {
        self.take(PhantomData)
    }

    fn count(&mut self) -> u32 {
        self.take(PhantomData)
    }

    fn number(&mut self) -> f64 {
        self.take(PhantomData)
    }

    fn json(&mut self) -> serde_json::Value {
        self.take(PhantomData)
    }

    fn merge(&mut self, target: &mut dyn Fields<'a>) {
        self.take(Object(target));
    }

    fn append(&mut self, items: &mut dyn Items<'a>) {
        self.take(Array(items));
    }
}

struct Object<'t, 'a>(&'t mut dyn Fields<'a>);

impl<'a> DeserializeSeed<'a> for Object<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for Object<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, map: M) -> Result<(), M::Error> {
        let mut entries = Entries { map, error: None };
        while let Some(key) = entries.map.next_key()? {
            self.0.field(key, &mut entries);
            if let Some(error) = entries.error {
                return Err(error);
            }
        }
        Ok(())
    }
}

struct Array<'t, 'a>(&'t mut dyn Items<'a>);

impl<'a> DeserializeSeed<'a> for Array<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_seq(self)
    }
}

impl<'a> Visitor<'a> for Array<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut array: S) -> Result<(), S::Error> {
        while array.next_element_seed(Item(self.0))?.is_some() {}
        self.0.finish();
        Ok(())
    }
}

/// The next object of an array, which is added only once it is known to be there.
struct Item<'t, 'a>(&'t mut dyn Items<'a>);

impl<'a> DeserializeSeed<'a> for Item<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        Object(self.0.add()).deserialize(json)
    }
}
