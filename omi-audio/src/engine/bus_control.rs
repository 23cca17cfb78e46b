//! The engine's calls that concern buses. For one that is not there, each does nothing but warn.

use super::Engine;
use crate::graph::{Bus, BusLayout, BusState, LayoutError, Param, Place, Switches};
use crate::levels::amplitude;
use crate::limits::GAINS;
use crate::stage::{Action, Sound};
use crate::warning::Parameter;

impl Engine {
    /// Sets the player's slider of a bus, from 0 to 1; other numbers are clamped. The gain is its square, so half is
    /// −12 dB. It multiplies the designer's fader, is never saved in a layout, and outlasts a change of one.
    pub fn set_bus_slider(&mut self, bus: impl Into<Bus>, position: f32) {
        if self.accepts(!position.is_nan(), Parameter::Volume) {
            self.switch(&bus.into(), |switches| {
                switches.slider = if position < 1e-5 { 0.0 } else { position.min(1.0) }
            });
        }
    }

    /// Sets the designer's fader of a bus, in decibels up to 120. It is the bus's [`Param::GAIN`], so it can also be
    /// ramped, scheduled and modulated.
    pub fn set_bus_volume_db(&mut self, bus: impl Into<Bus>, decibels: f32) {
        self.set_param(bus.into(), Param::GAIN, amplitude(decibels));
    }

    /// Silences a bus with its sends, or lets it be heard. Its sounds keep their voices.
    pub fn set_bus_muted(&mut self, bus: impl Into<Bus>, muted: bool) {
        self.switch(&bus.into(), |switches| switches.is_muted = muted);
    }

    /// While any bus is soloed, only the sounds of those and of their children are heard, through whatever they feed.
    pub fn set_bus_soloed(&mut self, bus: impl Into<Bus>, soloed: bool) {
        self.switch(&bus.into(), |switches| switches.is_soloed = soloed);
    }

    /// Limits how many of the sounds that play straight into a bus are mixed at once. They give way to each other as
    /// when the pool runs short.
    pub fn set_bus_voices(&mut self, bus: impl Into<Bus>, voices: Option<usize>) {
        self.switch(&bus.into(), |switches| switches.voices = voices);
    }

    /// A bus's settings and meters.
    pub fn bus(&self, bus: impl Into<Bus>) -> Option<BusState> {
        let bus = bus.into();
        self.stage.graph.buses(self.now()).find(|state| state.bus == bus)
    }

    /// The same for every bus, Master first.
    pub fn buses(&self) -> Vec<BusState> {
        self.stage.graph.buses(self.now()).collect()
    }

    /// The buses with their inserts, sends and sidechains, to be saved. Other nodes, modulation and feedback are not in it.
    pub fn bus_layout(&self) -> BusLayout {
        self.stage.graph.layout()
    }

    /// Takes up a layout, as one [change](Self::edit). Sounds go on, and so do the buses and inserts that it keeps.
    pub fn set_bus_layout(&mut self, layout: &BusLayout) -> Result<(), LayoutError> {
        self.revise(|patch| patch.lay_out(layout))
    }

    /// Cross-fades a sound to another bus or node, as [`Play::to`](crate::Play::to) has it.
    pub fn set_destination(&mut self, sound: Sound, to: impl Into<Place>) {
        self.change(sound, Action::Destination(to.into()));
    }

    /// Sets the level of a sound's [send](crate::Play::send). At 0 the send is gone. One too many is ignored.
    pub fn set_send(&mut self, sound: Sound, to: impl Into<Place>, level: f32) {
        if self.accepts(GAINS.contains(&level), Parameter::Send) {
            self.change(sound, Action::Send(to.into(), level));
        }
    }

    fn switch(&mut self, bus: &Bus, change: impl FnOnce(&mut Switches)) {
        self.command(|stage| stage.switch(bus, change)).unwrap_or_else(|error| self.complain(error));
    }
}
