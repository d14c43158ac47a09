//! One group of ALU instructions, which grows as long as its slots, constants and ports allow.

use tinyvec::ArrayVec;

use super::ports::{self, Read};
use crate::description::{Role, Unit};
use crate::program::{Instruction, Kind, Operand, Placement, TRANS};
use crate::registers::NO_CHANNEL;

const MAX_LITERALS: usize = 4;
/// A half is the xy or the zw of one constant.
const MAX_CONSTANT_HALVES: usize = 2;

/// The slots that an instruction can take, from the most particular need to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
enum Need {
    /// All of so many slots from x on.
    Copies(u8),
    Slot(u8),
    /// That of its channel, or else t.
    ChannelOrTrans,
    Vector,
    #[default]
    Any,
}

#[derive(Clone, Copy, Default)]
pub struct Member {
    /// In the block.
    pub index: u32,
    pub placement: Placement,
    pub reads: [Read; 3],
    need: Need,
    /// The channel that its result must have, or [`NO_CHANNEL`].
    channel: u8,
}

#[derive(Clone, Copy, Default)]
pub struct Group {
    pub members: ArrayVec<[Member; 5]>,
    literals: ArrayVec<[Operand; MAX_LITERALS]>,
    halves: ArrayVec<[u32; MAX_CONSTANT_HALVES]>,
    slots: u8,
    pub has_opener: bool,
    uses_index: bool,
}

/// What decides the slots, besides the instructions.
pub struct Context<'a> {
    pub is_cayman: bool,
    pub channels: &'a [u8],
    /// The registers in use in each channel.
    pub pressure: [u32; 4],
}

/// Tells whether the set has the item, or had room for it.
pub fn include<A: tinyvec::Array<Item: PartialEq>>(set: &mut ArrayVec<A>, item: A::Item) -> bool {
    set.contains(&item) || set.try_push(item).is_none()
}

impl Group {
    pub fn is_full(&self, is_cayman: bool) -> bool {
        self.slots >= 5 - u8::from(is_cayman)
    }

    /// The room that it takes in its clause.
    pub fn size(&self) -> u32 {
        u32::from(self.slots) + self.literals.len().div_ceil(2) as u32
    }

    /// Adds an instruction whose sources all have their channels, if it fits.
    pub fn try_add(&mut self, index: u32, instruction: &Instruction, context: &Context) -> bool {
        let member = Member::new(index, instruction, context);
        let slots = self.slots + if let Need::Copies(copies) = member.need { copies } else { 1 };
        let is_exclusive = |other: &Member| other.need == member.need && member.need < Need::ChannelOrTrans;
        if slots > 5 - u8::from(context.is_cayman)
            || self.members.iter().any(is_exclusive)
            || instruction.opens() && self.has_opener
            || instruction.plays(Role::SetsIndex) && self.uses_index
        {
            return false;
        }
        let mut grown = Group { slots, has_opener: self.has_opener || instruction.opens(), ..*self };
        let fits = instruction.sources.iter().all(|source| match source.kind {
            Kind::Input => include(&mut grown.halves, source.value / 2),
            _ => !source.follows_group() || include(&mut grown.literals, source.plain()),
        });
        if !fits {
            return false;
        }
        grown.uses_index |= instruction.sources.iter().chain(&instruction.outs).any(|each| each.kind == Kind::Indexed);
        grown.members.insert(grown.members.partition_point(|other| other.need <= member.need), member);
        let fits = grown.choose_slots(context).is_some() && ports::choose_swizzles(&mut grown.members);
        if fits {
            *self = grown;
        }
        fits
    }

    /// A result that is free to choose goes to the channel with the fewest registers in use.
    fn choose_slots(&mut self, context: &Context) -> Option<()> {
        let (mut taken, mut pressure) = (u8::from(context.is_cayman) << TRANS, context.pressure);
        for member in &mut self.members {
            let emptiest =
                |slots: u8| (0..4).filter(|slot| slots >> slot & 1 != 0).min_by_key(|&slot| pressure[slot as usize]);
            let own = (member.channel != NO_CHANNEL).then_some(member.channel);
            let (slot, channel) = match member.need {
                Need::Copies(copies) => own.or(emptiest((1 << copies) - 1)).map(|channel| (channel, channel))?,
                Need::Slot(TRANS) => (TRANS, own.or(emptiest(0xf))?),
                Need::Slot(slot) => (slot, slot),
                Need::ChannelOrTrans => (if taken >> member.channel & 1 == 0 { member.channel } else { TRANS }, own?),
                Need::Vector => emptiest(!taken).map(|slot| (slot, slot))?,
                Need::Any => emptiest(!taken).map(|slot| (slot, slot)).or(Some(TRANS).zip(emptiest(0xf)))?,
            };
            let copies = if let Need::Copies(copies) = member.need { copies } else { 0 };
            let slots = 1 << slot | ((1 << copies) - 1);
            if taken & slots != 0 {
                return None;
            }
            taken |= slots;
            pressure[channel as usize] += 1;
            member.placement = Placement { slot, channel, copies, ..member.placement };
        }
        Some(())
    }
}

impl Member {
    fn new(index: u32, instruction: &Instruction, context: &Context) -> Member {
        let channel_of = |operand: &Operand| match operand.kind {
            Kind::Variable => context.channels[operand.value as usize],
            Kind::Cell | Kind::Indexed => operand.value as u8 % 4,
            _ => NO_CHANNEL,
        };
        let channel = instruction.outs.first().map_or(NO_CHANNEL, channel_of);
        let need = match (instruction.unit(), context.is_cayman) {
            (Unit::SlotX, _) => Need::Slot(0),
            (Unit::Transcendental | Unit::Multiplier | Unit::Converter, false) => Need::Slot(TRANS),
            (Unit::Transcendental, true) if channel != 3 => Need::Copies(3),
            (Unit::Transcendental | Unit::Multiplier, true) => Need::Copies(4),
            (Unit::AnySlot, false) if channel == NO_CHANNEL => Need::Any,
            (Unit::AnySlot, false) => Need::ChannelOrTrans,
            _ if channel == NO_CHANNEL => Need::Vector,
            _ => Need::Slot(channel),
        };
        let mut reads = [Read::Nothing; 3];
        for (read, source) in reads.iter_mut().zip(&instruction.sources) {
            *read = match source.kind {
                Kind::Variable | Kind::Cell | Kind::Indexed => {
                    Read::Register { name: source.value << 3 | source.kind as u32, channel: channel_of(source) }
                }
                Kind::Literal | Kind::Address | Kind::Input => Read::Constant,
                Kind::Previous => Read::Previous,
                Kind::Discarded | Kind::Selector => Read::Nothing,
            };
        }
        Member { index, placement: Placement::default(), reads, need, channel }
    }
}
