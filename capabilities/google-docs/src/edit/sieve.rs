//! Which of many strings a text contains, in one pass over it.
//!
//! A hundred searches through a long document would cost a guest all its fuel, and a general
//! multi-pattern library a good part of its size.

/// How many leading bytes of a string pick its bucket.
const KEY: usize = 4;
const BUCKET_BITS: u32 = 12;

pub struct Sieve<'a> {
    strings: Vec<&'a str>,
    /// For each bucket, the number of its last string plus 1, or 0.
    last: Box<[u8; 1 << BUCKET_BITS]>,
    /// For each string, the same for the one before it in its bucket.
    earlier: Vec<u8>,
}

fn bucket(key: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b1) >> (32 - BUCKET_BITS)) as usize
}

impl<'a> Sieve<'a> {
    /// Takes at most 128 strings; the tools' schemas allow 100.
    pub fn new(strings: Vec<&'a str>) -> Self {
        assert!(strings.len() <= u128::BITS as usize);
        let mut last = Box::new([0; 1 << BUCKET_BITS]);
        let link = |(number, string): (u8, &&str)| match string.as_bytes().first_chunk::<KEY>() {
            Some(key) => std::mem::replace(&mut last[bucket(u32::from_be_bytes(*key))], number),
            None => 0,
        };
        let earlier = (1..).zip(&strings).map(link).collect();
        Self { strings, last, earlier }
    }

    /// Bit `n` is set if `text` contains string `n`.
    pub fn scan(&self, text: &str) -> u128 {
        let mut found = 0;
        for (number, string) in self.strings.iter().enumerate() {
            if string.len() < KEY && text.contains(string) {
                found |= 1 << number;
            }
        }
        let (bytes, mut key) = (text.as_bytes(), 0);
        for (offset, byte) in bytes.iter().enumerate() {
            key = key << 8 | u32::from(*byte);
            let mut next = self.last[bucket(key)];
            while let Some(number) = usize::from(next).checked_sub(1) {
                let rest = &bytes[(offset + 1).saturating_sub(KEY)..];
                if rest.starts_with(self.strings[number].as_bytes()) {
                    found |= 1 << number;
                }
                next = self.earlier[number];
            }
        }
        found
    }
}
