//! The read ports of a group: in each of three cycles, each channel delivers one register.

use super::group::Member;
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
    search(members, [[NONE; 4]; 3])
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
        } else if taken == ports {
            // It took nothing, so no other swizzle leaves the rest more room.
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
