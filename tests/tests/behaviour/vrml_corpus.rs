//! Published VRML97 worlds, against the census in the corpus's own README.

use omi_audio::{Engine, Pose};
use omi_audio_tests::files::corpus;
use scene_bridge::Silence;
use scene_loader::vrml97::Starter;
use scene_loader::{Loader, World};

/// Each world's path, its Sound instances, and how many of those are active at load.
fn census() -> Vec<(String, usize, usize)> {
    let (mut folder, mut worlds) = (String::new(), Vec::new());
    for line in std::fs::read_to_string(corpus("vrml97/README.md")).unwrap().lines() {
        if let Some(heading) = line.strip_prefix("### ") {
            folder = heading.trim_matches('`').into();
        } else if let [_, file, sounds, on, ..] = line.split('|').map(str::trim).collect::<Vec<_>>()[..]
            && let (Ok(sounds), Ok(on)) = (sounds.parse(), on.parse())
        {
            worlds.push((format!("{folder}{}", file.trim_matches('`')), sounds, on));
        }
    }
    assert_eq!(worlds.len(), 27);
    worlds
}

fn open(path: &str) -> World {
    Loader::new().root(corpus("vrml97")).open(corpus("vrml97").join(path)).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn every_world_has_the_instances_that_the_census_counts() {
    for (path, sounds, on) in census() {
        let world = open(&path);
        let by_itself =
            (0..world.emitters().len()).filter(|&index| world.starters(index).contains(&Starter::Itself));
        assert_eq!((world.emitters().len(), by_itself.count()), (sounds, on), "{path}");
    }
}

/// Fires the emitter's sensors and stands on it. Returns why it was last silent, if it never was anything else.
fn listen(path: &str, index: usize) -> Option<Silence> {
    let (mut world, mut engine) = (open(path), Engine::offline());
    for starter in world.starters(index) {
        if let Starter::Sensor { name, .. } = starter {
            world.trigger(&name).unwrap();
        }
    }
    let mut silence = None;
    for _ in 0..300 {
        let listener = Pose::at(world.emitters()[index].pose().position());
        world.update(&mut engine, listener);
        silence = Some(world.bridge().report(index, &mut engine, 0.1).unwrap().silence?);
        engine.render(4800);
    }
    silence
}

#[test]
#[ignore = "needs the corpus"]
fn every_world_with_a_sound_that_needs_no_script_is_heard() {
    let mut heard_worlds = 0;
    for (path, sounds, _) in census() {
        let world = open(&path);
        let needs_no_script = |&index: &usize| {
            world.starters(index).iter().any(|starter| !matches!(starter, Starter::Script(_)))
        };
        let results: Vec<_> = (0..sounds).filter(needs_no_script).map(|index| listen(&path, index)).collect();
        println!("{path}: {results:?}");
        // In the whole of Capone, the lifts with their sensors are in Switch branches that only a script chooses.
        if path.contains("Capone") && path.ends_with("index.wrl") {
            assert_eq!(results, [Some(Silence::Hidden); 2]);
        } else if !results.is_empty() {
            assert!(results.contains(&None), "{path}");
            heard_worlds += 1;
        }
    }
    // The census has six worlds whose every sound waits for a script.
    assert_eq!(heard_worlds, 27 - 2 - 6);
}
