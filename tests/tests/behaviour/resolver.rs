//! What a scene on disk may reach.

use omi_audio_tests::files::{half_wav, scene};
use scene_loader::{Cause, Error, Loader, ResolveError, World};
use serde_json::json;
use std::fs;
use tempfile::TempDir;

/// `outside.wav`, beside a folder `world` that has clips of its own.
fn site() -> TempDir {
    let site = tempfile::tempdir().unwrap();
    fs::create_dir_all(site.path().join("world/Sounds")).unwrap();
    for name in [
        "outside.wav",
        "world/a b.wav",
        "world/Sounds/Bell.wav",
        "world/take#1.wav",
        "world/é.wav",
        "world/5%20.wav",
    ] {
        fs::write(site.path().join(name), half_wav()).unwrap();
    }
    site
}

fn reach(site: &TempDir, loader: &Loader, uri: &str) -> Result<(), ResolveError> {
    let path = site.path().join("world/scene.gltf");
    fs::write(&path, scene(json!({"uri": uri})).to_string()).unwrap();
    let world = loader.open(path).unwrap();
    assert_eq!(world.bridge().clip(0).is_some(), world.warnings().is_empty());
    match world.warnings().first().map(|warning| &warning.cause) {
        Some(Cause::Unresolved { error, .. }) => Err(error.clone()),
        Some(other) => panic!("{other}"),
        None => Ok(()),
    }
}

#[test]
fn a_file_in_the_folder_is_found_however_it_is_spelled() {
    let site = site();
    let spellings = [
        "a b.wav",
        "a%20b.wav",
        "./a%20b.wav?v=2",
        "Sounds/../a b.wav",
        "Sounds\\Bell.wav",
        "sounds/BELL.WAV",
        "take#1.wav",
        "take%231.wav",
        "é.wav",
        "%C3%A9.wav",
        "5%20.wav",
    ];
    for uri in spellings {
        assert_eq!(reach(&site, &Loader::new(), uri), Ok(()), "{uri}");
    }
}

#[test]
fn nothing_outside_the_folder_is_reached() {
    let site = site();
    let absolute = site.path().join("outside.wav").display().to_string();
    let paths = [
        "../outside.wav",
        "..\\outside.wav",
        "%2e%2e/outside.wav",
        "..%2foutside.wav",
        "..%5Coutside.wav",
        "Sounds/../../outside.wav",
    ];
    for uri in paths.into_iter().chain([&*absolute, &absolute.replace('/', "%2F")]) {
        assert_eq!(reach(&site, &Loader::new(), uri), Err(ResolveError::OutsideFolder), "{uri}");
    }
    for uri in [
        &format!("file://{absolute}"),
        "FILE:../outside.wav",
        "http://localhost/a.wav",
        "//localhost/a.wav",
        "C:\\a.wav",
    ] {
        assert_eq!(reach(&site, &Loader::new(), uri), Err(ResolveError::NotAPath), "{uri}");
    }
    for uri in ["", "Sounds", "a\0.wav", "%252e%252e/outside.wav"] {
        assert!(reach(&site, &Loader::new(), uri).is_err(), "{uri}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_folder() {
    let site = site();
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(target, site.path().join("world").join(name)).unwrap()
    };
    link("Sounds/Bell.wav", "inner.wav");
    link("../outside.wav", "out.wav");
    link(site.path().to_str().unwrap(), "up");
    assert_eq!(reach(&site, &Loader::new(), "inner.wav"), Ok(()));
    for uri in ["out.wav", "OUT.wav", "up/outside.wav"] {
        assert_eq!(reach(&site, &Loader::new(), uri), Err(ResolveError::OutsideFolder), "{uri}");
    }
}

#[test]
fn a_root_widens_the_reach_to_itself_and_no_further() {
    let site = site();
    let loader = Loader::new().root(site.path());
    for uri in ["../outside.wav", "/outside.wav", "a b.wav"] {
        assert_eq!(reach(&site, &loader, uri), Ok(()), "{uri}");
    }
    assert_eq!(reach(&site, &loader, "../../outside.wav"), Err(ResolveError::OutsideFolder));
    let elsewhere =
        Loader::new().root(site.path().join("world/Sounds")).open(site.path().join("world/scene.gltf"));
    assert!(matches!(elsewhere, Err(Error::OutsideRoot)));
}

#[test]
fn a_scene_from_bytes_reaches_no_file() {
    let world = World::from_bytes(scene(json!({"uri": "Cargo.toml"})).to_string().as_bytes()).unwrap();
    assert!(matches!(world.warnings()[0].cause, Cause::Unresolved { error: ResolveError::NoBase, .. }));
}
