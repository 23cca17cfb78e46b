//! `map`.

use crate::run::{folder_with, run, text};
use omi_audio_tests::files::{block, fixture, scene};
use serde_json::json;
use std::io::Cursor;
use std::path::Path;

/// A function from a pixel of the slice to its brightness, and the picture's size.
fn picture(path: &Path) -> (impl Fn(usize, usize) -> u32 + use<>, (u32, u32)) {
    let mut reader = png::Decoder::new(Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let png::OutputInfo { width, height, line_size, .. } = reader.next_frame(&mut bytes).unwrap();
    let brightness = move |x: usize, y: usize| {
        bytes[(84 + y) * line_size + 4 * (72 + x)..][..3].iter().map(|&byte| u32::from(byte)).sum()
    };
    (brightness, (width, height))
}

#[test]
fn a_beam_along_minus_z_points_up_the_page_from_where_it_stands() {
    let mut scene = scene(json!({"uri": "half.wav"}));
    block(&mut scene)["emitters"][0]["positional"] =
        json!({"shapeType": "cone", "coneInnerAngle": 0.5, "coneOuterAngle": 0.5});
    scene["nodes"][0]["translation"] = json!([5, 0, 0]);
    let folder = folder_with(&scene);
    let output = run(
        folder.path(),
        &["map", "scene.gltf", "-o", "map.png", "--size", "200", "--centre", "0,0,0", "--width", "20"],
    );
    assert_eq!(text(&output.stdout), "Wrote map.png: 20 m wide around 0,0,0, up to -9.0 dBFS\n");
    let (brightness, size) = picture(&folder.path().join("map.png"));
    assert!(size == (376, 340) && brightness(150, 50) > brightness(150, 5) && brightness(150, 5) > 0);
    assert_eq!([brightness(150, 190), brightness(50, 50)], [0; 2]);
    assert_eq!(brightness(150, 100), 3 * 255, "the emitter's marker");
}

#[test]
fn the_room_and_both_formats_are_mapped_and_a_silent_one_says_why() {
    let folder = tempfile::tempdir().unwrap();
    for file in [None, Some(fixture("airfield.gltf")), Some(fixture("gallery.wrl"))] {
        let output = run(
            folder.path(),
            &Vec::from_iter(
                ["map", "-o", "map.png"].into_iter().chain(file.iter().flat_map(|file| file.to_str())),
            ),
        );
        assert!(
            text(&output.stdout).contains("up to") && picture(&folder.path().join("map.png")).1 == (688, 652)
        );
    }
    let mut waiting = scene(json!({"uri": "half.wav"}));
    block(&mut waiting)["sources"][0]["autoplay"] = false.into();
    let folder = folder_with(&waiting);
    assert!(text(&run(folder.path(), &["map", "scene.gltf", "-o", "map.png"]).stderr).contains("--play-all"));
    assert!(
        text(&run(folder.path(), &["map", "scene.gltf", "-o", "map.png", "--play-all"]).stdout)
            .contains("up to")
    );
}

#[test]
fn a_failure_leaves_the_old_picture() {
    let folder = folder_with(&scene(json!({"uri": "gone.wav"})));
    std::fs::write(folder.path().join("map.png"), "old").unwrap();
    for out in ["map.png", "scene.gltf", "no/map.png"] {
        assert_eq!(run(folder.path(), &["map", "scene.gltf", "-o", out, "--strict"]).status.code(), Some(1));
    }
    assert_eq!(
        (std::fs::read(folder.path().join("map.png")).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".into(), 3)
    );
}
