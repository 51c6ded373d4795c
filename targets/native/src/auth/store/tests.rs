//! The keyring's part, against `keyring`'s own in-memory store.

use std::sync::{Arc, LazyLock};

use keyring_core::api::CredentialStoreApi;
use keyring_core::mock;
use tempfile::TempDir;

use super::*;

static IN_MEMORY: LazyLock<Arc<mock::Store>> = LazyLock::new(|| mock::Store::new().unwrap());
const WORKING: Keyring = |name| Ok(keyring::Entry { inner: IN_MEMORY.build("test", name, None)? });
const ABSENT: Keyring = |_| Err(keyring::Error::NoDefaultStore);

fn store(folder: &TempDir, keyring: Keyring) -> Store {
    let folder = Some(folder.path().into());
    Store { folder, keyring: Some(keyring), from_keyring: Mutex::default() }
}

fn put(store: &Store, account: &Account, key: &str) -> Kept {
    let insert = |it: &mut Contents| Ok(it.secrets.keys.insert("k".into(), key.to_owned().into()));
    store.update(account, insert).unwrap().1
}

fn get(store: &Store, account: &Account) -> String {
    store.secrets(account).unwrap().keys["k"].expose().to_owned()
}

#[test]
fn secrets_live_in_the_keyring_until_erased() {
    let (folder, account) = (TempDir::new().unwrap(), Account::of_package("kept"));
    let (one, other) = (store(&folder, WORKING), store(&folder, WORKING));
    assert_eq!(put(&one, &account, "first-key"), Kept::Keyring);
    assert!(!fs::read_to_string(one.path(&account).unwrap()).unwrap().contains("first-key"));
    assert_eq!(get(&other, &account), "first-key");
    put(&one, &account, "second-key");
    assert_eq!(get(&other, &account), "second-key");

    assert!(one.erase(&account).unwrap());
    assert!(matches!(WORKING("kept").unwrap().get_secret(), Err(keyring::Error::NoEntry)));
    assert!(other.secrets(&account).unwrap().keys.is_empty());
}

#[test]
fn without_a_keyring_the_file_holds_them() {
    let (folder, account) = (TempDir::new().unwrap(), Account::of_package("headless"));
    assert!(matches!(put(&store(&folder, ABSENT), &account, "a-key"), Kept::File(_)));
    assert_eq!(get(&store(&folder, WORKING), &account), "a-key");
}

#[test]
fn a_keyring_out_of_reach_is_an_error_and_loses_nothing() {
    let (folder, account) = (TempDir::new().unwrap(), Account::of_package("locked"));
    put(&store(&folder, WORKING), &account, "a-key");
    let locked = store(&folder, ABSENT);
    assert!(locked.secrets(&account).err().unwrap().message().contains("system keyring"));
    assert!(locked.erase(&account).is_err());
    assert_eq!(get(&store(&folder, WORKING), &account), "a-key");
}

#[test]
fn an_account_stays_in_its_folder() {
    assert_eq!(Account::of_package("../a@b").0, "%2E%2E%2Fa%40b");
}
