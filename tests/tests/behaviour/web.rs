//! Scenes from a server on the loopback interface.

use flate2::{Compression, read::GzEncoder};
use omi_audio_tests::files::{half_wav, scene};
use omi_audio_tests::server::{Header, Response, ResponseBox, Server, moved, ok, status};
use omi_audio_tests::worlds::{BESIDE, hear, warnings};
use scene_loader::{Error, Limits, Loader, ResolveError, World};
use serde_json::json;
use std::io::Read;
use std::time::Duration;

/// Serves `/world/scene.gltf`, which plays `reference`.
fn site(reference: &str, other: impl Fn(&str) -> ResponseBox + Send + Sync + 'static) -> Server {
    let scene = scene(json!({"uri": reference})).to_string();
    Server::new(move |path| match path {
        "/world/scene.gltf" => ok(scene.clone()),
        "/world/a%20b.wav" | "/top.wav?v=1" => ok(half_wav()),
        _ => other(path),
    })
}

fn open(server: &Server, change: impl FnOnce(&mut Limits)) -> Result<World, Error> {
    let mut limits = Limits::default();
    change(&mut limits);
    Loader::new().limits(limits).open_url(&server.url("/world/scene.gltf"))
}

fn only_warning(server: &Server, change: impl FnOnce(&mut Limits)) -> String {
    let [warning] = warnings(&open(server, change).unwrap()).try_into().unwrap();
    warning
}

fn endless(body: impl Read + Send + 'static) -> ResponseBox {
    Response::empty(200).with_data(body, None).boxed()
}

fn gzipped(body: impl Read + Send + 'static) -> ResponseBox {
    endless(GzEncoder::new(body, Compression::fast()))
        .with_header(Header::from_bytes("Content-Encoding", "gzip").unwrap())
}

#[test]
fn references_and_redirects_within_the_origin_are_followed() {
    for reference in ["a b.wav", "./a%20b.wav#x", "../top.wav?v=1", "/top.wav?v=1", "old.wav", "packed.wav"] {
        let server = site(reference, |path| match path {
            "/short" => moved("world/scene.gltf"),
            "/world/old.wav" => moved("a%20b.wav"),
            "/world/packed.wav" => gzipped(std::io::Cursor::new(half_wav())),
            _ => status(404),
        });
        let world = Loader::new().open_url(&server.url("/short")).unwrap();
        assert_eq!(world.warnings(), [], "{reference}");
        assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
    }
}

#[test]
fn a_vrml_world_pulls_in_its_files_too() {
    let server = site("", |path| match path {
        "/world.wrl" => ok("#VRML V2.0 utf8\nInline { url \"world/part.wrl\" }"),
        _ => ok("#VRML V2.0 utf8\nSound { source AudioClip { url \"a b.wav\" loop TRUE } }"),
    });
    assert_eq!(hear(Loader::new().open_url(&server.url("/world.wrl")).unwrap(), BESIDE), [0.0, 0.5]);
}

#[test]
fn nothing_reaches_another_origin_or_the_disk() {
    let (other, folder) = (Server::new(|_| ok(half_wav())), tempfile::tempdir().unwrap());
    let (away, on_disk) = (other.url("/a.wav"), folder.path().join("a.wav"));
    std::fs::write(&on_disk, half_wav()).unwrap();
    let on_disk = format!("file://{}", on_disk.display());
    for target in [away.clone(), away.replace("http:", ""), away.replace("http://", "\\\\"), on_disk] {
        for reference in [&target, "hop"] {
            let target = target.clone();
            let server =
                site(reference, move |path| moved(if path == "/world/hop" { "again" } else { &target }));
            assert!(only_warning(&server, |_| {}).contains("only its own origin"), "{reference}");
            let scene = Loader::new().open_url(&server.url("/world/hop"));
            assert!(matches!(scene, Err(Error::Download(ResolveError::OtherOrigin(_)))));
        }
    }
    assert_eq!(other.paths(), [""; 0]);
}

#[test]
fn a_failure_is_named() {
    for (reference, reason) in
        [("404", "was not found"), ("500", "500 Internal"), ("circle", "more than 10 times")]
    {
        let server =
            site(reference, |path| path["/world/".len()..].parse().map_or_else(|_| moved("circle"), status));
        assert!(only_warning(&server, |_| {}).contains(reason), "{reference}");
    }
    assert!(Loader::new().open_url("file:///scene.gltf").unwrap_err().to_string().contains("not an http"));
}

#[test]
fn a_body_is_held_to_the_limits_whatever_it_declares() {
    let server = site("a b.wav", |_| status(404));
    assert!(matches!(
        open(&server, |limits| limits.scene_bytes = 99),
        Err(Error::Download(ResolveError::TooLarge(99)))
    ));
    assert!(only_warning(&server, |limits| limits.clip_bytes = 99).contains("limit of 99 bytes"));
    assert!(only_warning(&server, |limits| limits.download_bytes = 999).contains("limit of 999 bytes"));
    for answer in [endless, gzipped] {
        let server = site("zeros", move |_| answer(std::io::repeat(0).take(50_000_000)));
        assert!(
            only_warning(&server, |limits| limits.clip_bytes = 500_000).contains("limit of 500000 bytes")
        );
    }
}

#[test]
fn a_server_that_stalls_or_trickles_is_given_up_on() {
    struct Trickle;
    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            std::thread::sleep(Duration::from_millis(20));
            Ok(buffer.len())
        }
    }
    let stalled = site("stall", |_| {
        std::thread::sleep(Duration::from_secs(60));
        status(404)
    });
    assert!(
        only_warning(&stalled, |limits| limits.network_stall = Duration::from_secs(2)).ends_with("timed out")
    );
    let trickling = site("trickle", |_| endless(Trickle));
    assert!(
        only_warning(&trickling, |limits| limits.download_time = Duration::from_secs(2))
            .ends_with("timed out")
    );
}
