//! Which of many strings a text contains, in one pass over it.
//!
//! A hundred searches through a long document would cost a guest all its fuel, and a general
//! multi-pattern library a good part of its size.

/// How many leading bytes of a string pick its bucket.
const KEY: usize = 4;
const BUCKET_BITS: u32 = 12;
/// Up to this many strings, a search for each is cheaper.
const FEW: usize = 4;

pub struct Sieve<'a> {
    strings: Vec<&'a str>,
    /// The numbers of the strings that get a search of their own.
    apart: Vec<usize>,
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
        let (mut apart, mut earlier) = (Vec::new(), vec![0; strings.len()]);
        let mut last = Box::new([0; 1 << BUCKET_BITS]);
        for (number, string) in strings.iter().enumerate() {
            match string.as_bytes().first_chunk::<KEY>().filter(|_| strings.len() > FEW) {
                Some(key) => {
                    let head = &mut last[bucket(u32::from_be_bytes(*key))];
                    earlier[number] = std::mem::replace(head, number as u8 + 1);
                }
                None => apart.push(number),
            }
        }
        Self { strings, apart, last, earlier }
    }

    /// Bit `n` is set if `text` contains string `n`.
    pub fn scan(&self, text: &str) -> u128 {
        let present = self.apart.iter().filter(|&&number| text.contains(self.strings[number]));
        let mut found = present.fold(0, |found, number| found | 1 << number);
        if self.apart.len() == self.strings.len() {
            return found;
        }
        let (bytes, mut key, mut end) = (text.as_bytes(), 0, 0);
        while end < bytes.len() {
            key = key << 8 | u32::from(bytes[end]);
            end += 1;
            let mut next = usize::from(self.last[bucket(key)]);
            while next > 0 {
                let (string, start) = (self.strings[next - 1].as_bytes(), end.saturating_sub(KEY));
                // The last byte settles most misses without a call to compare.
                if bytes.get(start + string.len() - 1) == string.last()
                    && bytes[start..].starts_with(string)
                {
                    found |= 1 << (next - 1);
                }
                next = usize::from(self.earlier[next - 1]);
            }
        }
        found
    }
}
