//! Sign-ins and grants at rest.
//!
//! Each account has one file that only the user can read. It holds the grants, and either the
//! secrets or a note that the keyring has them. So the keyring is asked only when it has an
//! answer, and only once for each change of the file.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use std::{fmt, mem};

use capsmith::Failure;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::grant::Granted;
use super::oauth::Session;
use crate::environment::{Environment, HOME};
use crate::secret::Secret;
use crate::{lock, redact};

const FORMAT: u32 = 1;

/// Where a sign-in was stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kept {
    Keyring,
    File(PathBuf),
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyring => f.write_str("the system keyring"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// Whose secrets: the name of a file, and of a keyring entry.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Account(String);

impl Account {
    pub fn of_package(id: &str) -> Self {
        const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
        Self(utf8_percent_encode(id, UNSAFE).to_string())
    }

    /// No package's name has an `@`, so no bundle can pass for one.
    pub fn of_bundle(id: &str, identity: &str) -> Self {
        let digest = redact::hex(&Sha256::digest(identity)[..16]);
        Self(format!("{}@{digest}", Self::of_package(id).0))
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets {
    /// Pasted values, by handle.
    pub keys: BTreeMap<String, Secret>,
    /// OAuth sign-ins, by vendor.
    pub sessions: BTreeMap<String, Session>,
}

impl Secrets {
    pub fn session(&mut self, handle: &str) -> Option<&mut Session> {
        self.sessions.values_mut().find(|session| session.handles.contains(handle))
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Contents {
    pub grants: Vec<Granted>,
    pub secrets: Secrets,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize, Deserialize)]
struct Record {
    saved: SystemTime,
    grants: Vec<Granted>,
    secrets: Place,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    Keyring,
    Here(Secrets),
}

type Keyring = fn(&str) -> keyring::Result<keyring::Entry>;

pub struct Store {
    folder: Option<PathBuf>,
    keyring: Option<Keyring>,
    from_keyring: Mutex<HashMap<Account, (SystemTime, Secrets)>>,
}

impl Store {
    pub fn new(environment: &Environment) -> Self {
        let system: Keyring = |account| keyring::Entry::new("capsmith", account);
        let (folder, keyring) = match environment.get(HOME) {
            Some(folder) => (Some(folder.into()), None),
            None if environment.isolated => (None, None),
            None => (dirs::data_local_dir().map(|data| data.join("capsmith")), Some(system)),
        };
        Self { folder, keyring, from_keyring: Mutex::default() }
    }

    pub fn grants(&self, account: &Account) -> Result<Vec<Granted>, Failure> {
        Ok(self.record(account)?.map(|record| record.grants).unwrap_or_default())
    }

    pub fn secrets(&self, account: &Account) -> Result<Secrets, Failure> {
        Ok(self.load(account)?.0.secrets)
    }

    /// Changes an account while no other thread or process can.
    pub fn update<T>(
        &self,
        account: &Account,
        change: impl FnOnce(&mut Contents) -> Result<T, Failure>,
    ) -> Result<(T, Kept), Failure> {
        let path = self.path(account).ok_or_else(|| {
            Failure::operation("store_failed", format!("there is no home folder: set {HOME}"))
        })?;
        let _lock = exclusive(&path).map_err(|error| failed(path.display(), error))?;
        let (before, mut in_keyring) = self.load(account)?;
        let mut contents = before.clone();
        let value = change(&mut contents)?;
        if contents != before {
            let Contents { grants, secrets } = contents;
            let was_in_keyring =
                mem::replace(&mut in_keyring, self.give_to_keyring(account, &secrets));
            let secrets = if in_keyring { Place::Keyring } else { Place::Here(secrets) };
            let record = Record { saved: SystemTime::now(), grants, secrets };
            replace(&path, &encode(&record)).map_err(|error| failed(path.display(), error))?;
            if was_in_keyring && !in_keyring {
                _ = self.entry(account).and_then(|entry| entry.delete_credential());
            }
        }
        Ok((value, if in_keyring { Kept::Keyring } else { Kept::File(path) }))
    }

    /// Removes an account, however damaged, and says whether there was one.
    pub fn erase(&self, account: &Account) -> Result<bool, Failure> {
        let Some(path) = self.path(account).filter(|path| path.exists()) else { return Ok(false) };
        let _lock = exclusive(&path).map_err(|error| failed(path.display(), error))?;
        let deleted = self.entry(account).and_then(|entry| entry.delete_credential());
        if let (Err(error), Ok(Some(Record { secrets: Place::Keyring, .. }))) =
            (deleted, self.record(account))
            && !matches!(error, keyring::Error::NoEntry)
        {
            return Err(keyring_failed(&error));
        }
        fs::remove_file(&path).map_err(|error| failed(path.display(), error))?;
        Ok(true)
    }

    fn path(&self, Account(name): &Account) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("accounts").join(format!("{name}.json")))
    }

    fn record(&self, account: &Account) -> Result<Option<Record>, Failure> {
        let Some(path) = self.path(account) else { return Ok(None) };
        match fs::read(&path) {
            Ok(bytes) => decode(&bytes).map(Some).map_err(|why| failed(path.display(), why)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed(path.display(), error)),
        }
    }

    /// The account's contents, and whether its secrets are in the keyring.
    fn load(&self, account: &Account) -> Result<(Contents, bool), Failure> {
        Ok(match self.record(account)? {
            None => (Contents::default(), false),
            Some(Record { grants, secrets: Place::Here(secrets), .. }) => {
                (Contents { grants, secrets }, false)
            }
            Some(Record { grants, secrets: Place::Keyring, saved }) => {
                (Contents { grants, secrets: self.take_from_keyring(account, saved)? }, true)
            }
        })
    }

    fn entry(&self, Account(name): &Account) -> keyring::Result<keyring::Entry> {
        self.keyring.ok_or(keyring::Error::NoDefaultStore)?(name)
    }

    fn take_from_keyring(&self, account: &Account, saved: SystemTime) -> Result<Secrets, Failure> {
        let mut cache = lock(&self.from_keyring);
        if let Some((_, secrets)) = cache.get(account).filter(|(read, _)| *read == saved) {
            return Ok(secrets.clone());
        }
        let secrets: Secrets = match self.entry(account).and_then(|entry| entry.get_secret()) {
            Ok(bytes) => decode(&bytes).map_err(|why| failed("the keyring's entry", why))?,
            Err(keyring::Error::NoEntry) => Secrets::default(),
            Err(error) => return Err(keyring_failed(&error)),
        };
        cache.insert(account.clone(), (saved, secrets.clone()));
        Ok(secrets)
    }

    fn give_to_keyring(&self, account: &Account, secrets: &Secrets) -> bool {
        *secrets != Secrets::default()
            && (self.entry(account).and_then(|entry| entry.set_secret(&encode(secrets))))
                .inspect_err(|error| tracing::debug!("using a file, not the keyring: {error}"))
                .is_ok()
    }
}

fn encode(rest: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Versioned { version: FORMAT, rest }).expect("plain data is JSON")
}

/// Never passes on the parser's message, which may quote a secret.
fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let damaged = |_| "it is damaged; `logout` removes it".to_owned();
    match serde_json::from_slice::<Versioned<serde_json::Value>>(bytes).map_err(damaged)? {
        Versioned { version: FORMAT, rest } => serde_json::from_value(rest).map_err(damaged),
        Versioned { version, .. } => Err(format!("its format, {version}, needs a newer capsmith")),
    }
}

/// Takes the account's lock, which lasts until the returned file is dropped.
fn exclusive(path: &Path) -> io::Result<File> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(path.with_file_name(""))?;
    let file = File::create(path.with_extension("lock"))?;
    file.lock()?;
    Ok(file)
}

/// Writes a file whole or not at all. `tempfile` makes it readable by its owner alone.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

fn failed(what: impl fmt::Display, why: impl fmt::Display) -> Failure {
    Failure::operation("store_failed", format!("cannot use {what}: {why}"))
}

fn keyring_failed(error: &keyring::Error) -> Failure {
    let why = match error {
        keyring::Error::NoDefaultStore => "this session has none".to_owned(),
        other => other.to_string(),
    };
    let advice = format!("Unlock it, or set {HOME} to a folder and sign in again");
    failed("the system keyring, which holds the sign-in", format!("{why}. {advice}"))
}

#[cfg(test)]
mod tests;
