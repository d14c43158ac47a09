//! The read ports of a group: in each of three cycles, each channel delivers one register.

use tinyvec::ArrayVec;

use super::group::{Member, include};
use crate::program::{NONE, TRANS};

/// The cycle in which each bank swizzle reads each source.
const VECTOR_CYCLES: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
const TRANS_CYCLES: [[usize; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];

/// What one source asks of the ports.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Read {
    #[default]
    Nothing,
    Constant,
    Previous,
    /// Reads with the same name are of the same register.
    Register {
        name: u32,
        channel: u8,
    },
}

type Ports = [[u32; 4]; 3];

/// Gives each member a bank swizzle, if there are some that suit them all.
pub fn choose_swizzles(members: &mut [Member]) -> bool {
    has_enough_ports(members) && search(members, [[NONE; 4]; 3])
}

/// No swizzles help where a channel must deliver more registers than there are cycles, which is the usual failure.
fn has_enough_ports(members: &[Member]) -> bool {
    let mut names = [ArrayVec::<[u32; 3]>::new(); 4];
    members.iter().flat_map(|member| member.reads).all(|read| match read {
        Read::Register { name, channel } => include(&mut names[usize::from(channel)], name),
        _ => true,
    })
}

/// A bit for each channel that the members read.
fn channels(members: &[Member]) -> u8 {
    let bit = |read: Read| if let Read::Register { channel, .. } = read { 1 << channel } else { 0 };
    members.iter().flat_map(|member| member.reads).fold(0, |all, read| all | bit(read))
}

fn search(members: &mut [Member], ports: Ports) -> bool {
    let [member, rest @ ..] = members else { return true };
    let is_trans = member.placement.slot == TRANS;
    let table = if is_trans { &TRANS_CYCLES[..] } else { &VECTOR_CYCLES[..] };
    let mut tried = None;
    for (cycles, swizzle) in table.iter().zip(0..) {
        let Some(taken) = reserve(ports, &member.reads, cycles, is_trans) else { continue };
        member.placement.bank_swizzle = swizzle;
        if tried != Some(taken) && search(rest, taken) {
            return true;
        } else if channels(std::slice::from_ref(member)) & channels(rest) == 0 || taken == ports {
            // It took nothing that the rest could use, so no other swizzle leaves them more room.
            break;
        }
        tried = Some(taken);
    }
    false
}

fn reserve(mut ports: Ports, reads: &[Read; 3], cycles: &[usize; 3], is_trans: bool) -> Option<Ports> {
    // The trans unit spends its first cycles on constants.
    let first_cycle = if is_trans { reads.iter().filter(|&&read| read == Read::Constant).count() } else { 0 };
    for (position, (&read, &cycle)) in reads.iter().zip(cycles).enumerate() {
        match read {
            Read::Previous | Read::Register { .. } if cycle < first_cycle => return None,
            Read::Register { .. } if position == 1 && read == reads[0] && !is_trans => {}
            Read::Register { name, channel } => {
                let port = &mut ports[cycle][usize::from(channel)];
                if *port != NONE && *port != name {
                    return None;
                }
                *port = name;
            }
            _ => {}
        }
    }
    (first_cycle < 3).then_some(ports)
}
