//! Fills a type straight from a JSON object, one key at a time.
//!
//! Google wraps most values in objects that mean nothing to us. Derived types would need a struct
//! and a conversion for each wrapper, at a cost in the guest's size and fuel; here a wrapper is
//! one more [`merge`] into the same value.

use std::borrow::{Borrow, Cow};
use std::fmt;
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

impl Borrow<str> for Text<'_> {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&Text<'_>> for String {
    fn from(text: &Text) -> Self {
        Self::from(&**text)
    }
}

pub(crate) type Outcome<'a, M> = Result<(), <M as MapAccess<'a>>::Error>;

pub(crate) trait Fields<'a> {
    /// Takes the value of `key` from `map`, or [`skip`]s it.
    fn field<M: MapAccess<'a>>(&mut self, key: Text<'a>, map: &mut M) -> Outcome<'a, M>;
}

/// Writes [`Fields`] for a type as `key => what to do`. Any other key is skipped.
macro_rules! fields {
    ($type:ty, |$this:ident, $map:ident| { $($key:pat => $action:expr,)* }) => {
        impl<'a> Fields<'a> for $type {
            fn field<M: MapAccess<'a>>(&mut self, key: Text<'a>, $map: &mut M) -> Outcome<'a, M> {
                let $this = self;
                match &*key {
                    $($key => $action,)*
                    _ => skip($map)?,
                }
                Ok(())
            }
        }
    };
}

pub(crate) use fields;

/// Reads a whole text, which is one object.
pub(crate) fn parse<'a, T: Fields<'a> + Default>(json: &'a str) -> serde_json::Result<T> {
    let (mut value, mut reader) = (T::default(), serde_json::Deserializer::from_str(json));
    Merge(&mut value).deserialize(&mut reader)?;
    reader.end().map(|()| value)
}

pub(crate) fn read<'a, T: Fields<'a> + Default, M: MapAccess<'a>>(
    map: &mut M,
) -> Result<T, M::Error> {
    let mut value = T::default();
    merge(&mut value, map)?;
    Ok(value)
}

pub(crate) fn owned<'a, M: MapAccess<'a>>(map: &mut M) -> Result<String, M::Error> {
    Ok(String::from(&map.next_value::<Text>()?))
}

pub(crate) fn skip<'a, M: MapAccess<'a>>(map: &mut M) -> Outcome<'a, M> {
    map.next_value().map(|IgnoredAny| ())
}

/// Reads the next value, an object, into `target`.
pub(crate) fn merge<'a, M: MapAccess<'a>>(
    target: &mut impl Fields<'a>,
    map: &mut M,
) -> Outcome<'a, M> {
    map.next_value_seed(Merge(target))
}

/// Reads the next value, an array of objects, onto the end of `items`.
pub(crate) fn append<'a, M: MapAccess<'a>, T: Fields<'a> + Default>(
    items: &mut Vec<T>,
    map: &mut M,
) -> Outcome<'a, M> {
    map.next_value_seed(Append(items))
}

struct Merge<'t, T>(&'t mut T);

impl<'a, T: Fields<'a>> DeserializeSeed<'a> for Merge<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'a, T: Fields<'a>> Visitor<'a> for Merge<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Outcome<'a, M> {
        while let Some(key) = map.next_key()? {
            self.0.field(key, &mut map)?;
        }
        Ok(())
    }
}

struct Append<'t, T>(&'t mut Vec<T>);

impl<'a, T: Fields<'a> + Default> DeserializeSeed<'a> for Append<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_seq(self)
    }
}

impl<'a, T: Fields<'a> + Default> Visitor<'a> for Append<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut array: S) -> Result<(), S::Error> {
        loop {
            let mut item = T::default();
            if array.next_element_seed(Merge(&mut item))?.is_none() {
                // Most arrays are short, and a guest's memory has no room for their slack.
                self.0.shrink_to_fit();
                return Ok(());
            }
            self.0.push(item);
        }
    }
}
