//! One sound being mixed.

use super::gains::Gains;
use super::low_pass::LowPass;
use super::presence::Presence;
use super::sends::Sends;
use super::sinc::MOST_TAPS;
use crate::block::Plane;
use crate::clip::fold;
use crate::fader::Fader;
use crate::link::{Load, Outputs, Samples, Start, Tweak};
use crate::playhead::Playhead;
use fearless_simd::Simd;

/// In this order, so that a plain one is mixed from its first bytes.
#[repr(C)]
pub struct Voice {
    pub load: Load,
    pub playhead: Playhead,
    /// The frames that its whole laps come to.
    lapped: u64,
    fader: Fader,
    pub presence: Presence,
    low_pass: LowPass,
    /// The frames at the end of the present block for which its ring has no samples.
    pub missing: usize,
    pub channels: u8,
    /// Whether any of it has been mixed. Until then it can go without a fade.
    pub was_heard: bool,
    pub is_held: bool,
    pub gains: Gains,
    pub sends: Sends,
}

impl Voice {
    /// A sound at its first frame starts at its level, however late it arrives, so that its attack is whole.
    /// Any other catches up with the clock and fades in.
    pub fn new(start: &Start, clock: u64, ramp_frames: u32) -> Self {
        let (mut playhead, mut fader, late) =
            (start.playhead, start.fader, clock.saturating_sub(start.frame));
        match &start.load.samples {
            Samples::Ring { ring, .. } if ring.waits => playhead = playhead.moved_to(ring.wanted()),
            _ if !playhead.has_moved() => fader.postpone(start.frame, late),
            _ if !start.is_held => playhead.advance(late),
            _ => {}
        }
        let voice = Self::entering(&start.load, playhead, ramp_frames);
        Self {
            gains: Gains::steady(&start.gains),
            fader,
            low_pass: LowPass::new(start.lag),
            is_held: start.is_held,
            sends: Sends::steady(start.outputs.iter().copied()),
            ..voice
        }
    }

    /// One that takes over from this, at the same place or at `frame`.
    pub fn successor(&self, load: &Load, frame: Option<u64>) -> Self {
        let playhead = frame.map_or(self.playhead, |frame| self.playhead.moved_to(frame));
        let (gains, low_pass) =
            (Gains::steady(&self.gains.targets()), LowPass::new(self.low_pass.lag.target[0]));
        Self {
            gains,
            low_pass,
            fader: self.fader,
            is_held: self.is_held,
            sends: Sends::steady(self.sends.targets()),
            ..Self::entering(load, playhead, self.presence.frames)
        }
    }

    fn entering(load: &Load, playhead: Playhead, ramp_frames: u32) -> Self {
        let is_stereo = match &load.samples {
            Samples::Memory { pcm, .. } => pcm.is_stereo(),
            Samples::Ring { ring, mono } => !mono && ring.channels() > 1,
        };
        let mut voice = Self {
            load: load.clone(),
            playhead,
            lapped: 0,
            gains: Gains::steady(&Default::default()),
            fader: Fader::steady(1.0),
            presence: Presence::full(ramp_frames),
            low_pass: LowPass::new(0.0),
            missing: 0,
            channels: 1 + u8::from(is_stereo),
            was_heard: false,
            is_held: false,
            sends: Sends::steady([]),
        };
        voice.count_laps();
        voice.rise_unless_at_start();
        voice
    }

    pub fn run(&mut self) {
        if let (true, Samples::Ring { ring, .. }) = (std::mem::take(&mut self.is_held), &self.load.samples)
            && ring.waits
        {
            // Another voice may have been emptying the queue.
            self.playhead = self.playhead.moved_to(ring.wanted());
            self.rise_unless_at_start();
        }
    }

    fn rise_unless_at_start(&mut self) {
        if self.playhead.has_moved() {
            self.presence.rise();
        }
    }

    pub fn set_outputs(&mut self, outputs: &Outputs) {
        if self.was_heard {
            self.sends.head_for(outputs, self.presence.frames);
        } else {
            self.sends = Sends::steady(outputs.iter().copied());
        }
    }

    /// Before its first frame, and while it is held, nothing needs a ramp.
    #[inline]
    pub fn tweak(&mut self, tweak: Tweak, clock: u64) {
        let (is_under_way, ramp_frames) = (self.playhead.has_moved() && !self.is_held, self.presence.frames);
        let ramp = (is_under_way && self.was_heard).then_some(ramp_frames);
        match tweak {
            Tweak::Gains(gains) => self.gains.set_stereo(gains, ramp),
            Tweak::Pair(pair, gains) => self.gains.set(pair.into(), gains, ramp),
            // A change of lag bends the pitch while it lasts, so it takes longer.
            Tweak::Lag(lag) if ramp.is_some() => self.low_pass.head_for(lag, 2 * ramp_frames),
            Tweak::Lag(lag) => self.low_pass = LowPass::new(lag),
            Tweak::Fade(gain, frames) => self.fader.head_for(
                gain,
                clock,
                frames.unwrap_or(if is_under_way { ramp_frames.into() } else { 0 }),
            ),
            Tweak::Rate(rate) => self.playhead.set_rate(rate, ramp_frames),
            Tweak::Release => self.presence.fall(),
        }
    }

    /// Sees how much of the next block a stream has, and returns whether it has just run dry.
    #[inline]
    pub fn take_stock(&mut self, frames: usize) -> bool {
        let Samples::Ring { ring, .. } = &self.load.samples else { return false };
        let (has_ended, filled) = (ring.end().is_some(), ring.filled());
        let ready = match self.playhead.frame() {
            _ if has_ended => u64::MAX,
            frame if frame < filled.start => 0,
            _ => self.playhead.frames_until(filled.end.saturating_sub(self.reach())),
        };
        let was_dry =
            std::mem::replace(&mut self.missing, (frames as u64).saturating_sub(ready) as usize) > 0;
        if was_dry && ready > 0 && !ring.waits {
            self.presence.rise();
        }
        // A generator that has had nothing yet has not run out.
        self.missing > 0
            && (ready > 0 || !was_dry)
            && !(ring.waits && filled.end == 0)
            && !self.presence.is_falling()
    }

    /// Whether its samples must be worked on before they are mixed.
    #[inline]
    pub fn needs_shaping(&self, clock: u64) -> bool {
        self.fader.end > clock || !self.presence.is_full() || !self.low_pass.is_open()
    }

    #[inline(always)]
    pub fn shape<S: Simd>(&self, simd: S, channel: usize, clock: u64, frames: usize, plane: &mut Plane) {
        self.low_pass.apply(simd, channel, frames, plane);
        let samples = &mut plane.0[..frames];
        self.fader.apply(clock, samples);
        self.presence.apply(samples);
    }

    /// The factors on its gains for one of its channels: mono feeds both sides, and each side of stereo its own.
    #[inline]
    pub fn shares(&self, channel: usize, is_shaped: bool) -> [f32; 2] {
        let own = if is_shaped { 1.0 } else { self.fader.target };
        if self.channels == 1 { [own; 2] } else { [[own, 0.0], [0.0, own]][channel] }
    }

    /// A voice that is fading out leaves its ring to the one that follows it.
    #[inline]
    pub fn advance(&mut self, frames: usize) {
        match &self.load.samples {
            Samples::Memory { .. } => {
                self.playhead.advance(frames as u64);
                self.count_laps();
            }
            Samples::Ring { ring, .. } => {
                self.playhead.advance((frames - if ring.waits { self.missing } else { 0 }) as u64);
                if !self.presence.is_falling() {
                    ring.set_wanted(self.playhead.frame());
                }
            }
        }
        self.gains.advance(frames);
        self.low_pass.lag.advance(frames);
        self.presence.advance(frames);
        self.sends.advance(frames);
        self.was_heard = true;
    }

    #[inline]
    fn count_laps(&mut self) {
        if let Samples::Memory { lap: Some(lap), .. } = &self.load.samples
            && self.playhead.frame() - self.lapped >= lap.end
        {
            self.lapped = self.playhead.frame() - fold(self.playhead.frame() - self.lapped, lap);
        }
    }

    /// How many frames past its place it reads.
    #[inline]
    fn reach(&self) -> u64 {
        if self.playhead.is_on_frames() { 0 } else { MOST_TAPS as u64 / 2 }
    }

    /// Whether only zeros are left. An interpolated clip rings on until the last tap has passed its end, and a
    /// filtered one until the filter has.
    #[inline]
    pub fn has_ended(&self) -> bool {
        let end = match &self.load.samples {
            Samples::Memory { pcm, lap } => lap.is_none().then(|| pcm.frames() as u64),
            Samples::Ring { ring, .. } => ring.end(),
        };
        self.presence.is_gone()
            || end.is_some_and(|end| self.playhead.frame() >= end + self.reach() && self.low_pass.is_quiet())
    }

    /// Where its next samples are in memory.
    #[inline]
    pub fn address(&self, channel: usize) -> Option<*const f32> {
        let Samples::Memory { pcm, .. } = &self.load.samples else { return None };
        Some(pcm.padded(channel).as_ptr().wrapping_add((self.playhead.frame() - self.lapped) as usize))
    }

    /// The clip's own samples from `first` on, if it has `frames` of them in one piece.
    #[inline]
    pub fn in_place(&self, channel: usize, first: i64, frames: usize) -> Option<&[f32]> {
        let Samples::Memory { pcm, lap } = &self.load.samples else { return None };
        let (start, end) = match lap {
            Some(lap) => (if self.lapped > 0 { lap.start } else { 0 }, lap.end),
            None => (0, pcm.frames() as u64),
        };
        let at = first - self.lapped as i64;
        (at >= start as i64 && at as u64 + frames as u64 <= end).then(|| &pcm.padded(channel)[at as usize..])
    }

    /// Copies from frame `first` on, with silence before the start and after the end.
    pub fn copy(&self, channel: usize, first: i64, out: &mut [f32]) {
        let (pcm, lap) = match &self.load.samples {
            Samples::Memory { pcm, lap } => (pcm, lap),
            Samples::Ring { ring, .. } => {
                return ring.read(
                    (ring.channels() == usize::from(self.channels)).then_some(channel),
                    first,
                    out,
                );
            }
        };
        let (before, mut out) = out.split_at_mut(((-first).max(0) as usize).min(out.len()));
        before.fill(0.0);
        let (clip, first) = (&pcm.padded(channel)[..pcm.frames()], first.max(0) as u64);
        let (mut rest, again) = match lap {
            Some(lap) => (
                &clip[fold(first, lap) as usize..lap.end as usize],
                &clip[lap.start as usize..lap.end as usize],
            ),
            None => (&clip[first.min(clip.len() as u64) as usize..], &[][..]),
        };
        while !out.is_empty() && !rest.is_empty() {
            let (span, after) = out.split_at_mut(rest.len().min(out.len()));
            span.copy_from_slice(&rest[..span.len()]);
            (out, rest) = (after, again);
        }
        out.fill(0.0);
    }
}
