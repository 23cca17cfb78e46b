//! `MPEG_audio_spatial`. Its samples come from a media pipeline that is not run, so its emitters are only placed.

use crate::khr::draft::Draft;
use crate::khr::fields::Fields;
use crate::model::Emitter;

pub const NAME: &str = "MPEG_audio_spatial";

/// Returns the node's emitters.
pub fn read_block(fields: &mut Fields<'_>, draft: &mut Draft) -> Vec<usize> {
    fields.objects("sources", |source| draft.add_emitter(source.pointer(), Emitter::default()))
}
