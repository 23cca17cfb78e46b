//! glTF: the container, every audio dialect, environments, animation and meshes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| omi_audio_fuzz::visit(bytes));
