//! Changing a value of the model wherever it is heard.

use super::Bridge;
use omi_audio::model::{EmitterField, Property, PropertyError, Setting, SourceField};

impl Bridge {
    /// Changes one value of the model, and of every place that uses it, from the next update.
    pub fn set(&mut self, property: Property, value: impl Into<Setting>) -> Result<(), PropertyError> {
        let number = match (property.range(), value.into()) {
            (None, Setting::Flag(flag)) => f32::from(flag),
            (None, Setting::Number(_)) => return Err(PropertyError::ExpectedFlag),
            (Some(range), Setting::Number(number)) if range.contains(&number) => number,
            (Some(range), _) => return Err(PropertyError::ExpectedNumber(range)),
        };
        match property {
            Property::Emitter(index, field) => self.set_of_emitter(index, field, number),
            Property::Source(index, field) => self.set_of_source(index, field, number),
        }
    }

    /// One value of the model. A source's `Playing` reads as its `Autoplay`.
    pub fn get(&self, property: Property) -> Result<Setting, PropertyError> {
        match property {
            Property::Emitter(index, field) => {
                let emitter = self.document.emitters.get(index).ok_or(PropertyError::NoSuchItem)?;
                let (mut gain, mut kind) = (emitter.gain, emitter.kind);
                field.find(&mut gain, &mut kind).map(|&mut number| number.into())
            }
            Property::Source(index, field) => {
                let source = self.document.sources.get(index).ok_or(PropertyError::NoSuchItem)?;
                match field {
                    SourceField::Gain => Some(source.gain.into()),
                    SourceField::PlaybackRate => Some(source.playback_rate.into()),
                    SourceField::Loop => Some(source.looping.into()),
                    SourceField::Autoplay | SourceField::Playing => Some(source.autoplay.into()),
                    _ => None,
                }
            }
        }
        .ok_or(PropertyError::NotApplicable)
    }

    fn set_of_emitter(
        &mut self,
        index: usize,
        field: EmitterField,
        number: f32,
    ) -> Result<(), PropertyError> {
        let emitter = self.document.emitters.get_mut(index).ok_or(PropertyError::NoSuchItem)?;
        *field.find(&mut emitter.gain, &mut emitter.kind).ok_or(PropertyError::NotApplicable)? = number;
        for &place in &self.places[index] {
            self.placed[place].set_field(field, number);
            self.agenda.add(place);
        }
        Ok(())
    }

    fn set_of_source(&mut self, index: usize, field: SourceField, number: f32) -> Result<(), PropertyError> {
        let source = self.document.sources.get_mut(index).ok_or(PropertyError::NoSuchItem)?;
        let (is_on, was_autoplay) = (number != 0.0, source.autoplay);
        match field {
            SourceField::Gain => source.gain = number,
            SourceField::PlaybackRate => source.playback_rate = number,
            SourceField::Loop => source.looping = is_on,
            SourceField::Autoplay => source.autoplay = is_on,
            _ => {}
        }
        for &(place, track) in &self.uses[index] {
            let track = self.placed[place].adjust_track(track);
            match (field, is_on) {
                (SourceField::Loop, _) => track.looping = is_on,
                (SourceField::Autoplay, true) if !was_autoplay => track.start_unless_playing(),
                (SourceField::Autoplay, false) if was_autoplay && !self.has_updated => track.call_off(),
                (SourceField::Playing, true) => track.start_unless_playing(),
                (SourceField::Playing, false) => track.stop(),
                _ => {}
            }
            self.agenda.add(place);
        }
        Ok(())
    }
}
