//! The engine's calls that ask how things are.

use super::Engine;
use crate::event::Event;
use crate::gauges::Gauge;
use crate::output::Output;
use crate::playhead::ONE;
use crate::stage::{Moment, Sound, SoundState};
use crate::stats::Stats;
use crate::warning::Warning;
use std::sync::atomic::Ordering;

impl Engine {
    /// What a sound is doing.
    pub fn state(&self, sound: Sound) -> SoundState {
        self.stage.state(sound, self.now())
    }

    /// Whether a sound's time is running, heard or not, or is scheduled to: it has not ended and is not paused.
    pub fn is_playing(&self, sound: Sound) -> bool {
        !matches!(self.state(sound), SoundState::Ended | SoundState::Paused)
    }

    /// How many seconds into its clip a sound is on the frame [`now`](Self::now), or `None` once it has ended. What is
    /// heard is [`output_latency`](Self::output_latency) behind that.
    pub fn position(&self, sound: Sound) -> Option<f64> {
        let now = self.now();
        let (_, entry, transport) = self.stage.sounds.foresee(sound, now)?;
        let playhead = transport.playhead_at(now);
        let frames = entry.material.played().map_or_else(
            || transport.shape.fold(playhead.frame()) as f64 + playhead.fraction() as f64 / ONE as f64,
            |frames| frames as f64,
        );
        Some(frames / f64::from(entry.material.rate(self.rate).hz()))
    }

    /// The first frame after a sound, if all goes as it is scheduled: where the next must start to follow it with no
    /// gap. `None` if it has ended or no end is in sight. A streamed clip is [measured](crate::Clip::frames) for this.
    pub fn end_frame(&self, sound: Sound) -> Option<u64> {
        let (_, entry, _) = self.stage.sounds.foresee(sound, self.now())?;
        entry.material.clip().map(crate::Clip::frames);
        entry.foresee(self.now(), Moment::LAST).err()
    }

    /// Where the sound is going.
    pub fn output(&self) -> Output {
        self.backend.output()
    }

    /// The seconds from a frame of the clock to its being heard: the engine's [`latency`](Self::latency), that of its
    /// processors, and what the device last reported.
    pub fn output_latency(&self) -> f64 {
        self.rate.seconds((self.latency + self.latency_of(crate::Bus::MASTER).unwrap_or(0)) as u64)
            + f64::from(self.stage.outbox.gauges.device_latency.get())
    }

    /// The largest magnitude that the left and right output have had since the last call, for a meter.
    pub fn take_peaks(&mut self) -> [f32; 2] {
        self.stage.outbox.gauges.peaks.each_ref().map(Gauge::take)
    }

    /// Its counts and loads. This looks at every sound.
    pub fn stats(&self) -> Stats {
        self.stage.stats(self.now())
    }

    /// What has happened since the last call. Of endings that are never taken, the oldest go once there are 65,536
    /// more than the most sounds there have been at once.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.command(|_| {});
        let outputs = self.backend.take_changes().into_iter().map(Event::OutputChanged);
        outputs
            .chain(self.stage.journal.endings.drain(..).map(|(sound, ending)| Event::Ended(sound, ending)))
            .collect()
    }

    /// What has gone wrong since the last call. A value refused many times is listed once.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let mut warnings = std::mem::take(&mut self.clips.warnings);
        warnings.append(&mut self.stage.warnings);
        warnings.extend(self.refused.drain(..).map(Warning::Refused));
        warnings.extend(self.backend.take_warnings());
        let panics = self.stage.outbox.gauges.panics.get();
        warnings.extend(
            (std::mem::replace(&mut self.panics_told_of, panics) != panics)
                .then_some(Warning::ProcessorFault),
        );
        let has_faulted = self.stage.outbox.gauges.has_faulted.load(Ordering::Relaxed);
        warnings.extend(
            (std::mem::replace(&mut self.has_told_of_fault, has_faulted) != has_faulted)
                .then_some(Warning::Fault),
        );
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::Tweak;
    use crate::{Play, SampleRate, Settings, Synth};

    #[test]
    fn a_panic_in_the_mixer_gives_silence_and_one_warning_and_time_goes_on() {
        let ((mut engine, mut mixer), mut out) =
            (Engine::with_mixer(Settings::default(), SampleRate::default()), [[0.0; 2]; 480]);
        let sound = engine.play(Synth::noise().seconds(0.025).clip(), Play::global());
        mixer.render(&mut out);
        assert!(out[479][0] != 0.0 && !engine.stats().has_faulted);
        engine.command(|stage| stage.outbox.tweak(u32::MAX, Tweak::Release));
        for is_playing in [true, false] {
            mixer.render(&mut out);
            assert_eq!((out, engine.is_playing(sound)), ([[0.0; 2]; 480], is_playing));
        }
        assert_eq!([engine.take_warnings(), engine.take_warnings()], [vec![Warning::Fault], vec![]]);
        assert!(engine.stats().has_faulted);
    }
}
