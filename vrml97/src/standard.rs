//! The standard's node types, read once from `standard.txt`.

use crate::interface::{Access, Field, Interface, Kind};
use crate::lexer::{Lexer, Next};
use crate::literal::Literals;
use crate::range::Range;
use crate::value::FieldType;
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};

pub fn interface(name: &str) -> Option<&'static Arc<Interface>> {
    static TYPES: LazyLock<FxHashMap<&str, Arc<Interface>>> = LazyLock::new(read);
    TYPES.get(name)
}

fn read() -> FxHashMap<&'static str, Arc<Interface>> {
    let (mut lexer, mut literals) = (Lexer::new(include_str!("standard.txt")), Literals::default());
    let mut types = FxHashMap::default();
    while lexer.peek() != Next::End {
        let name = lexer.word();
        let mut interface = Interface::new(name, kind(name));
        lexer.eat(Next::OpenBrace);
        while !lexer.eat(Next::CloseBrace) {
            let access = Access::named(lexer.word()).expect("standard.txt is well formed");
            let field_type = FieldType::named(lexer.word()).expect("standard.txt is well formed");
            let name = lexer.word();
            let default = literals.read(&mut lexer, field_type).value.unwrap_or_else(|| field_type.initial());
            if lexer.eat_word("in") {
                let range = Range::named(lexer.word()).expect("standard.txt is well formed");
                interface.ranges.push((interface.fields.len(), name, range));
            }
            interface.fields.push(Field { name: name.into(), access, field_type, default });
        }
        types.insert(name, Arc::new(interface));
    }
    types
}

fn kind(name: &str) -> Kind {
    match name {
        "Group" | "Anchor" => Kind::Group,
        "Transform" => Kind::Transform,
        "Billboard" => Kind::Billboard,
        "Collision" => Kind::Collision,
        "Switch" => Kind::Switch,
        "LOD" => Kind::Lod,
        "Inline" => Kind::Inline,
        "Sound" => Kind::Sound,
        "AudioClip" => Kind::AudioClip,
        "MovieTexture" => Kind::MovieTexture,
        "TimeSensor" => Kind::TimeSensor,
        "TouchSensor" => Kind::TouchSensor,
        "CylinderSensor" | "PlaneSensor" | "SphereSensor" => Kind::DragSensor,
        "ProximitySensor" => Kind::ProximitySensor,
        "VisibilitySensor" => Kind::VisibilitySensor,
        "Viewpoint" => Kind::Viewpoint,
        "Background" | "Fog" | "NavigationInfo" => Kind::Bindable,
        "Script" => Kind::Script,
        _ if name.ends_with("Interpolator") => Kind::Interpolator,
        _ => Kind::Plain,
    }
}
