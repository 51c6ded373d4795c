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

pub(super) type Outcome<'a, M> = Result<(), <M as MapAccess<'a>>::Error>;

pub(super) trait Fields<'a> {
    /// Takes the value of `key` from `map`, or [`skip`]s it.
    fn field<M: MapAccess<'a>>(&mut self, key: Text<'a>, map: &mut M) -> Outcome<'a, M>;
}

pub(super) fn skip<'a, M: MapAccess<'a>>(map: &mut M) -> Outcome<'a, M> {
    map.next_value().map(|IgnoredAny| ())
}

/// Reads the next value, an object, into `target`.
pub(super) fn merge<'a, M: MapAccess<'a>>(
    target: &mut impl Fields<'a>,
    map: &mut M,
) -> Outcome<'a, M> {
    map.next_value_seed(Merge(target))
}

/// Reads the next value, an array of objects, onto the end of `items`.
pub(super) fn append<'a, M: MapAccess<'a>, T: Fields<'a> + Default>(
    items: &mut Vec<T>,
    map: &mut M,
) -> Outcome<'a, M> {
    map.next_value_seed(Append(items))
}

pub(super) struct Merge<'t, T>(pub &'t mut T);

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
