//! Reading and writing the extension block.

use omi_audio::khr::{self, ProblemKind};
use omi_audio::model::{Document, Ellipsoid, Ellipsoids, Emitter, EmitterKind};
use serde_json::{Value, json};

fn rewritten(block: &Value) -> Value {
    let (document, problems) = khr::read(block);
    assert_eq!(problems, []);
    khr::write(&document)
}

#[test]
fn every_field_extra_and_unknown_extension_survives() {
    let kept = json!({"VENDOR_x": {"a": [1, 2]}});
    let block = json!({
        "audio": [{"name": "a", "uri": "a.mp3", "extras": 7}, {"bufferView": 3, "mimeType": "audio/mpeg", "extensions": kept}],
        "sources": [{
            "name": "s", "audio": 1, "gain": 0.3, "playbackRate": 1.1, "loop": true, "autoplay": true,
            "priority": -2.5, "repeatInterval": 30.0, "repeatVariance": 5.0, "extensions": {"OMI_audio_opus": {"audio": 0}},
        }],
        "emitters": [
            {"name": "e", "type": "positional", "gain": 2.5, "sources": [0], "extras": {"k": null}, "positional": {
                "shapeType": "cone", "coneInnerAngle": 0.7, "coneOuterAngle": 1.9, "coneOuterGain": 0.1, "extras": [1],
                "distanceModel": "linear", "refDistance": 0.2, "maxDistance": 40.0, "rolloffFactor": 0.9, "extensions": kept,
            }},
            {"type": "positional", "positional": {"shapeType": "omnidirectional", "coneOuterAngle": 1.0}},
            {"type": "global"},
        ],
        "extras": {"author": "x"},
        "extensions": kept,
    });
    assert_eq!(rewritten(&block), block);
}

#[test]
fn defaults_are_left_out() {
    let block = json!({
        "audio": [],
        "sources": [{"gain": 1, "playbackRate": 1, "loop": false, "autoplay": false, "priority": 0}],
        "emitters": [{"type": "positional", "gain": 1, "sources": [], "positional": {
            "shapeType": "omnidirectional", "distanceModel": "inverse", "refDistance": 1, "maxDistance": 0, "rolloffFactor": 1,
        }}],
    });
    assert_eq!(rewritten(&block), json!({"sources": [{}], "emitters": [{"type": "positional"}]}));
}

#[test]
fn ellipsoids_come_back_as_they_were() {
    let (inner, outer) = (Ellipsoid { front: 2.0, back: 0.5 }, Ellipsoid { front: 40.0, back: 10.0 });
    let kind = EmitterKind::Ellipsoid(Ellipsoids { inner, outer, spatialize: false });
    let document = Document { emitters: vec![Emitter { kind, ..Emitter::default() }], ..Document::default() };
    assert_eq!(khr::read(&khr::write(&document)), (document, Vec::new()));
}

#[test]
fn earlier_spellings_are_written_as_current_ones() {
    let old = json!({
        "sources": [{"autoPlay": true, "pitchSpeed": 2.0, "gain": null}],
        "emitters": [{"type": "Positional", "sources": [0.0], "distanceModel": "exponential", "positional": {"coneOuterAngle": 2.0}}],
    });
    let current = json!({
        "sources": [{"autoplay": true, "playbackRate": 2.0}],
        "emitters": [{"type": "positional", "sources": [0], "positional": {
            "distanceModel": "exponential", "shapeType": "cone", "coneOuterAngle": 2.0,
        }}],
    });
    assert_eq!(rewritten(&old), current);
}

#[test]
fn each_bad_value_is_replaced_and_named() {
    let (document, problems) = khr::read(&json!({
        "sources": [7, {"audio": 4, "gain": -1, "playbackRate": 0, "loop": "yes"}],
        "emitters": [{"sources": [1, 9], "positional": {"distanceModel": "linear", "refDistance": 0, "rolloffFactor": 3}}],
    }));
    let pointers: Vec<_> = problems.iter().map(|problem| problem.pointer.as_str()).collect();
    let expected = "/sources/0 /sources/1/audio /sources/1/gain /sources/1/playbackRate /sources/1/loop /emitters/0/type \
        /emitters/0/positional/refDistance /emitters/0/positional/rolloffFactor /emitters/0/positional/maxDistance \
        /emitters/0/sources/1";
    assert_eq!(pointers.join(" "), expected);
    assert_eq!(problems[8].kind, ProblemKind::NoLinearMax { used: 10_000.0 });
    let repaired = json!({
        "sources": [{}, {"gain": 0.0}],
        "emitters": [{"type": "positional", "sources": [1], "positional": {"distanceModel": "linear"}}],
    });
    assert_eq!(khr::write(&document), repaired);
}

#[test]
fn a_nodes_emitters_are_listed_once_in_either_spelling_and_a_bad_index_is_named() {
    let (document, _) = khr::read(&json!({"emitters": [{"type": "global"}, {"type": "global"}]}));
    let (emitters, problems) = khr::read_references(&json!({"emitters": [1, 2, 1], "emitter": 0}), &document);
    assert_eq!((emitters, problems.len(), &*problems[0].pointer), (vec![1, 0], 1, "/emitters/1"));
}
